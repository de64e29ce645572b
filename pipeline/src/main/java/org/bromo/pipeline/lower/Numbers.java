package org.bromo.pipeline.lower;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;

/**
 * Fits SPIR-V's numbers into the IR's types. A narrow integer is zero-extended, whatever its sign, and a half float is
 * the {@code F32} of the same value.
 */
public final class Numbers {
    private Numbers() {}

    /** Wraps or rounds a result to the width of a type's components. */
    public static Value narrow(Builder b, DataType type, Value value) {
        int width = type.width();
        if (width >= 32) {
            return value;
        }
        return value.type.isFloat() ? b.fromHalf(b.toHalf(value)) : b.and(value, (1 << width) - 1);
    }

    static Value[] narrow(Builder b, DataType type, Value[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = narrow(b, type, values[i]);
        }
        return values;
    }

    /** Extends the sign of an integer of this many bits over its IR type. */
    public static Value signed(Builder b, int width, Value value) {
        return width >= 32 ? value : b.sar(b.shl(value, 32 - width), 32 - width);
    }

    /** Returns the bits of a scalar as memory holds them. */
    public static Value bits(Builder b, DataType type, Value value) {
        if (value.type == Type.BOOL) {
            return b.select(value, b.i32(1), b.i32(0));
        }
        if (value.type == Type.F32 && type.width() == 16) {
            // A half float that is only moved keeps its bits, a NaN's too.
            return value.op == Op.FROM_HALF ? b.and(value.operand(0), 0xffff) : b.toHalf(value);
        }
        return b.bits(value);
    }

    /** Returns the scalar that some bits in memory stand for. Bits above the type's width are ignored. */
    public static Value fromBits(Builder b, DataType type, Value bits) {
        Kind kind = type.component().kind;
        if (kind == Kind.BOOL) {
            return b.ne(bits, b.i32(0));
        }
        if (kind == Kind.FLOAT) {
            return type.width() == 16 ? b.fromHalf(bits) : b.fromBits(bits);
        }
        return narrow(b, type, bits);
    }

    public static Value low(Builder b, Value wide) {
        return b.convert(Type.I32, wide);
    }

    public static Value high(Builder b, Value wide) {
        return b.convert(Type.I32, b.shr(wide, 32));
    }

    public static Value join(Builder b, Value low, Value high) {
        return b.or(b.convertUnsigned(Type.I64, low), b.shl(b.convertUnsigned(Type.I64, high), 32));
    }

    /** Clamps an unsigned index of either width to a largest value, and returns it as an {@code I32}. */
    public static Value atMost(Builder b, Value index, long largest) {
        return b.convert(Type.I32, b.umin(index, b.constant(index.type, largest)));
    }
}
