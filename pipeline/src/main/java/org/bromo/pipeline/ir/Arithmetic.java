package org.bromo.pipeline.ir;

/**
 * What each arithmetic operation means, on the bits of its operands. Constant folding uses it, and every form of
 * generated code must agree with it.
 */
public final class Arithmetic {
    private static final int HALF_NAN = 0x7e00;

    private Arithmetic() {}

    /**
     * Computes one operation. Operands and results of 32 bits are sign-extended.
     *
     * @param from the type of the first operand
     */
    public static long evaluate(Op op, Type type, Type from, long a, long b, long c) {
        long result =
                switch (op) {
                    case SELECT -> a != 0 ? b : c;
                    case BITCAST, COPY, CANONICAL -> a;
                    case CONVERT -> convert(type, from, a);
                    case UCONVERT -> convertUnsigned(type, from, a);
                    case TO_HALF -> toHalf(Float.intBitsToFloat((int) a));
                    case FROM_HALF -> Float.floatToIntBits(Float.float16ToFloat((short) a));
                    default -> from.isFloat() ? floating(op, from, a, b, c) : integer(op, from.isWide(), a, b);
                };
        return type.isWide() ? result : (int) result;
    }

    public static int toHalf(float value) {
        return Float.isNaN(value) ? HALF_NAN : Float.floatToFloat16(value) & 0xffff;
    }

    private static long integer(Op op, boolean wide, long a, long b) {
        long unsignedA = wide ? a : a & 0xffffffffL;
        long unsignedB = wide ? b : b & 0xffffffffL;
        int count = (int) b & (wide ? 63 : 31);
        int padding = wide ? 0 : 32;
        return switch (op) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case DIV -> b == 0 ? -1 : a / b;
            case REM -> b == 0 ? -1 : a % b;
            case UDIV -> b == 0 ? -1 : Long.divideUnsigned(unsignedA, unsignedB);
            case UREM -> b == 0 ? -1 : Long.remainderUnsigned(unsignedA, unsignedB);
            case NEG -> -a;
            case ABS -> Math.abs(a);
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case UMIN -> Long.compareUnsigned(a, b) < 0 ? a : b;
            case UMAX -> Long.compareUnsigned(a, b) < 0 ? b : a;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case SHL -> a << count;
            case SHR -> unsignedA >>> count;
            case SAR -> a >> count;
            case BIT_COUNT -> Long.bitCount(unsignedA);
            case LEADING_ZEROS -> Long.numberOfLeadingZeros(unsignedA) - padding;
            case REVERSE_BITS -> Long.reverse(a) >> padding;
            case EQ -> truth(a == b);
            case NE -> truth(a != b);
            case LT -> truth(a < b);
            case LE -> truth(a <= b);
            case ULT -> truth(Long.compareUnsigned(a, b) < 0);
            case ULE -> truth(Long.compareUnsigned(a, b) <= 0);
            default -> throw new IllegalArgumentException(op + " takes no integers");
        };
    }

    /** A double holds more than twice a float's digits, so rounding its sum, product, quotient or root is exact. */
    private static long floating(Op op, Type type, long a, long b, long c) {
        double x = real(type, a);
        double y = real(type, b);
        long sign = type.isWide() ? Long.MIN_VALUE : Integer.MIN_VALUE;
        return switch (op) {
            case ADD -> bits(type, x + y);
            case SUB -> bits(type, x - y);
            case MUL -> bits(type, x * y);
            case DIV -> bits(type, x / y);
            case REM -> bits(type, x % y);
            case SQRT -> bits(type, Math.sqrt(x));
            case FMA ->
                bits(
                        type,
                        type.isWide()
                                ? Math.fma(x, y, real(type, c))
                                : fma((float) x, (float) y, (float) real(type, c)));
            case NEG -> a ^ sign;
            case ABS -> a & ~sign;
            case EQ -> truth(x == y);
            case NE -> truth(x != y);
            case LT -> truth(x < y);
            case LE -> truth(x <= y);
            default -> throw new IllegalArgumentException(op + " takes no floats");
        };
    }

    /**
     * Computes {@code Math.fma} for CPUs without the instruction, where the JDK's version is thousands of times slower.
     * The product is exact as a double, and a sum that is rounded to odd rounds correctly a second time.
     */
    public static float fma(float a, float b, float c) {
        double product = (double) a * b;
        double sum = product + c;
        double addend = sum - product;
        double error = (product - (sum - addend)) + (c - addend);
        long bits = Double.doubleToRawLongBits(sum);
        if (Math.abs(error) > 0 && (bits & 1) == 0) {
            bits += (error > 0) == (sum > 0) ? 1 : -1;
        }
        return (float) Double.longBitsToDouble(bits);
    }

    private static long convert(Type to, Type from, long a) {
        if (!from.isFloat()) {
            return to == Type.F32 ? Float.floatToIntBits((float) a) : to == Type.F64 ? bits(to, (double) a) : a;
        }
        double x = real(from, a);
        return to.isFloat() ? bits(to, x) : to.isWide() ? (long) x : (int) x;
    }

    private static long convertUnsigned(Type to, Type from, long a) {
        if (!from.isFloat()) {
            long magnitude = from.isWide() ? a : a & 0xffffffffL;
            if (magnitude >= 0 || !to.isFloat()) {
                return convert(to, Type.I64, magnitude);
            }
            return bits(to, 2 * real(to, convert(to, Type.I64, magnitude >>> 1 | (magnitude & 1))));
        }
        double x = real(from, a);
        if (to.isFloat()) {
            return bits(to, x);
        }
        if (to.isWide() && x >= 0x1p63) {
            return (long) (x - 0x1p63) | Long.MIN_VALUE;
        }
        return Math.clamp((long) x, 0, to.isWide() ? Long.MAX_VALUE : 0xffffffffL);
    }

    /** The number that the bits of a float type stand for. */
    public static double real(Type type, long bits) {
        return type.isWide() ? Double.longBitsToDouble(bits) : Float.intBitsToFloat((int) bits);
    }

    private static long bits(Type type, double value) {
        return type.isWide() ? Double.doubleToLongBits(value) : Float.floatToIntBits((float) value);
    }

    private static long truth(boolean value) {
        return value ? -1 : 0;
    }
}
