package org.bromo.tools.replay;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.tools.cli.InputFiles;
import org.bromo.tools.client.Manifests;
import org.jspecify.annotations.Nullable;

/**
 * The layouts of Vulkan's commands and structures, as far as the wire carries them, and the names of their constants.
 * The build writes them beside the driver's library, from the tables that also give the entry points.
 */
public final class Schema {
    private static final String FILE = "calls.schema";
    private static final Map<String, Layout> LAYOUTS = new LinkedHashMap<>();
    private static final Map<String, Layout> CHAINED = new HashMap<>();
    private static final Map<String, String> CONSTANTS = new HashMap<>();

    /** What a member holds, and the class of its value in a {@link Structure}. */
    enum Form {
        /** An integer, as a {@code Long}. */
        NUMBER,
        FLOAT,
        /** A handle as the program knew it, as a {@code Long}. */
        HANDLE,
        /** An array or a union within the structure, as bytes. */
        ARRAY,
        STRUCTURE,
        /** The next {@link Structure} of a {@code pNext} chain. */
        CHAIN,
        STRING,
        /** A pointer to numbers, as bytes. */
        DATA,
        /** A pointer to structures, as a list. */
        STRUCTURES,
        /** A pointer to handles, as a {@code long[]}. */
        HANDLES,
        /** The same, for the handles that a command returns. */
        CREATED
    }

    /**
     * A member of a structure, or a parameter of a command.
     *
     * @param bytes its size, or for a pointer that of one element
     * @param count for a pointer, the number of elements or the member that holds it, or a hyphen if it is unknown
     */
    record Member(String name, int offset, Form form, String type, int bytes, String count) {}

    /**
     * A structure, or a command whose parameters take eight bytes each.
     *
     * @param tag a structure's {@code sType}, or {@code VkResult} for a command that returns one, or else a hyphen
     */
    record Layout(String name, int size, String tag, Map<String, Member> members) {}

    static {
        Path manifest = Manifests.choose(null);
        Path library = manifest.resolveSibling(Manifests.libraryPath(manifest).orElse(FILE));
        Map<String, Member> members = new HashMap<>();
        for (String line : InputFiles.text(library.resolveSibling(FILE)).split("\n", -1)) {
            String[] words = line.split(" ", -1);
            switch (words[0]) {
                case "layout" -> {
                    members = new LinkedHashMap<>();
                    Layout layout = new Layout(words[1], Integer.parseInt(words[2]), words[3], members);
                    LAYOUTS.put(layout.name, layout);
                    CHAINED.putIfAbsent(layout.tag, layout);
                }
                case "member" ->
                    members.put(
                            words[1],
                            new Member(
                                    words[1],
                                    Integer.parseInt(words[2]),
                                    Form.valueOf(words[3]),
                                    words[4],
                                    Integer.parseInt(words[5]),
                                    words[6]));
                case "constant" ->
                    CONSTANTS.merge(words[1] + words[2], words[3], (a, b) -> b.length() < a.length() ? b : a);
                default -> {}
            }
        }
    }

    private Schema() {}

    static Layout layout(String name) {
        return Objects.requireNonNull(LAYOUTS.get(name), name);
    }

    static @Nullable Layout chained(int type) {
        return CHAINED.get(Integer.toString(type));
    }

    /** Returns one structure of features for each {@code sType}, without those that repeat others for a version. */
    static List<Layout> features() {
        return LAYOUTS.values().stream()
                .filter(each -> each.name.matches("VkPhysicalDevice(?!Vulkan1\\d)\\w+Features[A-Z]*"))
                .filter(each -> each.equals(CHAINED.get(each.tag)))
                .toList();
    }

    /** Returns a constant's name without the prefix of its type, or else its number. */
    public static String constant(String type, int value) {
        return CONSTANTS.getOrDefault(type + value, Integer.toUnsignedString(value));
    }
}
