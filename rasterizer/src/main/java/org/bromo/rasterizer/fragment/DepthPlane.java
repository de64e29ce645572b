package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.DepthRow;
import org.bromo.pipeline.records.PrimitiveRecord;

/** A primitive's depth over the framebuffer, computed as {@code FragCoord.z} is, and its facing. */
final class DepthPlane {
    /** Scratch for the worker that owns this. */
    final DepthRow row = new DepthRow();

    float originX;
    float slopeX;
    boolean front;

    private float originY;
    private float atOrigin;
    private float slopeY;

    void load(long record) {
        originX = Native.getFloat(record + 4 * PrimitiveRecord.ORIGIN);
        originY = Native.getFloat(record + 4 * PrimitiveRecord.ORIGIN + 4);
        atOrigin = Native.getFloat(record + 4 * PrimitiveRecord.DEPTH);
        slopeX = Native.getFloat(record + 4 * PrimitiveRecord.DEPTH + 4);
        slopeY = Native.getFloat(record + 4 * PrimitiveRecord.DEPTH + 8);
        front = Native.getInt(record + 4 * PrimitiveRecord.FRONT_FACING) != 0;
    }

    /** Whether its depth is finite at every pixel. */
    boolean isModest() {
        return Math.abs(atOrigin) + Math.abs(slopeX) + Math.abs(slopeY) < 0x1p100f;
    }

    /** The depth at {@link #originX} in a row. */
    float inRow(float y) {
        return slopeY * (y - originY) + atOrigin;
    }

    float at(float x, float inRow) {
        return slopeX * (x - originX) + inRow;
    }
}
