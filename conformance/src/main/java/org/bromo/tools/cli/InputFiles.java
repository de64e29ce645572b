package org.bromo.tools.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/** Reads the files that users name, up to a limit. */
public final class InputFiles {
    public static final int MAX_BYTES = 64 << 20;

    private InputFiles() {}

    /** Resolves {@code name} against the folder of {@code file}. */
    public static Path sibling(String file, String name) {
        try {
            return Path.of(file).resolveSibling(name);
        } catch (InvalidPathException e) {
            throw Failure.badInput("not a file name: " + e.getReason());
        }
    }

    /** Whether the name ends with this lower-case extension, in any case. */
    public static boolean hasExtension(String name, String extension) {
        return name.toLowerCase(Locale.ROOT).endsWith(extension);
    }

    /** Whether a file is named like an AmberScript or a VkScript. */
    public static boolean isNamedLikeScript(Path file) {
        return Stream.of(".amber", ".vkscript", ".shader_test", ".vk_shader_test")
                .anyMatch(extension -> hasExtension(file.toString(), extension));
    }

    public static byte[] bytes(Path file) {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw Failure.badInput(
                    "cannot read " + file + (Files.isDirectory(file) ? ": it is a folder" : ": no such file"));
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw Failure.badInput(file + " is larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
            }
            return bytes;
        } catch (IOException e) {
            throw Failure.badInput("cannot read " + file + ": " + e);
        }
    }

    /** Reads the file as UTF-8, drops a byte-order mark, and ends each line with a line feed. */
    public static String text(Path file) {
        String text = new String(bytes(file), StandardCharsets.UTF_8);
        if (text.indexOf(0) >= 0) {
            throw Failure.badInput("this is not UTF-8 text; save the file as UTF-8, not UTF-16")
                    .at(file.toString(), 0);
        }
        return text.substring(text.startsWith("\uFEFF") ? 1 : 0)
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }
}
