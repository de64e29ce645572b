package org.bromo.rasterizer.spans;

import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * The plane of a primitive's depth over some rows of one sample in one tile. It gives the same values as
 * {@code FragCoord.z}. Each worker reuses its own instance.
 */
public final class DepthPlane {
    public float originX;
    public float slopeX;

    // These two fields give the position of the sample in the first column of the first row.
    public float x;
    public float y;

    /** The address of that sample's texel. */
    public long address;

    public long pitch;

    /** The number of columns that belong to the tile and lie in the attachment. */
    public int columns;

    /** Whether a depth that passes is written. */
    public boolean write;

    /**
     * The depths that a shader wrote, which then stand in for the plane's. They are laid out by {@link #place}, and the
     * rows of all samples share them.
     */
    public float @Nullable [] written;

    private float originY;
    private float atOrigin;
    private float slopeY;

    /** Takes the plane from the {@link PrimitiveRecord} at an address. */
    public void load(long record) {
        originX = Native.getFloat(record + 4 * PrimitiveRecord.ORIGIN);
        originY = Native.getFloat(record + 4 * PrimitiveRecord.ORIGIN + 4);
        atOrigin = Native.getFloat(record + 4 * PrimitiveRecord.DEPTH);
        slopeX = Native.getFloat(record + 4 * PrimitiveRecord.DEPTH + 4);
        slopeY = Native.getFloat(record + 4 * PrimitiveRecord.DEPTH + 8);
    }

    /** Returns the depth at {@link #originX} in a row. */
    public float inRow(float rowY) {
        return slopeY * (rowY - originY) + atOrigin;
    }

    public float at(float columnX, float inRow) {
        return slopeX * (columnX - originX) + inRow;
    }

    /**
     * Returns the index of a pixel in {@link #written}. A vector of 16-bit texels is tested in two halves, so for those a
     * row's even columns come before its odd ones.
     *
     * @param narrow 1 for 16-bit texels, and otherwise 0
     */
    public static int place(int column, int row, int narrow) {
        int x = column & (Spans.ROWS - 1);
        return (row & (Spans.ROWS - 1)) * Spans.ROWS + (x >> narrow) + (x & narrow) * (Spans.ROWS / 2);
    }

    /** Returns the depth of a sample in one of the rows from {@code first} on. */
    public float depth(DepthFunction function, int column, int row, int first) {
        return written == null
                ? at(x + column, inRow(y + (row - first)))
                : written[place(column, row, function.narrow ? 1 : 0)];
    }

    /**
     * Tests the samples of some rows one by one, clears the bits of those that fail, and returns the union of the rows.
     */
    public long test(DepthFunction function, long[] rows, int first, int end) {
        long any = 0;
        for (int row = first; row < end; row++) {
            long start = address + (row - first) * pitch;
            float inRow = inRow(y + (row - first));
            long passed = 0;
            for (long rest = rows[row]; rest != 0; rest &= rest - 1) {
                int column = Long.numberOfTrailingZeros(rest);
                float depth = written == null ? at(x + column, inRow) : depth(function, column, row, first);
                passed |= (long) function.test(start + (long) column * function.bytes(), depth, write) << column;
            }
            rows[row] = passed;
            any |= passed;
        }
        return any;
    }
}
