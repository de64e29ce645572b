package org.bromo.tools.replay;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.bromo.tools.replay.Schema.Form;
import org.bromo.tools.replay.Schema.Layout;
import org.bromo.tools.replay.Schema.Member;
import org.jspecify.annotations.Nullable;

/**
 * A recorded call or one of Vulkan's structures, with all that its pointers lead to. It never changes. A member that
 * it lacks reads as zero or as empty, so one piece of code serves a structure and its "2" form.
 */
public final class Structure {
    final Layout layout;
    private final Map<String, Object> values;

    Structure(Layout layout, Map<String, Object> values) {
        this.layout = layout;
        this.values = values;
    }

    /** Returns a structure or a call whose members are all zero. */
    public static Structure of(String name) {
        return new Structure(Schema.layout(name), Map.of());
    }

    public String name() {
        return layout.name();
    }

    public boolean declares(String member) {
        return layout.members().containsKey(member);
    }

    @Nullable
    Object value(String member) {
        return values.get(member);
    }

    public long number(String member) {
        return values.get(member) instanceof Number number ? number.longValue() : 0;
    }

    public int integer(String member) {
        return (int) number(member);
    }

    public boolean on(String member) {
        return number(member) != 0;
    }

    public float real(String member) {
        return values.get(member) instanceof Number number ? number.floatValue() : 0;
    }

    public String text(String member) {
        return values.get(member) instanceof String text ? text : "";
    }

    public ByteBuffer data(String member) {
        return ByteBuffer.wrap(values.get(member) instanceof byte[] bytes ? bytes : new byte[0])
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    public int[] integers(String member) {
        IntBuffer view = data(member).asIntBuffer();
        int[] all = new int[view.remaining()];
        view.get(all);
        return all;
    }

    public long[] handles(String member) {
        return values.get(member) instanceof long[] handles ? handles : new long[0];
    }

    public List<Structure> list(String member) {
        return switch (values.get(member)) {
            case Structure one -> List.of(one);
            case List<?> many -> many.stream().map(Structure.class::cast).toList();
            case null, default -> List.of();
        };
    }

    /** Returns a nested structure, or the first that a pointer leads to. For a null pointer all its members are zero. */
    public Structure get(String member) {
        List<Structure> all = list(member);
        return all.isEmpty() ? new Structure(new Layout("", 0, "-", Map.of()), Map.of()) : all.getFirst();
    }

    /** Returns the structures of the {@code pNext} chain. */
    public List<Structure> chain() {
        List<Structure> links = new ArrayList<>();
        for (Object link = value("pNext"); link instanceof Structure next; link = next.value("pNext")) {
            links.add(next);
        }
        return links;
    }

    public Optional<Structure> chained(String type) {
        String tag = Schema.layout(type).tag();
        return chain().stream().filter(link -> link.layout.tag().equals(tag)).findFirst();
    }

    /** Returns the name of the constant that a member holds. */
    public String constant(String member) {
        Member declared = layout.members().get(member);
        return Schema.constant(declared == null ? "" : declared.type(), integer(member));
    }

    /** Returns a copy with one member changed. A new array also sets the member that counts its elements. */
    public Structure with(String member, @Nullable Object value) {
        Map<String, Object> changed = new HashMap<>(values);
        changed.compute(member, (_, _) -> value);
        Member declared = layout.members().get(member);
        if (declared != null && declares(declared.count())) {
            switch (value) {
                case List<?> list -> changed.put(declared.count(), list.size());
                case long[] handles -> changed.put(declared.count(), handles.length);
                case byte[] bytes -> changed.put(declared.count(), bytes.length / declared.bytes());
                case null, default -> {}
            }
        }
        return new Structure(layout, changed);
    }

    /** Returns a structure of another type, with the members that have the same names. */
    Structure as(String name) {
        return new Structure(Schema.layout(name), values);
    }

    /** Returns a copy whose chain has only the links that pass the test. */
    Structure keeping(Predicate<Structure> wanted) {
        Structure rest = null;
        for (Structure link : chain().reversed()) {
            rest = wanted.test(link) ? link.with("pNext", rest) : rest;
        }
        return with("pNext", rest);
    }

    /** Returns the texts of the members by their names, without the handles and the lengths of arrays. */
    public Map<String, String> texts() {
        Map<String, String> texts = new LinkedHashMap<>();
        for (Member member : layout.members().values()) {
            boolean isPlumbing = member.name().matches("sType|pNext|pCode|pData|pValues|.*Layout")
                    || member.form() == Form.HANDLE
                    || member.form() == Form.HANDLES
                    || layout.members().values().stream()
                            .anyMatch(other -> other.count().equals(member.name()));
            if (!isPlumbing && values.containsKey(member.name())) {
                texts.put(member.name(), textOf(member));
            }
        }
        return texts;
    }

    private String textOf(Member member) {
        String name = member.name();
        return switch (member.form()) {
            case NUMBER ->
                member.bytes() == Long.BYTES || member.type().startsWith("int")
                        ? Long.toString(number(name))
                        : constant(name);
            case STRUCTURE, STRUCTURES ->
                list(name).stream().map(each -> "{" + each + "}").collect(Collectors.joining(" "));
            case ARRAY, DATA ->
                Arrays.stream(integers(name))
                        .limit(name.equals("blendConstants") ? 4 : 32)
                        .mapToObj(word -> member.type().matches("float|VkClear.*")
                                ? Float.toString(Float.intBitsToFloat(word))
                                : Schema.constant(member.type(), word))
                        .collect(Collectors.joining(" "));
            default -> String.valueOf(values.get(name));
        };
    }

    @Override
    public String toString() {
        return texts().entrySet().stream()
                .map(each -> each.getKey() + " = " + each.getValue())
                .collect(Collectors.joining(", "));
    }
}
