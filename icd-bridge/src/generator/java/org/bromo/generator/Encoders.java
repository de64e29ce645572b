package org.bromo.generator;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.generator.StructLayout.Kind;
import org.bromo.generator.StructLayout.Member;
import org.bromo.generator.StructLayout.Shape;

/**
 * Writes the C code that copies the data behind a pointer into a batch, with all that it leads to. A structure is copied
 * as it is, and a function {@code complete_VkName} then deals with its pointers and dispatchable handles.
 */
final class Encoders {
    private static final int NEXT_OFFSET = 8;
    private static final int HEADER_BYTES = 16;

    private final DeviceReads reads;
    private final Map<String, Boolean> hasCompleter = new HashMap<>();
    private final StringBuilder completers = new StringBuilder();

    Encoders(DeviceReads reads) {
        this.reads = reads;
    }

    /** Returns the functions that the code so far has called, and the one for {@code pNext} chains. */
    String functions() {
        StringBuilder cases = new StringBuilder();
        for (String name : reads.chained()) {
            StructLayout layout = StructLayout.of(name);
            cases.append(
                    """
                            case %du: {
                                size_t copy = put(call, at, link, %d);
                                if (copy) { %s }
                                return;
                            }
                    """.formatted(layout.type().orElseThrow(), layout.size(), element(layout, "copy", "link", "out")));
        }
        return """
                static void put_chain(Call *call, size_t at, const char *link, bool out);
                %s
                /* Copies the next structure that the device knows, which goes on with the rest. */
                static void put_chain(Call *call, size_t at, const char *link, bool out) {
                    for (; link; link = *(const char **)(link + %d)) {
                        switch (*(const uint32_t *)link) {
                %s        }
                    }
                    put(call, at, NULL, 0);
                }
                """.formatted(completers, NEXT_OFFSET, cases);
    }

    /**
     * Returns the statements for one pointer.
     *
     * @param key the pointer's name in {@link PointerRules}
     * @param at the expression for the pointer's offset in the batch
     * @param value the expression for the application's pointer
     */
    String pointer(String key, Pointer pointer, String at, String value, boolean isArgument) {
        if (PointerRules.TEMPLATES.containsKey(key)) {
            return "    put_template_data(call, %s, %s, %s);\n".formatted(at, PointerRules.TEMPLATES.get(key), value);
        }
        if (pointer.isString()) {
            return "    put_string(call, %s, %s);\n".formatted(at, value);
        }
        String count = PointerRules.COUNTS.getOrDefault(key, pointer.count());
        if (count == null || pointer.elementBytes() == 0) {
            throw new IllegalStateException("the size of the data behind " + key + " is unknown; see PointerRules");
        }
        String stride = PointerRules.STRIDES.get(key);
        String bytes = stride == null
                ? "count * " + pointer.elementBytes()
                : "count ? (count - 1) * %s + %d : 0".formatted(stride, pointer.elementBytes());
        return """
                    { /* %s */
                        const char *data = %s ? %s : NULL;
                        uint64_t count = data ? %s : 0;
                        size_t copy = put(call, %s, data, %s);
                        %s
                    }
                """.formatted(
                        key,
                        PointerRules.CONDITIONS.getOrDefault(key, "true"),
                        value,
                        count,
                        at,
                        bytes,
                        rest(key, pointer, isArgument));
    }

    /** Returns what must follow the plain copy of an array. */
    private String rest(String key, Pointer pointer, boolean isArgument) {
        int size = pointer.elementBytes();
        String loop = "for (uint64_t i = 0; copy && i < count; i++) { %s }";
        if (pointer.holdsStrings()) {
            return loop.formatted("put_string(call, copy + 8 * i, ((const char **)data)[i]);");
        }
        if (PointerRules.TARGETS.containsKey(key)) {
            return loop.formatted(
                    "put(call, copy + 8 * i, ((const char **)data)[i], " + PointerRules.TARGETS.get(key) + ");");
        }
        StructLayout layout = ArgumentPointers.isStruct(pointer) ? StructLayout.of(pointer.elementType()) : null;
        if (layout != null && needsCompleter(layout)) {
            String from = "data + i * " + size;
            String root = isArgument ? "call->root = " + from + "; " : "";
            return loop.formatted(root + element(layout, "copy + i * " + size, from, "" + pointer.isOutput()));
        }
        if (pointer.isOutput()) {
            return "if (copy) { expect_output(call, copy, data, count * %d, %s); }"
                    .formatted(size, fallback(pointer.elementType()));
        }
        return Pointer.isDispatchable(pointer.elementType())
                ? "if (copy) { translate(call, copy, count); }"
                : "(void)copy;";
    }

