package org.bromo.pipeline.trace;

import java.nio.file.Path;

/**
 * What {@code bromo compare} asks of the renderers that serve a program. Each writes the program's calls to a new file
 * in the folder. A recording is a series of {@link Entry} numbers, each followed by its data. It has no version, since
 * the tool and the driver are always of one build.
 *
 * @param lastFrame the frame after which the recording ends, counted from 1
 * @param offscreen whether each submission that renders ends a frame, even if the program has a swapchain
 */
public record RecordRequest(int lastFrame, boolean offscreen, Path folder) {
    /** The environment variable that carries a request. The library finds the folder at its first slash. */
    public static final String VARIABLE = "BROMO_RECORD";

    public static final String SUFFIX = ".calls";

    /** The kinds of entry in a recording. Bytes are written with their number before them. */
    public enum Entry {
        /** A command's name, the address that its arguments had, and the bytes from there to the end of its data. */
        CALL,
        /** A mapped buffer's handle, an offset, and the bytes that have changed there. */
        BUFFER,
        /** A mapped image's handle, an offset of zero, and all texels of its first level without padding. */
        IMAGE,
        /** A buffer's handle, and the device address that the program got for it. */
        ADDRESS,
        END_OF_FRAME
    }

    public static RecordRequest parse(String text) {
        String[] parts = text.split(",", 3);
        if (parts.length < 3) {
            throw new IllegalArgumentException(VARIABLE + " is for \"bromo compare\" to set");
        }
        return new RecordRequest(Integer.parseInt(parts[0]), Boolean.parseBoolean(parts[1]), Path.of(parts[2]));
    }

    /** The value of the {@link #VARIABLE}. */
    public String text() {
        return lastFrame + "," + offscreen + "," + folder.toAbsolutePath();
    }

    /** A renderer writes its host's process ID and a line feed to this file when the last frame has ended. */
    public Path endMark() {
        return folder.resolve("end");
    }

    /** The file that narrows Bromo's limits and formats to the other driver's. {@code narrowing.c} defines it. */
    public Path profile() {
        return folder.resolve("profile");
    }
}
