package org.bromo.tools.amber;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * One number within an element of a buffer. It is handled as a <i>value</i>: an integer extended to 64 bits, or the
 * bits of a double.
 *
 * @param channel R, G, B, A, D, S or X in an image format
 */
public record Field(char channel, int bitOffset, int bits, Kind kind) {
    /** How the bits are interpreted, as the names of Vulkan's formats spell it. */
    public enum Kind {
        UINT,
        SINT,
        UNORM,
        SNORM,
        USCALED,
        SSCALED,
        SRGB,
        UFLOAT,
        SFLOAT
    }

    private static final int HALF_BITS = 16;

    public boolean isFloat() {
        return kind == Kind.SFLOAT || kind == Kind.UFLOAT;
    }

    public boolean isSigned() {
        return kind == Kind.SINT || kind == Kind.SNORM || kind == Kind.SSCALED;
    }

    Field moved(int bytes) {
        return new Field(channel, bitOffset + 8 * bytes, bits, kind);
    }

    /**
     * Takes a literal. An integer may be written signed or unsigned, whichever the field is. A normalised channel
     * keeps the low bits of a larger one: Amber's own runner does, and published scripts rely on it.
     */
    long parse(Tokens tokens) {
        if (isFloat()) {
            return Double.doubleToLongBits(tokens.real("a value"));
        }
        BigInteger range = BigInteger.ONE.shiftLeft(kind == Kind.UINT || kind == Kind.SINT ? bits : Integer.SIZE);
        return extend(tokens.integer("a value", range.shiftRight(1).negate(), range.subtract(BigInteger.ONE)));
    }

    private long extend(long raw) {
        int spare = Long.SIZE - bits;
        return isSigned() ? raw << spare >> spare : raw << spare >>> spare;
    }

    public long read(ByteBuffer bytes, int element) {
        return fromBits(readBits(bytes, element));
    }

    /** Returns the bits as they are stored. {@link #read} keeps neither the payload nor the sign of a narrow NaN. */
    public long readBits(ByteBuffer bytes, int element) {
        long raw = 0;
        for (int i = (bitOffset + bits - 1) / 8; i >= bitOffset / 8; i--) {
            raw = raw << 8 | Byte.toUnsignedLong(bytes.get(element + i));
        }
        return raw >>> (bitOffset % 8) & -1L >>> (Long.SIZE - bits);
    }

    /** Writes a field of whole bytes. */
    void write(ByteBuffer bytes, int element, long value) {
        long raw = toBits(value);
        for (int i = 0; i < bits / 8; i++) {
            bytes.put(element + bitOffset / 8 + i, (byte) (raw >>> (8 * i)));
        }
    }

    /** Returns the value as it would be after a write to this field and a read. */
    public long round(long value) {
        return fromBits(toBits(value));
    }

    long toBits(long value) {
        if (!isFloat() || bits == Long.SIZE) {
            return value;
        }
        float single = (float) Double.longBitsToDouble(value);
        return bits == Integer.SIZE ? Float.floatToIntBits(single) : towardZero(single);
    }

    /** Amber's own runner truncates to half floats, and scripts' expected results follow from that. */
    private static int towardZero(float value) {
        short nearest = Float.floatToFloat16(value);
        return Math.abs(Float.float16ToFloat(nearest)) > Math.abs(value) ? nearest - 1 : nearest;
    }

    long fromBits(long raw) {
        if (!isFloat() || bits == Long.SIZE) {
            return extend(raw);
        }
        if (bits == Integer.SIZE) {
            return Double.doubleToLongBits(Float.intBitsToFloat((int) raw));
        }
        // An unsigned 10 or 11-bit float is a half without its sign and its low bits.
        long half = bits == HALF_BITS ? raw : extend(raw) << (HALF_BITS - 1 - bits);
        return Double.doubleToLongBits(Float.float16ToFloat((short) half));
    }

    public double toDouble(long value) {
        if (isFloat()) {
            return Double.longBitsToDouble(value);
        }
        return isSigned() || value >= 0 ? (double) value : (double) value + 0x1p64;
    }

    /** Returns the value with a normalised field's scale applied. An sRGB value stays encoded. */
    public double normalized(long value) {
        return switch (kind) {
            case UNORM, SRGB -> toDouble(value) / (Math.scalb(1.0, bits) - 1);
            case SNORM -> Math.max(-1, toDouble(value) / (Math.scalb(1.0, bits - 1) - 1));
            default -> toDouble(value);
        };
    }

    /** Returns the number that a shader would read, with sRGB decoded. */
    public double shaded(long value) {
        double number = normalized(value);
        if (kind != Kind.SRGB || channel == 'A') {
            return number;
        }
        return number <= 0.04045 ? number / 12.92 : Math.pow((number + 0.055) / 1.055, 2.4);
    }

    /** Formats stored bits as {@link #text} formats a value, but tells one NaN from another. */
    public String textOfBits(long raw) {
        long value = fromBits(raw);
        return text(value) + (Double.isNaN(toDouble(value)) ? " (0x" + Long.toHexString(raw) + ")" : "");
    }

    public String text(long value) {
        if (isFloat()) {
            double number = toDouble(value);
            return bits == Long.SIZE ? Double.toString(number) : Float.toString((float) number);
        }
        return isSigned() ? Long.toString(value) : Long.toUnsignedString(value);
    }
}
