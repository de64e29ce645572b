package org.bromo.tools.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.bromo.tools.bench.scenes.ScenePlan.Size;
import org.bromo.tools.client.Job;
import org.bromo.tools.client.Manifests;

/**
 * Processes of the player on one driver, in a new job with an empty home. The first is cold. The later ones find what
 * the driver keeps by default: Bromo's renderers, or Mesa's shader cache.
 */
final class Series implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Player player;
    private final Path manifest;
    private final Path home;
    private final Job job;
    private final Set<Long> renderers = ConcurrentHashMap.newKeySet();

    Series(Player player, Path manifest) throws IOException {
        this.player = player;
        this.manifest = manifest;
        home = Files.createTempDirectory(player.scratch(), "home");
        job = new Job();
    }

    /** Plays one frame, as a test would. Several threads may do so at once. */
    Trial runOnce(Path plan, Size size) throws IOException, InterruptedException {
        // A plan without a picture measures its time from the start of the process.
        Map<String, String> settings = size.width() > 0 ? Map.of() : Map.of("PLAYER_START", "");
        return player.play(this, plan, size, settings, true);
    }

    void add(ProcessBuilder program) {
        Manifests.select(manifest, program);
        job.add(program);
        List.of("HOME", "XDG_CACHE_HOME").forEach(name -> program.environment().put(name, home.toString()));
    }

    void addRenderer(long process) {
        renderers.add(process);
    }

    /** Waits for the renderers to end, so that they take no time from what is measured next. */
    @Override
    public void close() {
        job.close();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        // A process that has ended has no program, even if nothing reaps it.
        while (renderers.stream().anyMatch(each -> Files.exists(Path.of("/proc/" + each + "/exe")))
                && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(1_000_000);
        }
    }
}
