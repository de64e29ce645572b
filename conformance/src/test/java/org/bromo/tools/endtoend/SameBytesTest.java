package org.bromo.tools.endtoend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.host.RenderingVersion;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the rendering version to its {@link Frames}, in each configuration. */
class SameBytesTest {
    private static final Path HASHES =
            Path.of(System.getProperty("bromo.root"), "conformance/src/test/resources/frame-hashes.txt");
    private static final String HEADER = "rendering version ";

    private static List<String> reference;

    @BeforeAll
    static void renderWithKernels() throws IOException {
        reference = hashes(Host.KERNELS, "print");
    }

    private static List<String> hashes(Host host, String scenario) throws IOException {
        Host.Outcome outcome = host.scenario(Frames.class, scenario);
        assertTrue(outcome.status() == 0 && outcome.output().matches("(\\S+ \\p{XDigit}{64}\\n?)+"), outcome.output());
        return outcome.output().lines().toList();
    }

    /** Within one version a frame may be added, but none may change or go. */
    private static boolean mayReplace(List<String> recorded, int version, List<String> hashes) {
        int old = Integer.parseInt(recorded.getFirst().substring(HEADER.length()));
        return version > old || (version == old && hashes.containsAll(recorded.subList(1, recorded.size())));
    }

    @Test
    void noFrameChangesWithoutANewRenderingVersion() throws IOException {
        String now = HEADER + RenderingVersion.CURRENT + "\n" + String.join("\n", reference);
        if (Boolean.getBoolean("bromo.frames.rewrite")) {
            assertTrue(
                    Files.notExists(HASHES)
                            || mayReplace(Files.readAllLines(HASHES), RenderingVersion.CURRENT, reference),
                    "a frame has changed, so RenderingVersion.CURRENT must grow first");
            Files.writeString(HASHES, now + "\n");
        }
        assertEquals(
                String.join("\n", Files.readAllLines(HASHES)),
                now,
                "if this change is meant, see \"The rendering version\" in docs/development.md");
    }

    @Test
    void aChangedHashIsWrittenOnlyForANewerVersion() {
        List<String> recorded = List.of(HEADER + 2, "a 1");
        assertFalse(mayReplace(recorded, 2, List.of("a 2")));
        assertFalse(mayReplace(recorded, 2, List.of("b 1")));
        assertFalse(mayReplace(recorded, 1, List.of("a 1")));
        assertTrue(mayReplace(recorded, 2, List.of("a 1", "b 1")));
        assertTrue(mayReplace(recorded, 3, List.of("a 2")));
    }

    /** This also draws the frames a second time in one process, on whatever the first left behind. */
    @Test
    void explainingAPixelChangesNoByte() throws IOException {
        assertEquals(reference, hashes(Host.KERNELS, "printTraced"));
    }

    @ParameterizedTest
    @CsvSource({"fused, 1, 128, -XX:UseAVX=0", "fused, 5, 512, ''", "auto, 3, 256, -XX:-UseFMA"})
    void noSettingChangesAByte(String form, String threads, String bits, String flag, @TempDir Path logs)
            throws IOException {
        // Only x86 has UseAVX.
        String flags = "-XX:+IgnoreUnrecognizedVMOptions -Xlog:arguments:file=" + logs + "/%p " + flag;
        try (Host host = new Host(
                "BROMO_JIT", form, "BROMO_THREADS", threads, "BROMO_VECTOR_BITS", bits, "BROMO_JVM_OPTIONS", flags)) {
            assertEquals(reference, hashes(host, "print"));
        }
        List<String> renderers = new ArrayList<>();
        for (File log : logs.toFile().listFiles()) {
            renderers.add(Files.readString(log.toPath()));
        }
        renderers.removeIf(log -> log.contains(Worker.class.getName()));
        assertEquals(1, renderers.size(), renderers.toString());
        assertTrue(renderers.getFirst().contains(flag), renderers.getFirst());
    }
}
