package org.bromo.pipeline.trace;

import java.io.Serializable;

/**
 * A buffer or an image of the program.
 *
 * @param number its place in the order in which the device's resources got memory, which other runs repeat
 * @param name its debug name, or empty
 * @param shape its size, and an image's format, in words
 */
public record TracedResource(int number, String name, boolean isImage, String shape) implements Serializable {
    /** The number, as the user can give it in place of a name. */
    public String id() {
        return "@" + number;
    }

    public boolean isCalled(String wanted) {
        return !wanted.isEmpty() && (name.equals(wanted) || id().equals(wanted));
    }

    @Override
    public String toString() {
        return (isImage ? "image " : "buffer ") + (name.isEmpty() ? id() : "\"" + name + "\"");
    }
}
