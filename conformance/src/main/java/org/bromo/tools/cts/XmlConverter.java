package org.bromo.tools.cts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.bromo.tools.client.UserEnvironment;

/** Runs the CTS's testlog-to-xml, whose output a browser shows with the CTS's style sheet. */
final class XmlConverter {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private XmlConverter() {}

    /** Writes CASE.xml beside CASE.qpa, and returns what went wrong, if anything. */
    static Optional<String> convert(Path program, Path qpa) throws InterruptedException {
        String stem = qpa.toAbsolutePath().toString().replaceFirst("qpa$", "");
        ProcessBuilder builder = new ProcessBuilder(program.toString(), stem + "qpa", stem + "xml");
        UserEnvironment.restore(builder.environment());
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        AtomicReference<String> lastWords = new AtomicReference<>("");
        try {
            Files.deleteIfExists(Path.of(stem + "xml"));
            Path log = Files.writeString(Path.of(stem + "xml.log"), "");
            try {
                int code = ProcessMonitor.run(
                        builder,
                        log,
                        line -> lastWords.updateAndGet(old -> line.isBlank() ? old : "; " + line),
                        () -> deadline);
                String how = code == ProcessMonitor.LATE ? "no result in time" : "exit status " + code;
                return code == 0 ? Optional.empty() : Optional.of(how + lastWords.get());
            } finally {
                Files.delete(log);
            }
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
