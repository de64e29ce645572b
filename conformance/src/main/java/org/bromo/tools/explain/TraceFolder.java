package org.bromo.tools.explain;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.ScratchFolder;

/** Reads the traces that devices have left in a folder. */
final class TraceFolder {
    private TraceFolder() {}

    /** Returns the events of each device, the oldest first. */
    static List<TraceEvent> events(ScratchFolder folder) {
        List<TraceEvent> events = new ArrayList<>();
        for (Path trace : folder.files(TraceRequest.SUFFIX)) {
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
}
