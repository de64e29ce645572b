package org.bromo.pipeline.sanitizer;

import org.bromo.pipeline.ir.Value;

/** A value for a message, and whether it has a sign if it is an integer. */
record MessageValue(Value value, boolean signed) {
    static MessageValue unsigned(Value value) {
        return new MessageValue(value, false);
    }

    static MessageValue signed(Value value) {
        return new MessageValue(value, true);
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
