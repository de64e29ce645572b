package org.bromo.generator;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds what {@code bromo run} needs beside the driver, from {@code src/run}. */
record Companions(Path sources, Path headers, Path objects, Path driver) {
    void install() throws IOException, InterruptedException {
        compile("preload.c", "libbromo_signals.so", "-shared", "-fPIC", "-ldl");
        compile("has_gpu.c", "has_gpu", "-lvulkan");
        BuildFiles.write(driver.resolve("lsan.supp"), Files.readString(sources.resolve("lsan.supp")));
    }

    private void compile(String source, String output, String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of("-D_GNU_SOURCE", "-I" + headers, sources.resolve(source).toString(), "-o", output));
        command.addAll(List.of(options));
        CCompiler.run(objects, command);
        Files.move(objects.resolve(output), driver.resolve(output), ATOMIC_MOVE);
    }
}
