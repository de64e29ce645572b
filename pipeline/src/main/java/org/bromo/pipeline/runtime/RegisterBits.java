package org.bromo.pipeline.runtime;

/** Reads and writes a lane of a register of any type as bits, for the kernels of rare operations. */
final class RegisterBits {
    private RegisterBits() {}

    static long get(Object register, int lane) {
        if (register instanceof int[] ints) {
            return ints[lane];
        }
        if (register instanceof float[] floats) {
            return Float.floatToRawIntBits(floats[lane]);
        }
        return register instanceof long[] longs ? longs[lane] : Double.doubleToRawLongBits(((double[]) register)[lane]);
    }

    static void set(Object register, int lane, long bits) {
        if (register instanceof int[] ints) {
            ints[lane] = (int) bits;
        } else if (register instanceof float[] floats) {
            floats[lane] = Float.intBitsToFloat((int) bits);
        } else if (register instanceof long[] longs) {
            longs[lane] = bits;
        } else {
            ((double[]) register)[lane] = Double.longBitsToDouble(bits);
        }
    }
}
