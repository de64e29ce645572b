package org.bromo.pipeline.trace;

import java.nio.file.Path;

/**
 * What {@code bromo explain} asks of each new device. The device writes the frame's {@link PixelEvent}s to a new file
 * in the folder, as serialised objects: the tool and the driver are always of one build.
 *
 * @param frame the frame's number, counted from 1; presenting an image ends a frame
 * @param offscreen whether each submission that renders ends a frame instead
 */
public record TraceRequest(int x, int y, int layer, int frame, boolean offscreen, Path folder) {
    /** The environment variable that carries a request to another process. */
    public static final String VARIABLE = "BROMO_EXPLAIN";

    public static final String SUFFIX = ".trace";

    /** A device writes no more than about this much. */
    public static final int MAX_BYTES = 64 << 20;

    /** Parses the result of {@link #text}, or throws {@link IllegalArgumentException}. */
    public static TraceRequest parse(String text) {
        String[] parts = text.split(",", 6);
        if (parts.length < 6) {
            throw new IllegalArgumentException(text);
        }
        return new TraceRequest(
                Integer.parseUnsignedInt(parts[0]),
                Integer.parseUnsignedInt(parts[1]),
                Integer.parseUnsignedInt(parts[2]),
                Integer.parseUnsignedInt(parts[3]),
                Boolean.parseBoolean(parts[4]),
                Path.of(parts[5]));
    }

    /** The value of the {@link #VARIABLE}, or of a tag that is chained to a device's description. */
    public String text() {
        return x + "," + y + "," + layer + "," + frame + "," + offscreen + "," + folder;
    }

    /** A device writes its host's process ID to this file when its trace has ended. */
    public Path endMark() {
        return folder.resolve("end");
    }
}
