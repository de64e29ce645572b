package org.bromo.generator;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns {@code jvm.options} into a C header, because a JVM that is started through JNI reads no argument file. */
final class JvmOptions {
    private static final Pattern PLAIN_FLAG = Pattern.compile("-[^\\s\"'\\\\#]+");
    private static final Pattern FOR_LWJGL =
            Pattern.compile("--(enable-native-access|sun-misc-unsafe-memory-access)=.*");

    private JvmOptions() {}

    static String header(Path file) throws IOException {
        List<String> flags = Files.readAllLines(file).stream()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        for (String flag : flags) {
            if (!PLAIN_FLAG.matcher(flag).matches()) {
                throw new IOException(file + ": write one flag on each line, without quotes or a comment: " + flag);
            }
        }
        Stream<String> options =
                flags.stream().filter(FOR_LWJGL.asMatchPredicate().negate());
        return "/* Generated from jvm.options. */\n" + macro("SHARED_JVM_OPTIONS", options);
    }

    private static String macro(String name, Stream<String> strings) {
        return strings.map(text -> " \\\n    \"" + text + "\",").collect(joining("", "#define " + name, "\n"));
    }
}
