package org.bromo.tools.shaderc;

import java.util.Map;

/**
 * A shader's text, and where it stands in the user's file.
 *
 * @param file the name that messages and the module's line information give; includes are relative to it
 * @param firstLine the line of that file on which the text begins
 * @param virtualFiles texts that {@code #include} finds before it looks on disk; their lines count as the file's
 */
public record ShaderText(Language language, String text, String file, int firstLine, Map<String, String> virtualFiles) {
    /** A text that is a whole file. */
    public ShaderText(Language language, String text, String file) {
        this(language, text, file, 1, Map.of());
    }
}
