package org.bromo.pipeline.jdk;

import static org.bromo.pipeline.jdk.IntMaxOps.and;
import static org.bromo.pipeline.jdk.IntMaxOps.load;
import static org.bromo.pipeline.jdk.IntMaxOps.xor;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.internal.vm.vector.VectorSupport;

/** Operations on the 64 bytes of sixteen ints, for hand-written vector loops. The rules of {@link Int256Ops} apply. */
@SuppressWarnings({"rawtypes", "unchecked"})
public final class Byte512Ops {
    private static final int LANES = 64;
    private static final Class BYTES = ByteVector.SPECIES_512.vectorType();
    private static final Class INTS = VectorClasses.Bits512.INTS;
    private static final VectorSupport.VectorSpecies SPECIES = (VectorSupport.VectorSpecies) ByteVector.SPECIES_512;
    private static final int CAST = VectorSupport.VECTOR_OP_REINTERPRET;

    private Byte512Ops() {}

    /** Replaces each byte by the entry that its lower seven bits select in a table of 128 bytes. */
    public static IntVector lookUp(long table, IntVector indices) {
        ByteVector found = VectorSupport.selectFromTwoVectorOp(
                BYTES,
                byte.class,
                LANES,
                of(indices),
                of(load(table)),
                of(load(table + LANES)),
                IntrinsicFallback.SHUFFLE);
        return (IntVector) VectorSupport.convert(
                CAST,
                BYTES,
                byte.class,
                LANES,
                INTS,
                int.class,
                LANES / 4,
                found,
                VectorClasses.Bits512.INT_SPECIES,
                IntrinsicFallback.BITCAST);
    }

    /**
     * Takes each bit from {@code then} where the mask has it set, and else from {@code otherwise}. C2 makes one
     * instruction of this.
     */
    public static IntVector bitSelect(IntVector mask, IntVector then, IntVector otherwise) {
        return xor(and(xor(then, otherwise), mask), otherwise);
    }

    private static ByteVector of(IntVector ints) {
        return (ByteVector) VectorSupport.convert(
                CAST, INTS, int.class, LANES / 4, BYTES, byte.class, LANES, ints, SPECIES, IntrinsicFallback.BITCAST);
    }
}
