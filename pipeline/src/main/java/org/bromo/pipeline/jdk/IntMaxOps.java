package org.bromo.pipeline.jdk;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.vector.VectorSupport;

/**
 * Operations on the processor's widest vectors, for hand-written vector loops. The rules of {@link Int256Ops} apply. No
 * index is checked, and no array may be null.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
public final class IntMaxOps {
    /** The lanes of a vector. It is eight even on a narrower processor, where only tests use this class. */
    public static final int LANES = Math.max(Cpu.VECTOR_LANES, 8);

    private static final boolean WIDE = LANES == 16;
    private static final Class INTS = WIDE ? VectorClasses.Bits512.INTS : VectorClasses.Bits256.INTS;
    private static final Class FLOATS = WIDE ? VectorClasses.Bits512.FLOATS : VectorClasses.Bits256.FLOATS;
    private static final Class INT_MASK = WIDE ? VectorClasses.Bits512.INT_MASK : VectorClasses.Bits256.INT_MASK;
    private static final Class FLOAT_MASK = WIDE ? VectorClasses.Bits512.FLOAT_MASK : VectorClasses.Bits256.FLOAT_MASK;
    private static final VectorSupport.VectorSpecies INT_SPECIES =
            WIDE ? VectorClasses.Bits512.INT_SPECIES : VectorClasses.Bits256.INT_SPECIES;
    private static final VectorSupport.VectorSpecies FLOAT_SPECIES =
            WIDE ? VectorClasses.Bits512.FLOAT_SPECIES : VectorClasses.Bits256.FLOAT_SPECIES;

    @SuppressWarnings("FieldCanBeFinal")
    private static int opaqueZero = 0;

    private IntMaxOps() {}

    /** Hides a constant from C2. C2 makes one copy of a loop whose stride it does not know, and six of any other. */
    public static int opaque(int stride) {
        return stride | opaqueZero;
    }

    private static long offset(int lane) {
        return Unsafe.ARRAY_INT_BASE_OFFSET + 4L * lane;
    }

    public static IntVector load(int[] from, int lane) {
        return (IntVector) VectorSupport.load(
                INTS, int.class, LANES, from, offset(lane), false, from, lane, INT_SPECIES, IntrinsicFallback.MOVE);
    }

    public static FloatVector load(float[] from, int lane) {
        return (FloatVector) VectorSupport.load(
                FLOATS,
                float.class,
                LANES,
                from,
                offset(lane),
                false,
                from,
                lane,
                FLOAT_SPECIES,
                IntrinsicFallback.MOVE);
    }

    public static IntVector load(long from) {
        return (IntVector) VectorSupport.load(
                INTS, int.class, LANES, null, from, false, null, from, INT_SPECIES, IntrinsicFallback.MOVE);
    }

    public static void store(int[] to, int lane, IntVector value) {
        VectorSupport.store(INTS, int.class, LANES, to, offset(lane), false, value, to, lane, IntrinsicFallback.MOVE);
    }

    public static void store(float[] to, int lane, FloatVector value) {
        VectorSupport.store(
                FLOATS, float.class, LANES, to, offset(lane), false, value, to, lane, IntrinsicFallback.MOVE);
    }

    /** Loads the bits of a register of ints or floats. */
    public static IntVector loadBits(Object register, int lane) {
        return (IntVector) VectorSupport.load(
                INTS,
                int.class,
                LANES,
                register,
                offset(lane),
                true,
                register,
                lane,
                INT_SPECIES,
                IntrinsicFallback.MOVE);
    }

    /** Stores bits into a register of ints or floats, as {@link Int256Ops#store(Object, int, IntVector)} does. */
    public static void storeBits(Object register, int lane, IntVector value) {
        VectorSupport.store(
                INTS, int.class, LANES, register, offset(lane), true, value, register, lane, IntrinsicFallback.MOVE);
    }

    public static void store(long to, IntVector value) {
        VectorSupport.store(INTS, int.class, LANES, null, to, false, value, null, to, IntrinsicFallback.MOVE);
    }

    /** Copies four words, in one narrow vector. */
    public static void copyFour(long from, long to) {
        Class four = VectorClasses.Bits128.INTS;
        VectorSupport.VectorSpecies species = VectorClasses.Bits128.INT_SPECIES;
        IntVector words = (IntVector)
                VectorSupport.load(four, int.class, 4, null, from, false, null, from, species, IntrinsicFallback.MOVE);
        VectorSupport.store(four, int.class, 4, null, to, false, words, null, to, IntrinsicFallback.MOVE);
    }

    /** Copies four neighbouring records of four words, each to its own address. */
    public static void copyFours(long from, long first, long second, long third, long fourth) {
        copyFour(from, first);
        copyFour(from + 16, second);
        copyFour(from + 32, third);
        copyFour(from + 48, fourth);
    }

    /** Copies 1 or 2 bytes, 4 to 8, or 16 to 32. */
    public static void copyBytes(long from, long to, int bytes) {
        if (bytes >= 16) {
            copyFour(from, to);
            copyFour(from + bytes - 16, to + bytes - 16);
        } else if (bytes >= 4) {
            Native.putInt(to, Native.getInt(from));
            Native.putInt(to + bytes - 4, Native.getInt(from + bytes - 4));
        } else {
            Native.putByte(to, Native.getByte(from));
            Native.putByte(to + bytes - 1, Native.getByte(from + bytes - 1));
        }
    }

    public static IntVector ints(int value) {
        return (IntVector) VectorSupport.fromBitsCoerced(
                INTS, int.class, LANES, value, VectorSupport.MODE_BROADCAST, INT_SPECIES, IntrinsicFallback.MOVE);
    }

    public static FloatVector floats(float value) {
        long bits = Float.floatToRawIntBits(value);
        return (FloatVector) VectorSupport.fromBitsCoerced(
                FLOATS, float.class, LANES, bits, VectorSupport.MODE_BROADCAST, FLOAT_SPECIES, IntrinsicFallback.MOVE);
    }

    /** Broadcasts the float at an address to all lanes. */
    public static FloatVector at(long address) {
        return floats(Native.getFloat(address));
    }

    /**
     * Returns a broadcast unchanged, in a form that C2 hoists out of a loop. C2 would repeat a bare broadcast in each
     * iteration.
     */
    public static FloatVector hoisted(FloatVector broadcast) {
        return add(broadcast, floats(-0f));
    }

    public static IntVector add(IntVector a, IntVector b) {
        return binary(VectorSupport.VECTOR_OP_ADD, IntrinsicFallback.ADD, a, b);
    }

    public static IntVector sub(IntVector a, IntVector b) {
        return binary(VectorSupport.VECTOR_OP_SUB, IntrinsicFallback.SUB, a, b);
    }

    public static IntVector and(IntVector a, IntVector b) {
        return binary(VectorSupport.VECTOR_OP_AND, IntrinsicFallback.AND, a, b);
    }

    public static IntVector or(IntVector a, IntVector b) {
        return binary(VectorSupport.VECTOR_OP_OR, IntrinsicFallback.OR, a, b);
    }

    public static IntVector xor(IntVector a, IntVector b) {
        return binary(VectorSupport.VECTOR_OP_XOR, IntrinsicFallback.XOR, a, b);
    }

    public static FloatVector add(FloatVector a, FloatVector b) {
        return binary(VectorSupport.VECTOR_OP_ADD, IntrinsicFallback.ADD, a, b);
    }

    public static FloatVector sub(FloatVector a, FloatVector b) {
        return binary(VectorSupport.VECTOR_OP_SUB, IntrinsicFallback.SUB, a, b);
    }

    public static FloatVector mul(FloatVector a, FloatVector b) {
        return binary(VectorSupport.VECTOR_OP_MUL, IntrinsicFallback.MUL, a, b);
    }

    public static FloatVector div(FloatVector a, FloatVector b) {
        return binary(VectorSupport.VECTOR_OP_DIV, IntrinsicFallback.DIV, a, b);
    }

    private static IntVector binary(int op, IntrinsicFallback fallback, IntVector a, IntVector b) {
        return VectorSupport.binaryOp(op, INTS, INT_MASK, int.class, LANES, a, b, null, fallback);
    }

    private static FloatVector binary(int op, IntrinsicFallback fallback, FloatVector a, FloatVector b) {
        return VectorSupport.binaryOp(op, FLOATS, FLOAT_MASK, float.class, LANES, a, b, null, fallback);
    }

    public static FloatVector fma(FloatVector a, FloatVector b, FloatVector c) {
        return VectorSupport.ternaryOp(
                VectorSupport.VECTOR_OP_FMA,
                FLOATS,
                FLOAT_MASK,
                float.class,
                LANES,
                a,
                b,
                c,
                null,
                IntrinsicFallback.FMA);
    }

    public static IntVector shl(IntVector a, int count) {
        return VectorSupport.broadcastInt(
                VectorSupport.VECTOR_OP_LSHIFT,
                INTS,
                INT_MASK,
                int.class,
                LANES,
                a,
                count,
                null,
                IntrinsicFallback.SHL);
    }

    public static IntVector shr(IntVector a, int count) {
        return VectorSupport.broadcastInt(
                VectorSupport.VECTOR_OP_URSHIFT,
                INTS,
                INT_MASK,
                int.class,
                LANES,
                a,
                count,
                null,
                IntrinsicFallback.SHR);
    }

    /** Shifts each lane by its own count, which must be below 32. */
    public static IntVector shr(IntVector a, IntVector counts) {
        return binary(VectorSupport.VECTOR_OP_URSHIFT, IntrinsicFallback.SHR, a, counts);
    }

    /** Gives each lane the lane that {@code lanes} names, counting through the first vector and then the second. */
    public static IntVector permuteTwo(IntVector first, IntVector second, IntVector lanes) {
        return VectorSupport.selectFromTwoVectorOp(
                INTS, int.class, LANES, lanes, first, second, IntrinsicFallback.SHUFFLE);
    }

    /**
     * Returns how many words each offset lies after the offset in the lane that {@code lanes} names. A distance that is
     * negative or not a whole number of words gives a huge unsigned number.
     */
    public static IntVector wordsAfter(IntVector offsets, IntVector lanes) {
        IntVector bytes = sub(offsets, permute(offsets, lanes));
        return xor(shr(bytes, 2), shl(bytes, 30));
    }

    public static IntVector permute(IntVector from, IntVector lanes) {
        return VectorSupport.selectFromOp(
                INTS, INT_MASK, int.class, LANES, lanes, from, null, IntrinsicFallback.SHUFFLE);
    }

    public static FloatVector convert(IntVector a) {
        return toFloats(VectorSupport.VECTOR_OP_CAST, IntrinsicFallback.CONVERT, a);
    }

    public static FloatVector fromBits(IntVector a) {
        return toFloats(VectorSupport.VECTOR_OP_REINTERPRET, IntrinsicFallback.BITCAST, a);
    }

    private static FloatVector toFloats(int op, IntrinsicFallback fallback, IntVector a) {
        return (FloatVector) VectorSupport.convert(
                op, INTS, int.class, LANES, FLOATS, float.class, LANES, a, FLOAT_SPECIES, fallback);
    }

    public static IntVector bits(FloatVector a) {
        int op = VectorSupport.VECTOR_OP_REINTERPRET;
        return (IntVector) VectorSupport.convert(
                op, FLOATS, float.class, LANES, INTS, int.class, LANES, a, INT_SPECIES, IntrinsicFallback.BITCAST);
    }

    public static FloatVector ifLess(FloatVector a, FloatVector b, FloatVector then, FloatVector otherwise) {
        return VectorSupport.blend(
                FLOATS, FLOAT_MASK, float.class, LANES, otherwise, then, lessMask(a, b), IntrinsicFallback.MOVE);
    }

    /**
     * Takes {@code then} in the lanes where {@code a} has all of {@code bits} set, and {@code otherwise} in the rest.
     */
    public static IntVector ifHas(IntVector a, IntVector bits, IntVector then, IntVector otherwise) {
        return VectorSupport.blend(
                INTS, INT_MASK, int.class, LANES, otherwise, then, has(a, bits), IntrinsicFallback.MOVE);
    }

    /**
     * Returns {@code value} in each lane whose {@code bits} are all set in {@code number}, and zero in the other lanes.
     */
    public static IntVector spread(int number, IntVector bits, int value) {
        return ifHas(ints(number), bits, ints(value), ints(0));
    }

    /**
     * Loads the lanes where {@code a} has all of {@code bits} set. The others get zero, and their words are not
     * touched.
     */
    public static IntVector loadIfHas(IntVector a, IntVector bits, long from) {
        return (IntVector) VectorSupport.loadMasked(
                INTS,
                INT_MASK,
                int.class,
                LANES,
                null,
                from,
                false,
                has(a, bits),
                0,
                null,
                from,
                INT_SPECIES,
                IntrinsicFallback.MOVE);
    }

    public static void storeIfHas(IntVector a, IntVector bits, long to, IntVector value) {
        VectorSupport.storeMasked(
                INTS,
                INT_MASK,
                int.class,
                LANES,
                null,
                to,
                false,
                value,
                has(a, bits),
                null,
                to,
                IntrinsicFallback.MOVE);
    }

    /**
     * Does what {@link #storeIfHas} does. AMD's masked stores of 256 bits are several times slower than a blend.
     *
     * @param ownsAll whether the other words may be read and written back
     */
    public static void storeIfHas(IntVector a, IntVector bits, long to, IntVector value, boolean ownsAll) {
        if (ownsAll && !WIDE) {
            store(to, ifHas(a, bits, value, load(to)));
        } else {
            storeIfHas(a, bits, to, value);
        }
    }

    private static VectorSupport.VectorMask has(IntVector a, IntVector bits) {
        return VectorSupport.compare(
                VectorSupport.BT_eq, INTS, INT_MASK, int.class, LANES, and(a, bits), bits, null, IntrinsicFallback.EQ);
    }

    /** Returns a bit for each lane in which {@code a} is at least {@code b}, as unsigned numbers. */
    public static int notBelow(IntVector a, IntVector b) {
        return (int) VectorSupport.maskReductionCoerced(
                VectorSupport.VECTOR_OP_MASK_TOLONG,
                INT_MASK,
                int.class,
                LANES,
                notBelowMask(a, b),
                IntrinsicFallback.MOVE);
    }

    /** Returns all ones in each lane in which {@code a} is less than {@code b}, as unsigned numbers. */
    public static IntVector below(IntVector a, IntVector b) {
        return VectorSupport.blend(
                INTS, INT_MASK, int.class, LANES, ints(-1), ints(0), notBelowMask(a, b), IntrinsicFallback.MOVE);
    }

    private static VectorSupport.VectorMask notBelowMask(IntVector a, IntVector b) {
        return VectorSupport.compare(
                VectorSupport.BT_ule, INTS, INT_MASK, int.class, LANES, b, a, null, IntrinsicFallback.ULE);
    }

    /** Returns a bit for each lane in which {@code a} is less than {@code b}. */
    public static int less(FloatVector a, FloatVector b) {
        return (int) VectorSupport.maskReductionCoerced(
                VectorSupport.VECTOR_OP_MASK_TOLONG,
                FLOAT_MASK,
                int.class,
                LANES,
                lessMask(a, b),
                IntrinsicFallback.MOVE);
    }

    private static VectorSupport.VectorMask lessMask(FloatVector a, FloatVector b) {
        return VectorSupport.compare(
                VectorSupport.BT_lt, FLOATS, FLOAT_MASK, float.class, LANES, a, b, null, IntrinsicFallback.LT);
    }
}
