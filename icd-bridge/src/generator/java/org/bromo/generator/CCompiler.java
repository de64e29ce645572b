package org.bromo.generator;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs gcc, or {@code $CC}, with every warning an error. */
final class CCompiler {
    private CCompiler() {}

    static void run(Path folder, List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(System.getenv().getOrDefault("CC", "gcc")));
        command.addAll(List.of("-std=gnu11", "-O2", "-Wall", "-Wextra", "-Werror", "-pthread"));
        command.addAll(arguments);
        Process compiler = new ProcessBuilder(command)
                .directory(folder.toFile())
                .inheritIO()
                .start();
        if (compiler.waitFor() != 0) {
            throw new IOException("failed: " + String.join(" ", command));
        }
    }
}
