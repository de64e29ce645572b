package org.bromo.tools.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;

/** Writes maps, lists, strings, numbers and booleans as JSON in ASCII. */
public final class Json {
    private Json() {}

    public static String of(Object value) {
        return json(value, "\n");
    }

    /** The margin begins each new line at the value's own depth. */
    private static String json(Object value, String margin) {
        String inner = margin + "  ";
        return switch (value) {
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .map(field -> json(field.getKey(), inner) + ": " + json(field.getValue(), inner))
                        .collect(joining("," + inner, "{" + inner, margin + "}"));
            case List<?> list -> list.stream().map(item -> json(item, margin)).collect(joining(", ", "[", "]"));
            case String text -> text.chars().mapToObj(Json::escape).collect(joining("", "\"", "\""));
            default -> value.toString();
        };
    }

    private static String escape(int character) {
        if (character == '"' || character == '\\') {
            return "\\" + (char) character;
        }
        return character < ' ' || character > '~' ? "\\u%04x".formatted(character) : Character.toString(character);
    }
}
