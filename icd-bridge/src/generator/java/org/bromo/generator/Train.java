package org.bromo.generator;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.lwjgl.util.shaderc.Shaderc.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Gives the assembled driver its AOT cache, by running {@code src/training} on it. The arguments are the module's folder
 * and, for an archive, the driver's. The driver works without a cache, so a failed run is only a warning.
 */
public final class Train {
    private static final Map<String, Integer> SHADERS = Map.of(
            "training.vert", shaderc_vertex_shader,
            "training.frag", shaderc_fragment_shader,
            "training.comp", shaderc_compute_shader);

    /**
     * HotSpot starts a method that C1 alone compiled in training on C1's code without a profile, which is several times
     * faster than the code with one. So training gives every method to C1, and none to C2. It collects no profile, which
     * would stay in each later run's, and changes no threshold, since the cache keeps those too.
     */
    private static final String PROFILING =
            "-XX:TieredStopAtLevel=2 -XX:-UseInterpreter -XX:-ProfileInterpreter -Xbatch";

    /** The cache records its class files' times, and {@code cache.c} shows this one to the JVM in any copy. */
    private static final FileTime TRAINED_TIME = FileTime.from(Instant.parse("2000-01-01T00:00:00Z"));

    private static final int PATIENCE_MINUTES = 3;

    private Train() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path module = Path.of(arguments[0]).toAbsolutePath();
        Path driver = module.resolve(arguments.length > 1 ? arguments[1] : "target/driver");
        Path jar = BuildFiles.under(driver, ".jar").getFirst();
        Path cache = jar.resolveSibling(jar.getFileName().toString().replace(".jar", ".aot"));
        Path sum = jar.resolveSibling(jar.getFileName().toString().replace(".jar", ".sum"));
        if (Files.exists(cache) && Files.exists(sum) && Files.readString(sum).equals(checksum(cache))) {
            return;
        }
        Files.setLastModifiedTime(jar, TRAINED_TIME);
        Files.setLastModifiedTime(BuildFiles.under(driver, ".vector").getFirst(), TRAINED_TIME);
        Path sources = module.resolve("src/training");
        Path folder = Files.createDirectories(module.resolve("target/training"));
        for (Map.Entry<String, Integer> shader : SHADERS.entrySet()) {
            Files.write(
                    folder.resolve(shader.getKey() + ".spv"),
                    compile(sources.resolve(shader.getKey()), shader.getValue()));
        }
        CCompiler.run(folder, List.of(sources.resolve("training.c").toString(), "-o", "training", "-lvulkan"));

        Path output = folder.resolve("bromo.aot");
        Path log = folder.resolve("log");
        Files.deleteIfExists(output);
        ProcessBuilder training = new ProcessBuilder("./training")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        Map<String, String> environment = training.environment();
        environment.clear();
        environment.put(
                "VK_ICD_FILENAMES", jar.resolveSibling(Assemble.MANIFEST).toString());
        environment.put("BROMO_JVM_OPTIONS", "-XX:AOTCacheOutput=" + output.getFileName() + " " + PROFILING);
        Process run = training.start();
        if (run.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES) && run.exitValue() == 0 && Files.exists(output)) {
            Files.move(output, cache, ATOMIC_MOVE);
            Files.writeString(sum, checksum(cache));
        } else {
            run.destroyForcibly();
            System.err.println("bromo: no AOT cache was made, so programs will start more slowly; see " + log);
        }
    }

    /** Returns the sum by which {@code cache.c} recognises a damaged cache. */
    private static String checksum(Path cache) throws IOException {
        LongBuffer words = ByteBuffer.wrap(Files.readAllBytes(cache))
                .order(ByteOrder.nativeOrder())
                .asLongBuffer();
        long sum = 1;
        long sumOfSums = 0;
        while (words.hasRemaining()) {
            long word = words.get();
            sum += word ^ (word >>> 32);
            sumOfSums += sum;
        }
        return Long.toHexString(sumOfSums) + "\n";
    }

    private static byte[] compile(Path shader, int kind) throws IOException {
        long result = shaderc_compile_into_spv(
                shaderc_compiler_initialize(), Files.readString(shader), kind, shader.toString(), "main", 0);
        if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success) {
            throw new IOException(shaderc_result_get_error_message(result));
        }
        ByteBuffer code = Objects.requireNonNull(shaderc_result_get_bytes(result));
        byte[] bytes = new byte[code.remaining()];
        code.get(bytes);
        return bytes;
    }
}
