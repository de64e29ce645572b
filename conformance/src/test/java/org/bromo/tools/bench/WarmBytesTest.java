package org.bromo.tools.bench;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bromo.tools.bench.scenes.BenchScene;
import org.bromo.tools.bench.scenes.ScenePlan;
import org.bromo.tools.client.Manifests;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** In a native host, every frame from the first until C2 has compiled the loops has the bytes of the kernels. */
class WarmBytesTest {
    private static final boolean ALL = Boolean.getBoolean("bromo.frames.all");

    /** CI takes the first three. Without an intrinsic, compiled code meets what the warm-up's fallback returns. */
    private static final List<Map<String, String>> SETTINGS = List.of(
            Map.of(),
            flags("-XX:UseAVX=0"),
            flags("-XX:+UnlockDiagnosticVMOptions -XX:DisableIntrinsic=_VectorCompare"),
            flags("-XX:-UseFMA"),
            flags("-XX:UseAVX=1"),
            flags("-XX:UseAVX=0 -XX:UseSSE=2"),
            Map.of("BROMO_THREADS", "5", "BROMO_VECTOR_BITS", "128"),
            Map.of("BROMO_JIT", "fused"));

    @TempDir
    Path folder;

    private static Map<String, String> flags(String flags) {
        return Map.of("BROMO_JVM_OPTIONS", "-XX:+IgnoreUnrecognizedVMOptions " + flags);
    }

    static Stream<BenchScene> scenes() {
        return ALL ? Stream.of(BenchScene.values()) : Stream.of(BenchScene.FOLIAGE);
    }

    @ParameterizedTest
    @MethodSource("scenes")
    void warmingUpChangesNoByte(BenchScene scene) throws IOException, InterruptedException {
        ScenePlan plan = scene.plan(0.05);
        Path written = Files.createDirectory(folder.resolve("plan"));
        plan.write(written);
        byte[] reference = play(written, plan, 0, Map.of("BROMO_JIT", "kernels", "BROMO_THREADS", "1"));
        for (Map<String, String> settings : ALL ? SETTINGS : SETTINGS.subList(0, 3)) {
            assertArrayEquals(reference, play(written, plan, ALL ? 5 : 2, settings), settings.toString());
        }
    }

    private byte[] play(Path written, ScenePlan plan, int seconds, Map<String, String> settings)
            throws IOException, InterruptedException {
        Trial trial = new Player(folder, seconds, Duration.ofMinutes(5))
                .run(written, plan.pictureSize(), Manifests.choose(null), settings);
        assertEquals(Verdict.UNCHECKED, trial.verdict(), settings + ": " + trial.cause());
        return trial.picture().bytes();
    }
}
