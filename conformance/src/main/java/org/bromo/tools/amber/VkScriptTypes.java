package org.bromo.tools.amber;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bromo.tools.cli.Failure;

/** Turns VkScript's names for types into layouts, and parses values of those. */
final class VkScriptTypes {
    private static final Pattern SCALAR = Pattern.compile("(u?int|float)(?:(8|16|32|64)_t)?|double");
    private static final Pattern VECTOR = Pattern.compile("([iuf](?:8|16|32|64)|[iud]?)vec([234]?)");
    private static final Pattern MATRIX = Pattern.compile("(f(?:16|32|64)|d?)mat([234])(?:x([234]))?");
    private static final Pattern COLUMN = Pattern.compile("(\\w+)/([diu]?vec([234]?)|float|double|u?int)");

    /** The bits and the kind of each of OpenGL's types, as an attribute of floats. */
    private static final Map<String, String> GL_TYPES = Map.of(
            "byte", "8_SNORM",
            "ubyte", "8_UNORM",
            "short", "16_SNORM",
            "ushort", "16_UNORM",
            "int", "32_SINT",
            "uint", "32_UINT",
            "half", "16_SFLOAT",
            "float", "32_SFLOAT",
            "double", "64_SFLOAT");

    /** How values lie in one kind of buffer. */
    record Layout(boolean std140, boolean rowMajor) {}

    private VkScriptTypes() {}

    /**
     * Takes a type, which is named as in GLSL.
     *
     * @param inArray whether several values are the elements of an array, to which std140 gives a wider stride
     */
    static ElementType parse(Tokens tokens, Layout layout, boolean inArray) {
        String name = tokens.word("a type");
        Matcher scalar = SCALAR.matcher(name);
        Matcher vector = VECTOR.matcher(name);
        Matcher matrix = MATRIX.matcher(name);
        String array = inArray ? "[]" : "";
        if (scalar.matches()) {
            String prefix = name.charAt(0) + Objects.requireNonNullElse(scalar.group(2), "");
            return new Types().dataType(component(prefix) + array, layout.std140);
        }
        if (vector.matches()) {
            String component = component(vector.group(1));
            String type = vector.group(2).isEmpty() ? component : "vec" + vector.group(2) + "<" + component + ">";
            return new Types().dataType(type + array, layout.std140);
        }
        if (!matrix.matches()) {
            throw Failure.badInput("unknown type '" + name + "'; use GLSL's names, such as uint, vec3 or mat4");
        }
        int columns = Integer.parseInt(matrix.group(2));
        int rows = matrix.group(3) == null ? columns : Integer.parseInt(matrix.group(3));
        String shape = layout.rowMajor ? rows + "x" + columns : columns + "x" + rows;
        ElementType type = new Types().dataType("mat" + shape + "<" + component(matrix.group(1)) + ">", layout.std140);
        // A script lists a matrix by columns, however it lies in memory.
        List<Field> fields = IntStream.range(0, columns * rows)
                .mapToObj(i -> type.field(layout.rowMajor ? i % rows * columns + i / rows : i))
                .toList();
        return new ElementType(name, type.size(), fields, fields, type.format());
    }

    /** Returns AmberScript's name for the scalar that a prefix such as {@code u16} or {@code d} stands for. */
    private static String component(String prefix) {
        String bits = prefix.length() > 1 ? prefix.substring(1) : prefix.equals("d") ? "64" : "32";
        return switch (prefix.isEmpty() ? 'f' : prefix.charAt(0)) {
            case 'i' -> "int" + bits;
            case 'u' -> "uint" + bits;
            default -> bits.equals("64") ? "double" : bits.equals("32") ? "float" : "float" + bits;
        };
    }

    /** Returns the format of a column of vertex data: one of Vulkan's, or an OpenGL type and a GLSL type. */
    static ElementType attribute(String name) {
        Matcher parts = COLUMN.matcher(name);
        String channel = parts.matches() ? GL_TYPES.get(parts.group(1)) : null;
        if (channel == null) {
            return Types.format(name);
        }
        int count = parts.group(3) == null || parts.group(3).isEmpty() ? 1 : Integer.parseInt(parts.group(3));
        String bits = channel.substring(0, channel.indexOf('_'));
        String kind = channel.substring(bits.length());
        return Types.format(
                IntStream.range(0, count).mapToObj(i -> "RGBA".charAt(i) + bits).collect(Collectors.joining())
                        + (parts.group(2).matches("[iu].*") ? kind.replace("NORM", "INT") : kind));
    }

    /** Takes the rest of the line, which must be whole elements of the type. */
    static List<Long> values(Tokens tokens, ElementType type) {
        List<Long> values = new ArrayList<>();
        do {
            values.add(value(tokens, type.field(values.size())));
        } while (!tokens.atLineEnd() || values.size() % type.fields().size() != 0);
        return values;
    }

    /** Takes one value. A float in hexadecimal gives its bits. */
    static long value(Tokens tokens, Field field) {
        if (!field.isFloat() || !tokens.peek().matches("0[xX].*")) {
            return field.parse(tokens);
        }
        return field.fromBits(new Field('R', 0, field.bits(), Field.Kind.UINT).parse(tokens));
    }
}
