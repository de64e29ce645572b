package org.bromo.pipeline.jdk;

import java.util.Objects;
import jdk.incubator.vector.FloatVector;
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
    private static final Class FLOATS = VectorClasses.Bits256.FLOATS;
    private static final Class MASK = VectorClasses.Bits256.INT_MASK;
    private static final VectorSupport.VectorSpecies SPECIES = VectorClasses.Bits256.INT_SPECIES;

    private Int256Ops() {}

    /** Loads eight lanes of a register. The index is not checked. */
    public static IntVector load(int[] register, int lane) {
        return (IntVector) VectorSupport.load(
                INTS, int.class, LANES, register, offset(lane), false, register, lane, SPECIES, IntrinsicFallback.MOVE);
    }

    /** Loads the bits of eight lanes from a register of ints or floats. An intrinsic must name its array's own type. */
    public static IntVector loadBits(Object register, int lane) {
        if (register instanceof int[] ints) {
            return load(ints, lane);
        }
        float[] floats = (float[]) Objects.requireNonNull(register);
        return asInts(VectorSupport.load(
                FLOATS,
                float.class,
                LANES,
                floats,
                offset(lane),
                false,
                floats,
                lane,
                VectorClasses.Bits256.FLOAT_SPECIES,
                IntrinsicFallback.MOVE));
    }

    public static void store(Object register, int lane, IntVector vector) {
        if (register instanceof int[] ints) {
            VectorSupport.store(
                    INTS, int.class, LANES, ints, offset(lane), false, vector, ints, lane, IntrinsicFallback.MOVE);
        } else if (register instanceof float[] floats) {
            VectorSupport.store(
                    FLOATS,
                    float.class,
                    LANES,
                    floats,
                    offset(lane),
                    false,
                    asFloats(vector),
                    floats,
                    lane,
                    IntrinsicFallback.MOVE);
        }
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

    public static IntVector broadcast(int bits) {
        return (IntVector) VectorSupport.fromBitsCoerced(
                INTS, int.class, LANES, bits, VectorSupport.MODE_BROADCAST, SPECIES, IntrinsicFallback.MOVE);
    }

    public static IntVector add(IntVector a, IntVector b) {
        return ints(VectorSupport.VECTOR_OP_ADD, IntrinsicFallback.ADD, a, b);
    }

    private static IntVector ints(int op, IntrinsicFallback fallback, IntVector a, IntVector b) {
        return VectorSupport.binaryOp(op, INTS, MASK, int.class, LANES, a, b, null, fallback);
    }

    private static FloatVector asFloats(IntVector a) {
        int op = VectorSupport.VECTOR_OP_REINTERPRET;
        return (FloatVector) VectorSupport.convert(
                op,
                INTS,
                int.class,
                LANES,
                FLOATS,
                float.class,
                LANES,
                a,
                VectorClasses.Bits256.FLOAT_SPECIES,
                IntrinsicFallback.BITCAST);
    }

    private static IntVector asInts(VectorSupport.VectorPayload a) {
        int op = VectorSupport.VECTOR_OP_REINTERPRET;
        return (IntVector) VectorSupport.convert(
                op, FLOATS, float.class, LANES, INTS, int.class, LANES, a, SPECIES, IntrinsicFallback.BITCAST);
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
