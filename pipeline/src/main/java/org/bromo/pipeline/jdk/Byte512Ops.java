package org.bromo.pipeline.jdk;

import static org.bromo.pipeline.jdk.IntMaxOps.and;
import static org.bromo.pipeline.jdk.IntMaxOps.load;
import static org.bromo.pipeline.jdk.IntMaxOps.xor;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.internal.vm.vector.VectorSupport;

/** As {@link IntMaxOps}, for the 64 bytes of sixteen ints. */
@SuppressWarnings({"rawtypes", "unchecked"})
public final class Byte512Ops {
    private static final int LANES = 64;
    private static final Class BYTES = ByteVector.SPECIES_512.vectorType();
    private static final Class INTS = VectorClasses.Bits512.INTS;
    private static final VectorSupport.VectorSpecies SPECIES = (VectorSupport.VectorSpecies) ByteVector.SPECIES_512;
    private static final int CAST = VectorSupport.VECTOR_OP_REINTERPRET;

    private Byte512Ops() {}

    /** Each byte takes the one of 128 at an address that its lower seven bits name. */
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

    /** Bit by bit. C2 makes one instruction of it. */
    public static IntVector choose(IntVector mask, IntVector then, IntVector otherwise) {
        return xor(and(xor(then, otherwise), mask), otherwise);
    }

    private static ByteVector of(IntVector ints) {
        return (ByteVector) VectorSupport.convert(
                CAST, INTS, int.class, LANES / 4, BYTES, byte.class, LANES, ints, SPECIES, IntrinsicFallback.BITCAST);
    }
}
