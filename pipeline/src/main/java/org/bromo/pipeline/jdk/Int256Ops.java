package org.bromo.pipeline.jdk;

import jdk.incubator.vector.IntVector;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.vector.VectorSupport;

/**
 * Operations on eight ints, for hand-written vector loops. They call the intrinsics as fused loops do, so that a
 * {@link FallbackCounter} can tell when C2 has compiled the caller.
 *
 * <p>C2 must inline these methods, so a warm-up must reach each call often. C2 boxes a vector that is carried from one
 * iteration to the next, so a loop must carry none.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
public final class Int256Ops {
    public static final int LANES = 8;

    /** The mask that has a bit for each lane. */
    public static final int ALL = 0xff;

    private static final Class INTS = VectorClasses.Bits256.INTS;
    private static final Class MASK = VectorClasses.Bits256.INT_MASK;
    private static final VectorSupport.VectorSpecies SPECIES = VectorClasses.Bits256.INT_SPECIES;

    private Int256Ops() {}

    /** Loads eight lanes of a register. The index is not checked. */
    public static IntVector load(int[] register, int lane) {
        return (IntVector) VectorSupport.load(
                INTS, int.class, LANES, register, offset(lane), false, register, lane, SPECIES, IntrinsicFallback.MOVE);
    }

    /**
     * Loads the bits of eight lanes from a register of ints or floats, in the way of
     * {@link #store(Object, int, IntVector)}.
     */
    public static IntVector loadBits(Object register, int lane) {
        return (IntVector) VectorSupport.load(
                INTS, int.class, LANES, register, offset(lane), true, register, lane, SPECIES, IntrinsicFallback.MOVE);
    }

    /**
     * Stores bits into a register of ints or floats. C2 takes the array as it takes that of a
     * memory segment, whatever its type; a test of the type would double the loop.
     */
    public static void store(Object register, int lane, IntVector vector) {
        VectorSupport.store(
                INTS, int.class, LANES, register, offset(lane), true, vector, register, lane, IntrinsicFallback.MOVE);
    }

    /** Stores into an array of eight ints. Unlike a store into a register, C2 knows that it changes no field. */
    public static void store(int[] array, IntVector vector) {
        VectorSupport.store(INTS, int.class, LANES, array, offset(0), false, vector, array, 0, IntrinsicFallback.MOVE);
    }

    public static void store(long address, IntVector vector) {
        VectorSupport.store(
                INTS, int.class, LANES, null, address, false, vector, null, address, IntrinsicFallback.MOVE);
    }

    /** Stores the lanes that are true in a mask, and does not touch the other words. */
    public static void storeIf(IntVector mask, long address, IntVector vector) {
        VectorSupport.storeMasked(
                INTS,
                MASK,
                int.class,
                LANES,
                null,
                address,
                false,
                vector,
                same(mask, broadcast(-1)),
                null,
                address,
                IntrinsicFallback.MOVE);
    }

    private static long offset(int lane) {
        return Unsafe.ARRAY_INT_BASE_OFFSET + 4L * lane;
    }

    public static IntVector load(long address) {
        return (IntVector) VectorSupport.load(
                INTS, int.class, LANES, null, address, false, null, address, SPECIES, IntrinsicFallback.MOVE);
    }

    /** Takes {@code then} in the lanes that are all ones in a mask, and {@code otherwise} in those that are zero. */
    public static IntVector select(IntVector mask, IntVector then, IntVector otherwise) {
        return VectorSupport.blend(
                INTS, MASK, int.class, LANES, otherwise, then, same(mask, broadcast(-1)), IntrinsicFallback.MOVE);
    }

    public static IntVector permute(IntVector from, IntVector lanes) {
        return VectorSupport.selectFromOp(INTS, MASK, int.class, LANES, lanes, from, null, IntrinsicFallback.SHUFFLE);
    }

    public static IntVector broadcast(int bits) {
        return (IntVector) VectorSupport.fromBitsCoerced(
                INTS, int.class, LANES, bits, VectorSupport.MODE_BROADCAST, SPECIES, IntrinsicFallback.MOVE);
    }

    public static IntVector add(IntVector a, IntVector b) {
        return ints(VectorSupport.VECTOR_OP_ADD, IntrinsicFallback.ADD, a, b);
    }

    public static IntVector min(IntVector a, IntVector b) {
        return ints(VectorSupport.VECTOR_OP_MIN, IntrinsicFallback.MIN, a, b);
    }

    public static IntVector max(IntVector a, IntVector b) {
        return ints(VectorSupport.VECTOR_OP_MAX, IntrinsicFallback.MAX, a, b);
    }

    /** Returns a bit for each lane in which {@code a} is at most {@code b}. */
    public static int atMost(IntVector a, IntVector b) {
        VectorSupport.VectorMask mask = VectorSupport.compare(
                VectorSupport.BT_le, INTS, MASK, int.class, LANES, a, b, null, IntrinsicFallback.LE);
        return (int) VectorSupport.maskReductionCoerced(
                VectorSupport.VECTOR_OP_MASK_TOLONG, MASK, int.class, LANES, mask, IntrinsicFallback.MOVE);
    }

    private static IntVector ints(int op, IntrinsicFallback fallback, IntVector a, IntVector b) {
        return VectorSupport.binaryOp(op, INTS, MASK, int.class, LANES, a, b, null, fallback);
    }

    /** Returns a bit for each lane in which the two vectors are equal. */
    public static int equal(IntVector a, IntVector b) {

        return (int) VectorSupport.maskReductionCoerced(
                VectorSupport.VECTOR_OP_MASK_TOLONG, MASK, int.class, LANES, same(a, b), IntrinsicFallback.MOVE);
    }

    private static VectorSupport.VectorMask same(IntVector a, IntVector b) {
        return VectorSupport.compare(
                VectorSupport.BT_eq, INTS, MASK, int.class, LANES, a, b, null, IntrinsicFallback.EQ);
    }
}
