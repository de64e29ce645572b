package org.bromo.generator;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bromo.generator.StructLayout.Kind;
import org.bromo.generator.StructLayout.Member;
import org.bromo.generator.StructLayout.Shape;
import org.jspecify.annotations.Nullable;

/**
 * Describes what the wire carries for each command, so that {@code bromo compare} can read a recording and repeat its
 * calls on another driver. The class {@code Schema} of the tools reads the text, and defines its columns.
 */
final class CallSchema {
    private static final Pattern COUNT =
            Pattern.compile("\\*\\(const uint\\d+_t \\*\\)\\(from \\+ (\\d+)\\)( / \\d+)?");
    private static final Pattern HANDLE = Pattern.compile("Vk(?!Device(Size|Address)$|.*Flag)\\w+");
    private static final String NONE = "-";

    private final DeviceReads reads;
    private final Map<String, String> layouts = new TreeMap<>();
    private final Set<String> enumerations = new TreeSet<>();

    private CallSchema(DeviceReads reads) {
        this.reads = reads;
    }

    static String of(List<RemoteCall> calls, DeviceReads reads, Registry registry) throws IllegalAccessException {
        CallSchema schema = new CallSchema(reads);
        calls.forEach(schema::add);
        reads.chained().forEach(schema::add);
        registry.featureStructures().forEach(schema::add);
        schema.add("VkPhysicalDeviceProperties");
        StringBuilder text = new StringBuilder(String.join("", schema.layouts.values()));
        for (String type : schema.enumerations) {
            String prefix = type.replaceFirst("(Flags|FlagBits)?(KHR|EXT)?$", "")
                    .replaceAll("(?<=[a-z])(?=[A-Z])", "_")
                    .toUpperCase(Locale.ROOT);
            registry.constants(prefix + "_").forEach((name, value) -> {
                if (type.contains("Flag") == name.contains("_BIT")) {
                    text.append(line("constant", type, value, name.replaceFirst("_BIT.*", "")));
                }
            });
        }
        return text.toString();
    }

    private static String line(Object... words) {
        return String.join(" ", List.of(words).stream().map(String::valueOf).toList()) + "\n";
    }

    private void add(RemoteCall call) {
        Signature signature = call.command().signature();
        List<String> names = signature.parameterNames();
        String result = signature.returnsVkResult() ? "VkResult" : NONE;
        StringBuilder text = new StringBuilder(line("layout", signature.name(), Long.BYTES * names.size(), result));
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            int offset = Long.BYTES * i;
            if (call.isCopied(i)) {
                Pointer pointer = ArgumentPointers.of(signature, i);
                text.append(pointer(signature.name(), name, offset, pointer, pointer.count()));
            } else if (!call.isPointer(i)) {
                Kind kind =
                        switch (signature.parameters().get(i)) {
                            case FLOAT -> Kind.FLOAT;
                            case LONG -> Kind.LONG;
                            default -> Kind.INT;
                        };
                text.append(value(name, offset, kind, ArgumentPointers.cType(signature, name)));
            }
        }
        layouts.put(signature.name(), text.toString());
    }

    private void add(String struct) {
        if (layouts.putIfAbsent(struct, "") != null) {
            return;
        }
        StructLayout layout = StructLayout.of(struct);
        Object type = layout.type().isPresent() ? layout.type().getAsInt() : NONE;
        StringBuilder text = new StringBuilder(line("layout", struct, layout.size(), type));
        List<Member> members = layout.members();
        for (int i = 0; i < members.size(); i++) {
            int end = i + 1 < members.size() ? members.get(i + 1).offset() : layout.size();
            text.append(member(layout, members.get(i), end));
        }
        layouts.put(struct, text.toString());
    }

    private String member(StructLayout layout, Member member, int end) {
        String name = member.name();
        int offset = member.offset();
        if (name.equals("pNext")) {
            return line("member", name, offset, "CHAIN", NONE, Long.BYTES, NONE);
        }
        if (StructLayout.isPointerName(name)) {
            if (!reads.reads(layout.name(), name) || PointerRules.OPAQUE.contains(layout.name() + "." + name)) {
                return "";
            }
            Pointer pointer = MemberPointers.of(layout, member);
            return pointer(layout.name(), name, offset, pointer, countOf(layout, pointer));
        }
        String type = MemberPointers.cType(layout, member).replaceFirst("[\\[ ].*", "");
        boolean isStruct = member.kind() == Kind.STRUCT;
        if (member.shape() == Shape.ARRAY
                || (isStruct && StructLayout.of(member.struct()).isUnion())) {
            return line("member", name, offset, "ARRAY", type, end - offset, NONE);
        }
        if (isStruct) {
            add(member.struct());
            return line("member", name, offset, "STRUCTURE", member.struct(), end - offset, NONE);
        }
        return value(name, offset, member.kind(), type);
    }

    private String value(String name, int offset, Kind kind, String type) {
        String form = kind == Kind.FLOAT ? "FLOAT" : "NUMBER";
        if (kind == Kind.LONG && HANDLE.matcher(type).matches()) {
            form = "HANDLE";
        } else if (kind == Kind.INT && type.startsWith("Vk") && !name.equals("sType")) {
            enumerations.add(type);
        }
        return line("member", name, offset, form, type, kind.bytes, NONE);
    }

    /** Turns the C expression for a length back into the name of its member. */
    private static String countOf(StructLayout layout, Pointer pointer) {
        Matcher parts = COUNT.matcher(String.valueOf(pointer.count()));
        if (!parts.matches()) {
            return "1".equals(pointer.count()) ? "1" : NONE;
        }
        Member length = layout.members().stream()
                .filter(each -> each.offset() == Integer.parseInt(parts.group(1)))
                .findFirst()
                .orElseThrow();
        return length.name() + (parts.group(2) == null ? "" : "/");
    }

    private String pointer(String owner, String name, int offset, Pointer pointer, @Nullable String known) {
        String key = owner + "." + name;
        String count = PointerRules.COUNTS.getOrDefault(key, String.valueOf(known));
        boolean isPlain = count.matches("\\w+/?") && !count.equals("null") && !count.matches("p[A-Z].*");
        count = isPlain && !PointerRules.STRIDES.containsKey(key) && pointer.elementBytes() > 0 ? count : NONE;
        String type = pointer.elementType();
        String form = "DATA";
        if (pointer.isString()) {
            form = "STRING";
        } else if (ArgumentPointers.isStruct(pointer)) {
            if (!count.equals(NONE) && !StructLayout.of(type).isUnion()) {
                add(type);
                form = "STRUCTURES";
            }
        } else if (pointer.elementBytes() == Long.BYTES && HANDLE.matcher(type).matches()) {
            form = pointer.isOutput() ? "CREATED" : "HANDLES";
        } else if (type.startsWith("Vk") && pointer.elementBytes() == Integer.BYTES) {
            enumerations.add(type);
        }
        // A length that is divided counts bytes.
        int bytes = count.endsWith("/") ? 1 : pointer.elementBytes();
        return line("member", name, offset, form, type, bytes, count.replace("/", ""));
    }
}
