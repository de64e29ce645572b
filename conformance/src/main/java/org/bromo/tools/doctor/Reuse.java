package org.bromo.tools.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.bromo.tools.client.Job;

/** Checks that the second program of a job finds the renderer that the first has started. */
final class Reuse {
    private static final String RENDERER = "renderer ";

    private Reuse() {}

    static Diagnosis check(Path manifest, Path plan) throws IOException, InterruptedException {
        Optional<Diagnosis> reason = whyPrivate();
        if (reason.isPresent()) {
            return reason.get();
        }
        try (Job job = new Job()) {
            ProcessBuilder program = TestRuns.player(manifest, plan);
            job.add(program);
            TestRuns.Output first = TestRuns.run(program);
            TestRuns.Output second = TestRuns.run(program);
            for (TestRuns.Output output : List.of(first, second)) {
                if (output.status() != 0) {
                    return output.fault();
                }
            }
            return renderer(first).isPresent() && renderer(first).equals(renderer(second))
                    ? Diagnosis.ok("a program starts a renderer, and the next finds it warm")
                    : Diagnosis.note(
                            "a second program does not find the first one's renderer, so each starts cold",
                            System.getenv().getOrDefault("BROMO_LINGER", "").isBlank()
                                    ? "let programs bind and connect to abstract Unix sockets, which a sandbox may forbid"
                                    : "raise or unset BROMO_LINGER");
        }
    }

    private static Optional<String> renderer(TestRuns.Output output) {
        return output.lines().stream().filter(line -> line.startsWith(RENDERER)).findFirst();
    }

    /** These are the driver's own rules, from find_pool() in pool.c. */
    private static Optional<Diagnosis> whyPrivate() throws IOException {
        if (!System.getenv().getOrDefault("BROMO_JVM_OPTIONS", "").isBlank()) {
            return isPrivate("BROMO_JVM_OPTIONS", "unset it");
        }
        if (System.getenv().getOrDefault("BROMO_LINGER", "").strip().matches("0+\\.?0*|\\.0+")) {
            return isPrivate("BROMO_LINGER=0", "unset it");
        }
        if (!hasLine("limits", "Max cpu time +unlimited .*")) {
            return isPrivate("a limit on CPU time", "lift \"ulimit -t\"");
        }
        return hasLine("status", "TracerPid:\\s0") ? Optional.empty() : isPrivate("a tracer", "run without it");
    }

    private static boolean hasLine(String file, String pattern) throws IOException {
        return Files.readAllLines(Path.of("/proc/self", file)).stream().anyMatch(line -> line.matches(pattern));
    }

    private static Optional<Diagnosis> isPrivate(String cause, String remedy) {
        return Optional.of(Diagnosis.note(
                cause + " makes renderers private, so each program starts a cold one", "to share them, " + remedy));
    }
}