    /** Returns the {@code Fallback} of {@code connection.h} for an output. A zero would be a file descriptor. */
    private static String fallback(String type) {
        return switch (type) {
            case "int", "void" -> "UNCHANGED";
            case "VkMemoryRequirements", "VkMemoryRequirements2" -> "LEAST_REQUIREMENTS";
            default -> "ZEROS";
        };
    }

    /** An output structure keeps the application's own {@code sType} and {@code pNext}. */
    private String element(StructLayout layout, String at, String from, String out) {
        needsCompleter(layout);
        String output = "if (%s) { expect_output(call, %s + %d, %s + %3$d, %d, %s); } "
                .formatted(out, at, HEADER_BYTES, from, layout.size() - HEADER_BYTES, fallback(layout.name()));
        return (out.equals("false") ? "" : output)
                + "complete_%s(call, %s, %s, %s);".formatted(layout.name(), at, from, out);
    }

    private boolean needsCompleter(StructLayout layout) {
        Boolean known = hasCompleter.get(layout.name());
        if (known != null) {
            return known;
        }
        StringBuilder body = new StringBuilder();
        for (Member member : layout.members()) {
            body.append(member(layout, member));
        }
        if (!body.isEmpty()) {
            completers.append("""
                    static void complete_%s(Call *call, size_t at, const char *from, bool out) {
                        %s(void)out;
                    %s}
                    """.formatted(
                    layout.name(),
                    body.indexOf("self->") < 0 ? "" : "const " + layout.name() + " *self = (const void *)from; ",
                    body));
        }
        hasCompleter.put(layout.name(), !body.isEmpty());
        return !body.isEmpty();
    }

    private String member(StructLayout layout, Member member) {
        String key = layout.name() + "." + member.name();
        String at = "at + " + member.offset();
        String value = "*(const char **)(from + " + member.offset() + ")";
        if (member.name().equals("pNext")) {
            return "    put_chain(call, %s, %s, out);\n".formatted(at, value);
        }
        if (!reads.reads(layout.name(), member.name()) || PointerRules.OPAQUE.contains(key)) {
            return "";
        }
        if (StructLayout.isPointerName(member.name())) {
            return pointer(key, MemberPointers.of(layout, member), at, value, false);
        }
        if (member.kind() == Kind.STRUCT && StructLayout.of(member.struct()).isUnion()) {
            return union(layout, member);
        }
        if (member.kind() == Kind.STRUCT && needsCompleter(StructLayout.of(member.struct()))) {
            if (member.shape() == Shape.ARRAY) {
                throw new IllegalStateException(key + " is an array of structures with pointers");
            }
            return "    complete_%s(call, %s, from + %d, out);\n".formatted(member.struct(), at, member.offset());
        }
        return Pointer.isDispatchable(MemberPointers.cType(layout, member))
                ? "    translate(call, %s, 1);\n".formatted(at)
                : "";
    }

    /** Returns the statements that follow the one pointer of a union that the structure around it selects. */
    private String union(StructLayout outer, Member member) {
        StructLayout union = StructLayout.of(member.struct());
        StringBuilder cases = new StringBuilder();
        for (Member choice : union.members()) {
            String key = union.name() + "." + choice.name();
            if (!StructLayout.isPointerName(choice.name()) || !reads.reads(union.name(), choice.name())) {
                continue;
            }
            List<String> types = PointerRules.SELECTORS.get(key);
            if (types == null) {
                throw new IllegalStateException("nothing tells when " + key + " is valid; see PointerRules");
            }
            types.forEach(type -> cases.append("    case %s:\n".formatted(type)));
            String value = "*(const char **)(from + " + member.offset() + ")";
            cases.append(pointer(key, MemberPointers.of(union, choice), "at + " + member.offset(), value, false));
            cases.append("    break;\n");
        }
        return cases.isEmpty()
                ? ""
                : "    switch (*(const uint32_t *)(from + %d)) {\n%s    }\n"
                        .formatted(outer.member("type").offset(), cases);
    }
}
