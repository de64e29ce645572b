package org.bromo.tools.amber;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.ImageShape;

/** A BUFFER or an IMAGE. One that is declared without a size takes it from a framebuffer or a COPY. */
public final class ScriptBuffer {
    private final String name;
    private final int line;
    private ElementType type;
    private int elements;
    private int width = 1;
    private int height = 1;
    private int depth = 1;
    int dimensions = 2;
    int levels = 1;
    int samples = 1;

    /** Whether the size may no longer change: it has listed values, or a framebuffer has claimed it. */
    boolean settled;

    Consumer<ByteBuffer> initializer = _ -> {};

    ScriptBuffer(String name, int line, ElementType type) {
        this.name = name;
        this.line = line;
        this.type = type;
    }

    public String name() {
        return name;
    }

    public int line() {
        return line;
    }

    public ElementType type() {
        return type;
    }

    public int elements() {
        return elements;
    }

    public int size() {
        return elements * type.size();
    }

    public ImageShape shape() {
        return new ImageShape(type.format(), dimensions, width, height, depth, levels, samples);
    }

    /** Returns new bytes that hold the contents which the declaration gives. */
    public ByteBuffer initialContents() {
        ByteBuffer bytes = ByteBuffer.allocate(size()).order(ByteOrder.LITTLE_ENDIAN);
        initializer.accept(bytes);
        return bytes;
    }

    /** Sets the size. A plain buffer counts as an image of one row. */
    void resize(int newWidth, int newHeight, int newDepth) {
        long count = (long) newWidth * newHeight * newDepth;
        ScriptLimits.check(count, ScriptLimits.BUFFER_BYTES, "elements in '" + name + "'");
        ScriptLimits.check(count * type.size(), ScriptLimits.BUFFER_BYTES, "bytes in '" + name + "'");
        elements = (int) count;
        width = newWidth;
        height = newHeight;
        depth = newDepth;
    }

    /** Gives the buffer the size of a framebuffer or of a copy's source, and fails if it is settled at another size. */
    void conform(int newWidth, int newHeight, int newDepth, String reason) {
        boolean same = width == newWidth && height == newHeight && depth == newDepth;
        boolean reshaped = height == 1 && elements == (long) newWidth * newHeight * newDepth;
        if (settled && !same && !reshaped) {
            throw Failure.badInput("'" + name + "' is " + width + "x" + height + ", but " + reason + " is " + newWidth
                    + "x" + newHeight);
        }
        resize(newWidth, newHeight, newDepth);
        settled = true;
    }

    /** Takes the bytes of a plain buffer as elements of another type, whose size must divide theirs. */
    void retype(ElementType newType) {
        int bytes = size();
        type = newType;
        resize(bytes / newType.size(), 1, 1);
    }

    void requireFormat() {
        if (!type.hasFormat()) {
            throw Failure.badInput("'" + name + "' needs a format here, and " + type.name() + " is none");
        }
    }
}
