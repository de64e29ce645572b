package org.bromo.pipeline.sampling;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * The texels of a texel buffer, in a shader that uses descriptor buffers. A program can name any range there without
 * creating a view, so the range travels with the image's value, and the view's record gives only the format.
 *
 * @param base the {@code I64} address of the first texel
 * @param bytes an {@code I32} size, which may end inside a texel
 * @param sparse the address of the record of a view over the same buffer, which tells what is resident, or zero
 */
public record TexelRange(Value base, Value bytes, Value sparse) {
    /** The range adds this many scalars to an image's value, at its end. All are {@code I64}. */
    public static final int SCALARS = 3;

    /** Returns the range of a buffer view. */
    public static TexelRange ofView(Builder b, Value view) {
        Memory texels = new View(b, view, Space.CONSTANT).texels();
        return new TexelRange(texels.base(), texels.limit(), view);
    }

    public static TexelRange ofImage(Builder b, Value[] scalars) {
        int first = scalars.length - SCALARS;
        return new TexelRange(scalars[first], b.convert(Type.I32, scalars[first + 1]), scalars[first + 2]);
    }

    public Value[] scalars(Builder b) {
        return new Value[] {base, b.convertUnsigned(Type.I64, bytes), sparse};
    }

    /** Returns the number of whole texels, given the view with their format. */
    Value count(Builder b, View view) {
        return b.umin(view.size(b.i32(0), 0), b.udiv(bytes, texelBytes(b, view)));
    }

    Memory memory(Builder b, View view, Space space) {
        return new Memory(space, base, b.mul(count(b, view), texelBytes(b, view)));
    }

    /** Returns the residency code of one texel. */
    Value residency(Builder b, View view, Value x) {
        View whole = new View(b, sparse, Space.CONSTANT, b.variable(b.i32(0)));
        Value first = b.convert(Type.I32, b.sub(base, whole.texels().base()));
        whole.noteRead(b.add(first, b.mul(x, texelBytes(b, view))), b.ule(count(b, view), x));
        return whole.residency();
    }

    private static Value texelBytes(Builder b, View view) {
        Value one = b.i32(1);
        return b.umax(b.udiv(view.rowPitch(b.i32(0)), b.umax(view.size(b.i32(0), 0), one)), one);
    }
}
