package org.bromo.tools.cli;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes the JSON of all tools, in one style. */
public final class Json {
    /** JSON has no number for an infinity or a NaN, so those become strings. */
    private static final JsonSerializer<Number> NUMBERS = (number, _, _) ->
            Double.isFinite(number.doubleValue()) ? new JsonPrimitive(number) : new JsonPrimitive(number.toString());

    private static final Gson GSON = new GsonBuilder()
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .registerTypeHierarchyAdapter(Number.class, NUMBERS)
            .create();

    private static final Pattern NOT_ASCII = Pattern.compile("[^\\n -~]");

    private Json() {}

    /**
     * Returns the text of a tree of maps, lists, strings, numbers and booleans. The text is printable ASCII, so that a
     * shader's names survive any encoding of stdout and cannot steer a terminal.
     */
    public static String of(Object value) {
        return NOT_ASCII
                .matcher(GSON.toJson(value))
                .replaceAll(match ->
                        match.group().chars().mapToObj("\\\\u%04x"::formatted).collect(Collectors.joining()));
    }
}
