package org.bromo.tools.explain;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.tools.cli.Failure;

/** The private, temporary folder in which devices leave their traces. */
final class TraceFolder implements AutoCloseable {
    final TraceRequest request;

    TraceFolder(TraceRequest asked) {
        try {
            request = asked.in(Files.createTempDirectory("bromo-explain-"));
        } catch (IOException e) {
            throw Failure.badInput("cannot make a temporary folder: " + e);
        }
    }

    /** Returns the trace of each device, the oldest first. */
    List<Path> traces() {
        return files().stream()
                .filter(file -> file.toString().endsWith(TraceRequest.SUFFIX))
                .toList();
    }

    List<TraceEvent> events() {
        List<TraceEvent> events = new ArrayList<>();
        for (Path trace : traces()) {
            try (InputStream bytes = new BufferedInputStream(Files.newInputStream(trace));
                    ObjectInputStream in = new ObjectInputStream(bytes)) {
                while (true) {
                    events.add((TraceEvent) in.readObject());
                }
            } catch (EOFException e) {
                // A trace ends where its program did.
            } catch (IOException | ClassNotFoundException e) {
                throw Failure.driver("cannot read the driver's trace: " + e);
            }
        }
        return events;
    }

    private List<Path> files() {
        try (Stream<Path> files = Files.list(request.folder())) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            for (Path file : files()) {
                Files.delete(file);
            }
            Files.delete(request.folder());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
