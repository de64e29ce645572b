package org.bromo.pipeline.vector;

import static org.bromo.pipeline.vector.Widest.and;
import static org.bromo.pipeline.vector.Widest.load;
import static org.bromo.pipeline.vector.Widest.xor;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.internal.vm.vector.VectorSupport;

/** As {@link Widest}, for the 64 bytes of sixteen ints. */
@SuppressWarnings({"rawtypes", "unchecked"})
final class Bytes {
    private static final int LANES = 64;
    private static final Class BYTES = ByteVector.SPECIES_512.vectorType();
    private static final Class INTS = Shapes.Bits512.INTS;
    private static final VectorSupport.VectorSpecies SPECIES = (VectorSupport.VectorSpecies) ByteVector.SPECIES_512;
    private static final int CAST = VectorSupport.VECTOR_OP_REINTERPRET;

    private Bytes() {}

    /** Each byte takes the one of 128 at an address that its lower seven bits name. */
    static IntVector lookUp(long table, IntVector indices) {
        ByteVector found = VectorSupport.selectFromTwoVectorOp(
                BYTES, byte.class, LANES, of(indices), of(load(table)), of(load(table + LANES)), Fallback.SHUFFLE);
        return (IntVector) VectorSupport.convert(
                CAST,
                BYTES,
                byte.class,
                LANES,
                INTS,
                int.class,
                LANES / 4,
                found,
                Shapes.Bits512.INT_SPECIES,
                Fallback.BITCAST);
    }

    /** Bit by bit. C2 makes one instruction of it. */
    static IntVector choose(IntVector mask, IntVector then, IntVector otherwise) {
        return xor(and(xor(then, otherwise), mask), otherwise);
    }

    private static ByteVector of(IntVector ints) {
        return (ByteVector) VectorSupport.convert(
                CAST, INTS, int.class, LANES / 4, BYTES, byte.class, LANES, ints, SPECIES, Fallback.BITCAST);
    }
}
