package org.bromo.tools.amber;

import static org.lwjgl.vulkan.VK10.VK_FORMAT_UNDEFINED;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bromo.tools.cli.Failure;

/** Parses data types and STRUCT declarations, and lays them out by GLSL's std430 and std140 rules. */
final class Types {
    private static final Pattern DATA_TYPE =
            Pattern.compile("(?:vec([234])<(\\w+)>|mat([234])x([234])<(\\w+)>|(\\w+))(\\[])?");
    private static final Pattern SCALAR = Pattern.compile("(u?)int(8|16|32|64)|float16|float|double");
    private static final int VEC4_BYTES = 16;

    /** A type, with the alignment and the extent that it has as a member. */
    private record Placed(ElementType type, int alignment, int extent) {}

    private record Member(String type, int offset, int arrayStride, int matrixStride) {}

    /** The std430 layout of each struct, and then its std140 layout. */
    private final Map<String, List<Placed>> structs = new HashMap<>();

    ElementType dataType(String name, boolean std140) {
        return place(new Member(name, -1, 0, 0), std140).type;
    }

    static ElementType format(String name) {
        return ElementType.ofFormat(name).orElseThrow(() -> Failure.badInput("unknown format '" + name + "'"));
    }

    private Placed place(Member member, boolean std140) {
        List<Placed> struct = structs.get(member.type);
        if (struct != null) {
            return struct.get(std140 ? 1 : 0);
        }
        Optional<ElementType> format = ElementType.ofFormat(member.type);
        if (format.isPresent()) {
            return new Placed(format.get(), format.get().size(), format.get().texelBytes());
        }
        Matcher parts = DATA_TYPE.matcher(member.type);
        if (!parts.matches()) {
            throw unknown(member.type);
        }
        int columns = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
        int rows = Integer.parseInt(firstGroup(parts, 1, 4).orElse("1"));
        ElementType column = vector(firstGroup(parts, 2, 5, 6).orElseThrow(), rows, member.type);
        boolean strided = columns > 1 || parts.group(7) != null;
        if (!strided) {
            return new Placed(column, column.size(), column.texelBytes());
        }
        int alignment = std140 ? roundUp(column.size(), VEC4_BYTES) : column.size();
        int stride = Math.max(member.matrixStride == 0 ? alignment : member.matrixStride, column.texelBytes());
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < columns; i++) {
            for (Field field : column.fields()) {
                fields.add(field.moved(i * stride));
            }
        }
        int size = Math.max(columns * stride, member.arrayStride);
        int vulkanFormat = columns == 1 ? column.format() : VK_FORMAT_UNDEFINED;
        return new Placed(new ElementType(member.type, size, fields, fields, vulkanFormat), alignment, size);
    }

    private static Optional<String> firstGroup(Matcher matcher, int... groups) {
        return Arrays.stream(groups)
                .mapToObj(matcher::group)
                .filter(Objects::nonNull)
                .findFirst();
    }

    private static ElementType vector(String scalar, int rows, String name) {
        Matcher parts = SCALAR.matcher(scalar);
        if (!parts.matches()) {
            throw unknown(name);
        }
        String bits = Map.of("float16", "16", "float", "32", "double", "64").getOrDefault(scalar, parts.group(2));
        StringBuilder format = new StringBuilder();
        for (int i = 0; i < rows; i++) {
            format.append("RGBA".charAt(i)).append(bits);
        }
        format.append(parts.group(1) == null ? "_SFLOAT" : parts.group(1).isEmpty() ? "_SINT" : "_UINT");
        ElementType type = format(format.toString());
        return new ElementType(name, type.size(), type.fields(), type.channels(), type.format());
    }

    private static Failure unknown(String name) {
        return Failure.badInput("unknown data type '" + name + "'");
    }

    void parseStruct(Tokens tokens) {
        int line = tokens.line();
        String name = tokens.word("a name");
        if (structs.containsKey(name)) {
            throw Failure.badInput("there is already a struct named '" + name + "'");
        }
        int stride = tokens.accept("STRIDE") ? tokens.integer("STRIDE", 1, ScriptLimits.STRUCT_BYTES) : 0;
        tokens.endLine();
        List<Layout> layouts = List.of(new Layout(false), new Layout(true));
        while (tokens.inBlock("STRUCT", line)) {
            Member member = parseMember(tokens);
            layouts.forEach(layout -> layout.add(member));
        }
        structs.put(
                name,
                layouts.stream().map(layout -> layout.finish(name, stride)).toList());
    }

    private static Member parseMember(Tokens tokens) {
        String type = tokens.word("a type");
        tokens.word("the member's name");
        int[] values = {-1, 0, 0};
        while (!tokens.atLineEnd()) {
            int option = tokens.choice(List.of("OFFSET", "ARRAY_STRIDE", "MATRIX_STRIDE"));
            values[option] = tokens.integer("a number of bytes", 0, ScriptLimits.STRUCT_BYTES);
        }
        if (values[2] != 0 && !type.startsWith("mat")) {
            throw Failure.badInput("MATRIX_STRIDE needs a matrix");
        }
        return new Member(type, values[0], values[1], values[2]);
    }

    private static int roundUp(int value, int multiple) {
        return Math.ceilDiv(value, multiple) * multiple;
    }

    /** The layout of a struct whose members are still being added. */
    private final class Layout {
        private final boolean std140;
        private final List<Field> fields = new ArrayList<>();
        private int alignment;
        private int end;

        Layout(boolean std140) {
            this.std140 = std140;
            alignment = std140 ? VEC4_BYTES : 1;
        }

        void add(Member member) {
            Placed placed = place(member, std140);
            int offset = member.offset < 0 ? roundUp(end, placed.alignment) : member.offset;
            if (offset < end && !std140) {
                throw Failure.badInput("OFFSET " + offset + " lies inside the member before, which ends at " + end);
            }
            placed.type.fields().forEach(field -> fields.add(field.moved(offset)));
            alignment = Math.max(alignment, placed.alignment);
            end = Math.max(end, offset + placed.extent);
            ScriptLimits.check(fields.size(), ScriptLimits.STRUCT_VALUES, "values in a struct");
            ScriptLimits.check(end, ScriptLimits.STRUCT_BYTES, "bytes in a struct");
        }

        Placed finish(String name, int stride) {
            if (fields.isEmpty()) {
                throw Failure.badInput("a struct needs a member");
            }
            if (stride != 0 && stride < end && !std140) {
                throw Failure.badInput("STRIDE " + stride + " is less than the members' " + end + " bytes");
            }
            int size = stride == 0 ? roundUp(end, alignment) : Math.max(stride, end);
            return new Placed(new ElementType(name, size, fields, List.of(), VK_FORMAT_UNDEFINED), alignment, size);
        }
    }
}
