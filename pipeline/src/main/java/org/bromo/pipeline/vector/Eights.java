package org.bromo.pipeline.vector;

import jdk.incubator.vector.IntVector;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.vector.VectorSupport;

/**
 * Eight ints at a time, for the vector code that is written by hand. It uses the intrinsics as fused loops do, so that
 * the promoter can tell when C2 has compiled it. Each method is short enough that C2 always inlines it.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
public final class Eights {
    public static final int LANES = 8;

    /** A bit for each lane. */
    static final int ALL = 0xff;

    static final int[] WORD_OFFSETS = {0, 4, 8, 12, 16, 20, 24, 28};

    private static final Class INTS = Shapes.Bits256.INTS;
    private static final Class MASK = Shapes.Bits256.INT_MASK;
    private static final VectorSupport.VectorSpecies SPECIES = Shapes.Bits256.INT_SPECIES;

    private Eights() {}

    /** From a register of ints or floats, which C2 must know not to be null. No index is checked. */
    public static IntVector load(Object register, int lane) {
        return (IntVector) VectorSupport.load(
                INTS, int.class, LANES, register, offset(lane), true, register, lane, SPECIES, Fallback.MOVE);
    }

    public static IntVector load(long address) {
        return (IntVector)
                VectorSupport.load(INTS, int.class, LANES, null, address, false, null, address, SPECIES, Fallback.MOVE);
    }

    public static void store(Object register, int lane, IntVector vector) {
        VectorSupport.store(
                INTS, int.class, LANES, register, offset(lane), true, vector, register, lane, Fallback.MOVE);
    }

    public static void store(long address, IntVector vector) {
        VectorSupport.store(INTS, int.class, LANES, null, address, false, vector, null, address, Fallback.MOVE);
    }

    private static long offset(int lane) {
        return Unsafe.ARRAY_INT_BASE_OFFSET + 4L * lane;
    }

    public static IntVector broadcast(int bits) {
        return (IntVector) VectorSupport.fromBitsCoerced(
                INTS, int.class, LANES, bits, VectorSupport.MODE_BROADCAST, SPECIES, Fallback.MOVE);
    }

    public static IntVector add(IntVector a, IntVector b) {
        return VectorSupport.binaryOp(
                VectorSupport.VECTOR_OP_ADD, INTS, MASK, int.class, LANES, a, b, null, Fallback.ADD);
    }

    /** A bit for each lane in which the two are equal. */
    public static int equal(IntVector a, IntVector b) {
        return bits(VectorSupport.compare(VectorSupport.BT_eq, INTS, MASK, int.class, LANES, a, b, null, Fallback.EQ));
    }

    private static int bits(VectorSupport.VectorMask mask) {
        return (int) VectorSupport.maskReductionCoerced(
                VectorSupport.VECTOR_OP_MASK_TOLONG, MASK, int.class, LANES, mask, Fallback.MOVE);
    }
}
