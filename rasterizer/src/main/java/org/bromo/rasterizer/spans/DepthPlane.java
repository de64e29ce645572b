package org.bromo.rasterizer.spans;

import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.jdk.Native;

/** A primitive's depth, computed as {@code FragCoord.z} is, over some rows of one sample in one tile. A worker's scratch. */
public final class DepthPlane {
    public float originX;
    public float slopeX;

    // The position of the sample in the first column of the first row.
    public float x;
    public float y;

    /** Of that sample's texel. */
    public long address;

    public long pitch;

    /** How many columns are the tile's own and lie in the attachment. */
    public int columns;

    /** Whether a depth that passes is written. */
    public boolean write;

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

    /** The depth at {@link #originX} in a row. */
    public float inRow(float rowY) {
        return slopeY * (rowY - originY) + atOrigin;
    }

    public float at(float columnX, float inRow) {
        return slopeX * (columnX - originX) + inRow;
    }

    /** Takes the samples that fail out of some rows, one by one, and returns the union of what is left. */
    public long test(DepthFunction rule, long[] rows, int first, int end) {
        long any = 0;
        for (int row = first; row < end; row++) {
            long start = address + (row - first) * pitch;
            float inRow = inRow(y + (row - first));
            long passed = 0;
            for (long rest = rows[row]; rest != 0; rest &= rest - 1) {
                int column = Long.numberOfTrailingZeros(rest);
                passed |=
                        (long) rule.test(start + (long) column * rule.bytes(), at(x + column, inRow), write) << column;
            }
            rows[row] = passed;
            any |= passed;
        }
        return any;
    }
}
