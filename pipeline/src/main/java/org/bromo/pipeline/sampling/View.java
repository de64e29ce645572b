package org.bromo.pipeline.sampling;

import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/** Builds the IR that reads a {@link ViewRecord}. */
final class View {
    private final Builder b;
    private final Memory record;
    private final Memory texels;

    View(Builder b, Value address, Space space) {
        this.b = b;
        this.record = record(b, address, ViewRecord.BYTES);
        this.texels = Range.read(b, space, record, b.i32(ViewRecord.TEXELS));
    }

    /** A record that reads as zeros where its address is zero. */
    static Memory record(Builder b, Value address, int bytes) {
        return new Memory(Space.CONSTANT, address, b.select(b.eq(address, b.i64(0)), b.i32(0), b.i32(bytes)));
    }

    Memory texels() {
        return texels;
    }

    Value field(int offset) {
        return b.load(Type.I32, record, offset);
    }

    /** A level's width, height, or number of layers or slices. */
    Value size(Value level, int axis) {
        return field(level, ViewRecord.WIDTH + 4 * axis);
    }

    /**
     * Computes the {@link #size} of a level that exists along an axis that shrinks. This costs less than a varying
     * load.
     */
    Value shrunk(Value level, int axis) {
        return b.max(b.shr(size(b.i32(0), axis), level), b.i32(1));
    }

    Value start(Value level) {
        return level.is(0) ? level : field(level, ViewRecord.OFFSET);
    }

    Value rowPitch(Value level) {
        return field(level, ViewRecord.ROW_PITCH);
    }

    Value layerPitch(Value level) {
        return field(level, ViewRecord.LAYER_PITCH);
    }

    private Value field(Value level, int offset) {
        return b.load(Type.I32, record, b.add(b.mul(level, ViewRecord.LEVEL_BYTES), offset));
    }
}
