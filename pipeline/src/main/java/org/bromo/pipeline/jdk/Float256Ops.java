package org.bromo.pipeline.jdk;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.vector.VectorSupport;

/**
 * Operations on eight floats, for hand-written vector loops. The rules of {@link Int256Ops} apply. No index is checked,
 * and no array may be null.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
public final class Float256Ops {
    private static final int LANES = 8;
    private static final Class FLOATS = VectorClasses.Bits256.FLOATS;
    private static final Class MASK = VectorClasses.Bits256.FLOAT_MASK;
    private static final VectorSupport.VectorSpecies SPECIES = VectorClasses.Bits256.FLOAT_SPECIES;
    private static final Class INTS = VectorClasses.Bits256.INTS;
    private static final VectorSupport.VectorSpecies INT_SPECIES = VectorClasses.Bits256.INT_SPECIES;

    private Float256Ops() {}

    public static FloatVector load(float[] from, int lane) {
        return (FloatVector) VectorSupport.load(
                FLOATS, float.class, LANES, from, offset(lane), false, from, lane, SPECIES, IntrinsicFallback.MOVE);
    }

    public static FloatVector load(long address) {
        return (FloatVector) VectorSupport.load(
                FLOATS, float.class, LANES, null, address, false, null, address, SPECIES, IntrinsicFallback.MOVE);
    }

    public static void store(float[] to, int lane, FloatVector value) {
        VectorSupport.store(
                FLOATS, float.class, LANES, to, offset(lane), false, value, to, lane, IntrinsicFallback.MOVE);
    }

    private static long offset(int lane) {
        return Unsafe.ARRAY_FLOAT_BASE_OFFSET + 4L * lane;
    }

    public static FloatVector broadcast(float value) {
        long bits = Float.floatToRawIntBits(value);
        return (FloatVector) VectorSupport.fromBitsCoerced(
                FLOATS, float.class, LANES, bits, VectorSupport.MODE_BROADCAST, SPECIES, IntrinsicFallback.MOVE);
    }

    public static FloatVector add(FloatVector a, FloatVector b) {
        return VectorSupport.binaryOp(
                VectorSupport.VECTOR_OP_ADD, FLOATS, MASK, float.class, LANES, a, b, null, IntrinsicFallback.ADD);
    }

    public static FloatVector sub(FloatVector a, FloatVector b) {
        return VectorSupport.binaryOp(
                VectorSupport.VECTOR_OP_SUB, FLOATS, MASK, float.class, LANES, a, b, null, IntrinsicFallback.SUB);
    }

    public static IntVector bits(FloatVector a) {
        int op = VectorSupport.VECTOR_OP_REINTERPRET;
        return (IntVector) VectorSupport.convert(
                op, FLOATS, float.class, LANES, INTS, int.class, LANES, a, INT_SPECIES, IntrinsicFallback.BITCAST);
    }

    /** Returns a bit for each lane in which {@code a} is less than {@code b}. */
    public static int less(FloatVector a, FloatVector b) {
        VectorSupport.VectorMask mask = VectorSupport.compare(
                VectorSupport.BT_lt, FLOATS, MASK, float.class, LANES, a, b, null, IntrinsicFallback.LT);
        return (int) VectorSupport.maskReductionCoerced(
                VectorSupport.VECTOR_OP_MASK_TOLONG, MASK, float.class, LANES, mask, IntrinsicFallback.MOVE);
    }

    public static FloatVector mul(FloatVector a, FloatVector b) {
        return VectorSupport.binaryOp(
                VectorSupport.VECTOR_OP_MUL, FLOATS, MASK, float.class, LANES, a, b, null, IntrinsicFallback.MUL);
    }
}
