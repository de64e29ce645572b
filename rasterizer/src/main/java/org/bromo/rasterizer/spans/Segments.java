package org.bromo.rasterizer.spans;

import java.util.Arrays;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;

/**
 * Divides a batch's lanes into segments, each of which comes from one primitive and, with sample shading, from one
 * sample.
 */
public final class Segments {
    /** The lanes beyond which {@code Arrays.fill}, which C2 vectorises, is quicker than a loop over pairs. */
    private static final int LONG = 48;

    /** The address of the memory that holds vertex and primitive records. */
    public long records;

    /** The samples if each has its own invocation, and else the centre. */
    public SamplePattern pattern = SamplePattern.CENTRE;

    private final int[] starts = new int[RegisterFile.BATCH + 2];
    private final int[] primitives = new int[RegisterFile.BATCH + 1];
    private final int[] samples = new int[RegisterFile.BATCH + 1];
    private int size;

    public void clear() {
        size = 0;
    }

    /** Begins a segment, which must get a lane. */
    public void begin(int lane, int primitive, int sample) {
        starts[size] = lane;
        primitives[size] = primitive;
        samples[size++] = sample;
    }

    public void end(int lane) {
        starts[size] = lane;
    }

    public int size() {
        return size;
    }

    /** Returns the first lane of a segment, which is also the end of the one before. */
    public int start(int segment) {
        return starts[segment];
    }

    /** Returns the offset of a segment's {@link PrimitiveRecord}. */
    public int primitive(int segment) {
        return primitives[segment];
    }

    public long record(int segment) {
        return records + primitives[segment];
    }

    /** Returns the address of the vertex record that a word of a primitive's record names. */
    public long vertex(long record, int word) {
        return records + Native.getInt(record + 4L * word);
    }

    public int sample(int segment) {
        return samples[segment];
    }

    /** Returns how far from the left edges of their pixels a segment's lanes are shaded. */
    public float offsetX(int segment) {
        return pattern.x(samples[segment]) * 0.0625f;
    }

    public float offsetY(int segment) {
        return pattern.y(samples[segment]) * 0.0625f;
    }

    /**
     * Gives a segment's lanes one value. It may write past their end, which spares branches, so segments must be filled
     * in order.
     */
    public void fill(int[] port, int segment, int value) {
        if (starts[segment + 1] - starts[segment] > LONG) {
            Arrays.fill(port, starts[segment], starts[segment + 1], value);
            return;
        }
        long pair = Integer.toUnsignedLong(value) * 0x1_0000_0001L;
        for (long lane = starts[segment], end = starts[segment + 1]; lane < end; lane += 8) {
            Native.setPair(port, lane, pair);
            Native.setPair(port, lane + 2, pair);
            Native.setPair(port, lane + 4, pair);
            Native.setPair(port, lane + 6, pair);
        }
    }
}
