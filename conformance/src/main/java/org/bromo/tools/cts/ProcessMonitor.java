package org.bromo.tools.cts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Runs a process whose output goes to a file, and follows the file. No pipe can block either side. */
final class ProcessMonitor {
    /** The exit status of a process that was killed for being late. */
    static final int LATE = -1;

    private static final Set<Integer> HANGUP_INTERRUPT_TERMINATE = Set.of(129, 130, 143);
    private static final int LONGEST_LINE = 4096;
    private static final int LARGEST_READ = 1 << 22;

    private ProcessMonitor() {}

    /** Returns the exit status. {@code deadline} is a {@link System#nanoTime}, and may move with each line. */
    static int run(ProcessBuilder builder, Path log, Consumer<String> lines, LongSupplier deadline)
            throws IOException, InterruptedException {
        try (InputStream in = new FileInputStream(log.toFile())) {
            in.skipNBytes(Files.size(log));
            Process process = builder.redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
            try {
                process.getOutputStream().close();
                return follow(process, in, lines, deadline);
            } finally {
                List<ProcessHandle> children =
                        process.isAlive() ? process.descendants().toList() : List.of();
                process.destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private static int follow(Process process, InputStream in, Consumer<String> lines, LongSupplier deadline)
            throws IOException, InterruptedException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        while (true) {
            boolean ended = process.waitFor(4, TimeUnit.MILLISECONDS);
            long now = System.nanoTime();
            byte[] bytes = in.readNBytes(Math.min(in.available(), LARGEST_READ));
            for (byte each : bytes) {
                if (each == '\n' || each == '\r') {
                    lines.accept(line.toString(UTF_8));
                    line.reset();
                } else if (line.size() < LONGEST_LINE) {
                    line.write(each);
                }
            }
            if (ended && bytes.length < LARGEST_READ) {
                lines.accept(line.toString(UTF_8));
                if (HANGUP_INTERRUPT_TERMINATE.contains(process.exitValue())) {
                    // Ctrl-C reaches deqp-vk before it interrupts this thread, and must not count as a crash.
                    Thread.sleep(Duration.ofSeconds(3));
                }
                return process.exitValue();
            }
            if (!ended && now - deadline.getAsLong() > 0) {
                return LATE;
            }
        }
    }
}
