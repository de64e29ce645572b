package org.bromo.pipeline.sampling;

import org.bromo.pipeline.compressed.BlockDecoder;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;

/**
 * Builds the routines that fetch, read or write one texel at integer coordinates. A texel outside the view reads as
 * zero bits.
 */
final class TexelAccess {
    /** No view reaches this offset. */
    private static final int OUTSIDE = Integer.MIN_VALUE;

    private TexelAccess() {}

    static Value[] results(Builder b, ImageOperation operation, View view, ViewState state) {
        Format format = state.format();
        Value[] position = operation.vector(b, Argument.X, 3);
        Value level = operation.getOrZero(b, Argument.LEVEL);
        Value sample = operation.getOrZero(b, Argument.SAMPLE);
        Value offset =
                offset(b, view, position, level, sample, format.bytes(), format.blockWidth(), format.blockHeight());
        if (state.hasMinLevel()) {
            offset = b.select(b.lt(level, view.field(ViewRecord.MIN_LEVEL)), b.i32(OUTSIDE), offset);
        }
        if (view.isExact() && !(operation.writes() && format.isCompressed())) {
            view.touch(format, offset, b.eq(offset, b.i32(OUTSIDE)));
        }
        if (!operation.writes()) {
            Value[] words = BlockDecoder.load(b, format, view.texels(), offset, position[0], position[1]);
            return state.swizzle(b, Texels.decode(b, format, words));
        }
        if (!format.isCompressed()) {
            Texels.store(b, format, view.texels(), offset, operation.vector(b, Argument.RED, 4));
        }
        return new Value[0];
    }

    /** The offset of the block that holds a texel, given its x, y and layer. */
    static Value offset(
            Builder b, View view, Value[] at, Value level, Value sample, int bytes, int blockWidth, int blockHeight) {
        Value inside =
                b.and(below(b, level, view.field(ViewRecord.LEVELS)), below(b, sample, view.field(ViewRecord.SAMPLES)));
        for (int axis = 0; axis < at.length; axis++) {
            inside = b.and(inside, below(b, at[axis], view.size(level, axis)));
        }
        Value offset = b.add(view.start(level), b.mul(view.field(ViewRecord.SAMPLE_PITCH), sample));
        offset = b.add(offset, b.mul(view.layerPitch(level), at[2]));
        offset = b.add(offset, b.mul(view.rowPitch(level), b.udiv(at[1], b.i32(blockHeight))));
        offset = b.add(offset, b.mul(b.udiv(at[0], b.i32(blockWidth)), bytes));
        return b.select(inside, offset, b.i32(OUTSIDE));
    }

    /** Tests an index against a count. Index 0 exists in every view that has any bytes. */
    private static Value below(Builder b, Value index, Value count) {
        return index.is(0) ? b.bool(true) : b.ult(index, count);
    }
}
