package org.bromo.tools.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bromo.tools.bench.scenes.ScenePlan.Size;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.Programs;
import org.bromo.tools.client.VulkanResults;

/**
 * Runs the C program in {@code src/main/c}. It is a native host, as most users' programs are.
 *
 * @param scratch a folder for the processes' homes and output
 * @param seconds how long frames follow the first
 * @param timeout how much longer than that a process may take
 */
record Player(Path scratch, double seconds, Duration timeout) {
    /** The exit status after a failed Vulkan command, from {@code client.h}. */
    private static final int CALL_FAILED = 10;

    private static final Pattern FAILED_CALL = Pattern.compile("(vk\\w+) (-?\\d{1,10})");

    /** Runs the plan in this folder in a cold process, which finds no renderer and no cache. */
    Trial run(Path plan, Size size, Path manifest, Map<String, String> settings)
            throws IOException, InterruptedException {
        Map<String, String> all = new HashMap<>(settings);
        // Writing a cache that is never read would count against Mesa.
        all.put("MESA_SHADER_CACHE_DISABLE", "true");
        try (Series series = new Series(this, manifest)) {
            return play(series, plan, size, all, false);
        }
    }

    /** Runs the plan once to warm the driver, and then returns the trial of so many more processes. */
    Trial runWarm(Path plan, Size size, Path manifest, int count) throws IOException, InterruptedException {
        try (Series series = new Series(this, manifest)) {
            Trial trial = series.runOnce(plan, size);
            for (int run = 0; run < count && trial.verdict().isSound(); run++) {
                Trial next = series.runOnce(plan, size);
                trial = run == 0 ? next : trial.followedBy(next);
            }
            return trial;
        }
    }

    /** Returns the file that has the output of this thread's newest process. */
    Path log() {
        return scratch.resolve("log" + Thread.currentThread().threadId());
    }

    /** Runs one process of a series. If it plays only once, it measures no steady frame and no memory. */
    Trial play(Series series, Path plan, Size size, Map<String, String> settings, boolean once)
            throws IOException, InterruptedException {
        Path log = log();
        Path pixels = Path.of(log + ".pixels");
        ProcessBuilder builder = new ProcessBuilder(
                        program(), plan.toString(), once ? "once" : Double.toString(seconds), pixels.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        series.add(builder);
        builder.environment().putAll(settings);
        Process process = builder.start();
        boolean ended;
        try {
            ended = process.waitFor(timeout.plusNanos((long) (seconds * 1e9)));
        } finally {
            if (process.isAlive()) {
                process.destroyForcibly().onExit().join();
            }
        }

        List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
        Map<String, String> said = new HashMap<>();
        lines.stream()
                .map(line -> line.split(" ", 2))
                .filter(words -> words.length == 2 && !words[0].isEmpty())
                .forEach(words -> said.put(words[0], words[1]));
        Map<Measure, List<Double>> figures = new EnumMap<>(Measure.class);
        for (Measure measure : Measure.values()) {
            String value = said.get(measure.playerName);
            if (value != null) {
                figures.put(measure, List.of(Double.valueOf(value)));
            }
        }
        String renderer = said.get("renderer");
        if (renderer != null) {
            series.addRenderer(Long.parseLong(renderer));
        }
        String device = said.getOrDefault("device", "");
        Trial broken = new Trial(Verdict.CRASH, "", device, figures, null);
        boolean draws = size.width() > 0;
        int status = process.exitValue();
        if (!ended) {
            return broken.judged(Verdict.TIMEOUT, "it was stopped at the limit that --timeout sets");
        }
        if (status == CALL_FAILED) {
            return broken.judged(Verdict.ERROR, error(lines));
        }
        Measure last = once ? Measure.FIRST_PICTURE : Measure.PEAK_MEMORY;
        if (status != 0 || !figures.containsKey(draws ? last : Measure.OPEN_DEVICE)) {
            String end = Programs.ending(status);
            return broken.judged(Verdict.CRASH, end + (lines.isEmpty() ? "" : " after \"" + lines.getLast() + "\""));
        }
        Trial whole = new Trial(
                Verdict.UNCHECKED, "", device, figures, draws ? new Picture(size, Files.readAllBytes(pixels)) : null);
        String changed = said.getOrDefault("changed_frames", "0");
        return changed.equals("0")
                ? whole
                : whole.judged(
                        Verdict.UNSTABLE, changed + " of " + said.get("frames") + " frames differ from the first");
    }

    /** Joins the player's line, which names the command and its result, with Bromo's line, which gives the reason. */
    private static String error(List<String> lines) {
        StringJoiner causes = new StringJoiner("; ");
        for (String line : lines) {
            Matcher call = FAILED_CALL.matcher(line);
            if (call.matches()) {
                causes.add(call.group(1) + " returned " + VulkanResults.name(Integer.parseInt(call.group(2))));
            } else if (line.startsWith("bromo: ")) {
                causes.add(line.substring("bromo: ".length()));
            }
        }
        return causes.toString();
    }

    private static String program() {
        String path = System.getProperty("bromo.player");
        if (path == null || !Files.isExecutable(Path.of(path))) {
            throw Failure.badInput("the benchmarks' player is not built; start this tool with the bromo launcher");
        }
        return path;
    }
}
