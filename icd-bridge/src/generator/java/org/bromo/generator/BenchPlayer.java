package org.bromo.generator;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Compiles the program that {@code bromo bench} measures. The argument is the {@code conformance} module's folder. */
public final class BenchPlayer {
    private BenchPlayer() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        CCompiler.run(
                Path.of(arguments[0]),
                List.of(
                        "-I../icd-bridge/src/training",
                        "src/main/c/player.c",
                        "src/main/c/objects.c",
                        "src/main/c/images.c",
                        "src/main/c/rays.c",
                        "src/main/c/commands.c",
                        "src/main/c/release.c",
                        "src/main/c/usage.c",
                        "-o",
                        "target/player",
                        "-lvulkan"));
    }
}
