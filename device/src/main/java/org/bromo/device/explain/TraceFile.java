package org.bromo.device.explain;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bromo.device.handles.Host;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TraceRequest;

/**
 * The file of one device's events. Each is written as soon as it has happened, since the program may crash after
 * it.
 */
final class TraceFile {
    private static final int EVENTS_A_RESET = 64;

    private final TraceRequest request;
    private final Path path;
    private final ObjectOutputStream out;
    private boolean ended;
    private int events;

    /** Creates a file whose name sorts by the time of its creation. */
    TraceFile(TraceRequest request) {
        this.request = request;
        try {
            path = Files.createTempFile(request.folder(), System.currentTimeMillis() + "-", TraceRequest.SUFFIX);
            out = new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(path)));
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String name() {
        return String.valueOf(path.getFileName());
    }

    boolean hasEnded() {
        return ended;
    }

    void add(TraceEvent event) {
        if (ended) {
            return;
        }
        try {
            out.writeObject(event);
            // A reset frees what was written, but makes the stream describe each class again.
            if (++events % EVENTS_A_RESET == 0) {
                out.reset();
            }
            out.flush();
            if (Files.size(path) > TraceRequest.MAX_BYTES) {
                out.writeObject(new TraceEvent.Cut());
                end();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Closes the file, and tells {@code bromo explain} that it need not wait for more. */
    void end() {
        close();
        try {
            Files.writeString(request.endMark(), Host.current().processId() + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void close() {
        ended = true;
        try {
            out.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
