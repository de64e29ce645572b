package org.bromo.pipeline.runtime;

import org.bromo.pipeline.ir.Arithmetic;

/**
 * The scalar operations that no single JVM instruction does. Generated code finds each method by its
 * operation's name, in lower case and without underscores, so no Java code calls them.
 */
public final class ScalarOps {
    private ScalarOps() {}

    public static int eq(int a, int b) {
        return ~ne(a, b);
    }

    // The integer forms have no branch, so that C2 vectorises their kernels.
    public static int ne(int a, int b) {
        return ((a - b) | (b - a)) >> 31;
    }

    public static int lt(int a, int b) {
        return ((a - b) ^ ((a ^ b) & ((a - b) ^ a))) >> 31;
    }

    public static int le(int a, int b) {
        return ~lt(b, a);
    }

    public static int ult(int a, int b) {
        return ((~a & b) | ((~a | b) & (a - b))) >> 31;
    }

    public static int ule(int a, int b) {
        return ~ult(b, a);
    }

    public static int umin(int a, int b) {
        return Math.min(a ^ Integer.MIN_VALUE, b ^ Integer.MIN_VALUE) ^ Integer.MIN_VALUE;
    }

    public static int umax(int a, int b) {
        return ~umin(~a, ~b);
    }

    public static int div(int a, int b) {
        return b == 0 ? -1 : a / b;
    }

    public static int rem(int a, int b) {
        return b == 0 ? -1 : a % b;
    }

    public static long rem(long a, long b) {
        return b == 0 ? -1 : a % b;
    }

    public static float rem(float a, float b) {
        return a % b;
    }

    /** The JVM's remainder is a slow call, and reducing a large angle takes seven remainders by 1. */
    public static double rem(double a, double b) {
        return b == 1 && Math.abs(a) < 0x1p62 ? Math.copySign(a - (double) (long) a, a) : a % b;
    }

    public static int udiv(int a, int b) {
        return b == 0 ? -1 : Integer.divideUnsigned(a, b);
    }

    public static int urem(int a, int b) {
        return b == 0 ? -1 : Integer.remainderUnsigned(a, b);
    }

    public static long div(long a, long b) {
        return b == 0 ? -1 : a / b;
    }

    public static long udiv(long a, long b) {
        return b == 0 ? -1 : Long.divideUnsigned(a, b);
    }

    public static long urem(long a, long b) {
        return b == 0 ? -1 : Long.remainderUnsigned(a, b);
    }

    public static long umin(long a, long b) {
        return Long.compareUnsigned(a, b) < 0 ? a : b;
    }

    public static long umax(long a, long b) {
        return Long.compareUnsigned(a, b) < 0 ? b : a;
    }

    public static int ult(long a, long b) {
        return Long.compareUnsigned(a, b) < 0 ? -1 : 0;
    }

    public static int ule(long a, long b) {
        return ~ult(b, a);
    }

    // C2 vectorises a choice between floats, but not one between ints.
    public static int eq(float a, float b) {
        return (int) (a == b ? -1f : 0f);
    }

    public static int ne(float a, float b) {
        return (int) (a != b ? -1f : 0f);
    }

    public static int lt(float a, float b) {
        return (int) (a < b ? -1f : 0f);
    }

    public static int le(float a, float b) {
        return (int) (a <= b ? -1f : 0f);
    }

    public static int eq(long a, long b) {
        return a == b ? -1 : 0;
    }

    public static int ne(long a, long b) {
        return a != b ? -1 : 0;
    }

    public static int lt(long a, long b) {
        return a < b ? -1 : 0;
    }

    public static int le(long a, long b) {
        return a <= b ? -1 : 0;
    }

    public static int eq(double a, double b) {
        return a == b ? -1 : 0;
    }

    public static int ne(double a, double b) {
        return a != b ? -1 : 0;
    }

    public static int lt(double a, double b) {
        return a < b ? -1 : 0;
    }

    public static int le(double a, double b) {
        return a <= b ? -1 : 0;
    }

    public static int bitcount(int a) {
        return Integer.bitCount(a);
    }

    public static int leadingzeros(int a) {
        return Integer.numberOfLeadingZeros(a);
    }

    public static int reversebits(int a) {
        return Integer.reverse(a);
    }

    public static long bitcount(long a) {
        return Long.bitCount(a);
    }

    public static long leadingzeros(long a) {
        return Long.numberOfLeadingZeros(a);
    }

    public static long reversebits(long a) {
        return Long.reverse(a);
    }

    public static int uconvertI32(double a) {
        return (int) Math.clamp((long) a, 0, 0xffffffffL);
    }

    public static long uconvertI64(int a) {
        return Integer.toUnsignedLong(a);
    }

    public static long uconvertI64(float a) {
        return uconvertI64((double) a);
    }

    public static long uconvertI64(double a) {
        return a >= 0x1p63 ? (long) (a - 0x1p63) | Long.MIN_VALUE : Math.max((long) a, 0);
    }

    /** A number that is too large for a signed conversion is halved, and its lowest bit still counts for rounding. */
    public static float uconvertF32(long a) {
        return a >= 0 ? (float) a : 2 * (float) (a >>> 1 | (a & 1));
    }

    public static double uconvertF64(int a) {
        return (double) Integer.toUnsignedLong(a);
    }

    public static double uconvertF64(long a) {
        return a >= 0 ? (double) a : 2 * (double) (a >>> 1 | (a & 1));
    }

    public static int tohalf(float a) {
        return Arithmetic.toHalf(a);
    }

    public static float fromhalf(int a) {
        return Float.intBitsToFloat(Float.floatToIntBits(Float.float16ToFloat((short) a)));
    }

    public static float sqrt(float a) {
        return (float) Math.sqrt(a);
    }

    public static double sqrt(double a) {
        return Math.sqrt(a);
    }

    public static int select(int mask, int a, int b) {
        return (a & mask) | (b & ~mask);
    }

    public static float select(int mask, float a, float b) {
        return mask != 0 ? a : b;
    }

    public static long select(int mask, long a, long b) {
        return mask != 0 ? a : b;
    }

    public static double select(int mask, double a, double b) {
        return mask != 0 ? a : b;
    }
}
