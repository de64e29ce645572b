package org.bromo.tools.compare;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.trace.RecordRequest;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.Interruption;
import org.bromo.tools.cli.Programs;
import org.bromo.tools.cli.ScratchFolder;
import org.bromo.tools.client.Manifests;
import org.bromo.tools.replay.Profile;

/**
 * Runs a program once, on Bromo with its sanitizer on, and keeps the recordings of its calls in a temporary folder. The
 * program sees only the features, formats and limits that the other driver has too.
 */
final class ProgramRun implements AutoCloseable {
    static final String SUBGROUP_SIZE = "BROMO_SUBGROUP_SIZE";

    private static final int POLL_MILLISECONDS = 20;
    private static final int SHOWN_BYTES = 16 << 10;

    private final ScratchFolder folder = new ScratchFolder("compare");
    private final RecordRequest request;
    private final Path output;
    private final Path findings;
    private Ending ending = Ending.BY_ITSELF;
    private int status;

    enum Ending {
        BY_ITSELF,
        AFTER_THE_LAST_FRAME,
        TIMED_OUT
    }

    ProgramRun(FrameRange frames) {
        folder.closeOnExit();
        request = new RecordRequest(frames.last(), frames.offscreen(), folder.path());
        output = folder.path().resolve("output");
        findings = folder.path().resolve("findings");
    }

    /** The program is stopped if it submits nothing for the time-out. */
    void run(List<String> command, Profile bromo, Profile other, Duration timeout) throws IOException {
        Files.write(request.profile(), bromo.narrowedTo(other));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        Manifests.select(Manifests.choose(null), builder);
        Map<String, String> environment = builder.environment();
        environment.put(RecordRequest.VARIABLE, request.text());
        environment.put(Settings.HIGH_ADDRESSES, "1");
        environment.putIfAbsent("BROMO_CHECK", "1");
        environment.put("BROMO_CHECK_LOG", Files.createFile(findings).toString());
        environment.put(SUBGROUP_SIZE, Integer.toString(bromo.subgroupSize()));
        environment.merge("BROMO_HIDE", String.join(",", bromo.hiddenFor(other)), (own, more) -> own + "," + more);
        try (Interruption _ = new Interruption()) {
            Process process = Programs.start(builder);
            try {
                watch(process, timeout);
            } catch (InterruptedException _) {
                throw Failure.badInput("stopped before the program had ended");
            } finally {
                Programs.stop(process, _ -> true);
            }
        }
    }

    private void watch(Process process, Duration timeout) throws IOException, InterruptedException {
        long recorded = 0;
        long lastChange = System.nanoTime();
        while (!process.waitFor(POLL_MILLISECONDS, TimeUnit.MILLISECONDS)) {
            long bytes = recordings().stream()
                    .mapToLong(file -> file.toFile().length())
                    .sum();
            lastChange = bytes == recorded ? lastChange : System.nanoTime();
            recorded = bytes;
            if (Programs.stopIfMarked(process, request.endMark())) {
                ending = Ending.AFTER_THE_LAST_FRAME;
            } else if (System.nanoTime() - lastChange > timeout.toNanos()) {
                ending = Ending.TIMED_OUT;
                Programs.stop(process, _ -> true);
            }
        }
        status = process.exitValue();
    }

    Ending ending() {
        return ending;
    }

    /** The exit status of a program that has ended by itself, and otherwise 0. */
    int status() {
        return ending == Ending.BY_ITSELF ? status : 0;
    }

    /** Returns the recording of each process that made a device, the oldest first. */
    List<Path> recordings() {
        return folder.files(RecordRequest.SUFFIX);
    }

    List<String> findings() throws IOException {
        String text = new String(Files.readAllBytes(findings), StandardCharsets.UTF_8);
        return ReplayOutput.read(text.lines()).findings().stream()
                .map(ReplayOutput.Finding::text)
                .toList();
    }

    /** Returns the end of what the program printed, without the findings. */
    List<String> printed() throws IOException {
        try (InputStream in = Files.newInputStream(output)) {
            in.skipNBytes(Math.max(0, Files.size(output) - SHOWN_BYTES));
            return new String(in.readNBytes(SHOWN_BYTES), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !ReplayOutput.isFinding(line))
                    .toList();
        }
    }

    @Override
    public void close() {
        folder.close();
    }
}
