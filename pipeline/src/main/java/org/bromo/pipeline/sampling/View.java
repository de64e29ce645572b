package org.bromo.pipeline.sampling;

import java.util.Objects;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.jspecify.annotations.Nullable;

/** Builds the IR that reads a {@link ViewRecord}. */
final class View {
    private final Builder b;
    private final Memory record;
    private final Memory texels;
    private final @Nullable Variable residency;

    /** In a checked shader's routine, what must hear of each texel. */
    @Nullable
    TexelWatch watch;

    View(Builder b, Value address, Space space) {
        this(b, address, space, null);
    }

    /** The variable, if there is one, collects the residency code of the texels that are read. */
    View(Builder b, Value address, Space space, @Nullable Variable residency) {
        this(
                b,
                address,
                Range.read(b, space, record(b, address, ViewRecord.BYTES), b.i32(ViewRecord.TEXELS)),
                residency);
    }

    /** Takes these texels in place of the record's own. */
    View(Builder b, Value address, Memory texels, @Nullable Variable residency) {
        this.residency = residency;
        this.b = b;
        this.record = record(b, address, ViewRecord.BYTES);
        this.texels = texels;
    }

    /** A record that reads as zeros where its address is zero. */
    static Memory record(Builder b, Value address, int bytes) {
        return new Memory(Space.CONSTANT, address, b.select(b.eq(address, b.i64(0)), b.i32(0), b.i32(bytes)));
    }

    Memory texels() {
        return texels;
    }

    /** Whether a filter must touch no texel that has no weight. */
    boolean isExact() {
        return residency != null || watch != null;
    }

    /** Notes an access to the block at an offset. */
    void touch(Format format, Value offset, Value outside) {
        noteRead(offset, outside);
        if (watch != null) {
            watch.touch(texels, format, offset, outside);
        }
    }

    Value residency() {
        return b.get(Objects.requireNonNull(residency));
    }

    /** Adds a texel to the residency code. One that lies outside the view, or in no sparse resource, is resident. */
    void noteRead(Value offset, Value outside) {
        if (residency == null) {
            return;
        }
        Memory bitmap = Range.read(b, Space.CONSTANT, record, b.i32(ViewRecord.RESIDENCY));
        Value index = b.shr(b.add(field(ViewRecord.RESOURCE_OFFSET), offset), field(ViewRecord.RESIDENCY_SHIFT));
        Value word = b.load(Type.I32, bitmap, b.shl(b.shr(index, 5), 2));
        Value missing = b.eq(b.and(b.shr(word, b.and(index, 31)), 1), b.i32(0));
        Value isSparse = b.ne(field(ViewRecord.RESIDENCY + Range.SIZE), b.i32(0));
        b.set(residency, b.select(b.and(b.and(missing, isSparse), b.not(outside)), b.i32(1), b.get(residency)));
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
