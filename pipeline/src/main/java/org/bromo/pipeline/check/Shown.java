package org.bromo.pipeline.check;

import org.bromo.pipeline.ir.Value;

/** A value for a message, and whether it has a sign if it is an integer. */
public record Shown(Value value, boolean signed) {
    public static Shown unsigned(Value value) {
        return new Shown(value, false);
    }

    public static Shown signed(Value value) {
        return new Shown(value, true);
    }

    String text(long bits) {
        return switch (value.type) {
            case F32 -> Float.toString(Float.intBitsToFloat((int) bits));
            case F64 -> Double.toString(Double.longBitsToDouble(bits));
            case I32 -> signed ? Long.toString(bits) : Integer.toUnsignedString((int) bits);
            default -> signed ? Long.toString(bits) : Long.toUnsignedString(bits);
        };
    }
}
