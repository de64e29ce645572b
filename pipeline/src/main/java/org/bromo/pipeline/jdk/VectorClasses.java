package org.bromo.pipeline.jdk;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;
import jdk.internal.vm.vector.VectorSupport;

/** The Vector API's classes for each width. C2 needs them as constants, and they are not public. */
public final class VectorClasses {
    private VectorClasses() {}

    /** The classes of vectors with 4 lanes. */
    public static final class Bits128 {
        public static final VectorSupport.VectorSpecies<Integer> INT_SPECIES = internal(IntVector.SPECIES_128);
        public static final VectorSupport.VectorSpecies<Float> FLOAT_SPECIES = internal(FloatVector.SPECIES_128);
        public static final Class<?> INTS = IntVector.SPECIES_128.vectorType();
        public static final Class<?> FLOATS = FloatVector.SPECIES_128.vectorType();
        public static final Class<?> INT_MASK = IntVector.SPECIES_128.maskType();
        public static final Class<?> FLOAT_MASK = FloatVector.SPECIES_128.maskType();

        private Bits128() {}
    }

    /** The classes of vectors with 8 lanes. */
    public static final class Bits256 {
        public static final VectorSupport.VectorSpecies<Integer> INT_SPECIES = internal(IntVector.SPECIES_256);
        public static final VectorSupport.VectorSpecies<Float> FLOAT_SPECIES = internal(FloatVector.SPECIES_256);
        public static final Class<?> INTS = IntVector.SPECIES_256.vectorType();
        public static final Class<?> FLOATS = FloatVector.SPECIES_256.vectorType();
        public static final Class<?> INT_MASK = IntVector.SPECIES_256.maskType();
        public static final Class<?> FLOAT_MASK = FloatVector.SPECIES_256.maskType();

        private Bits256() {}
    }

    /** The classes of vectors with 16 lanes. */
    public static final class Bits512 {
        public static final VectorSupport.VectorSpecies<Integer> INT_SPECIES = internal(IntVector.SPECIES_512);
        public static final VectorSupport.VectorSpecies<Float> FLOAT_SPECIES = internal(FloatVector.SPECIES_512);
        public static final Class<?> INTS = IntVector.SPECIES_512.vectorType();
        public static final Class<?> FLOATS = FloatVector.SPECIES_512.vectorType();
        public static final Class<?> INT_MASK = IntVector.SPECIES_512.maskType();
        public static final Class<?> FLOAT_MASK = FloatVector.SPECIES_512.maskType();

        private Bits512() {}
    }

    /** The classes of vectors with 4 lanes of 64 bits. */
    public static final class Wide256 {
        public static final VectorSupport.VectorSpecies<Long> LONG_SPECIES = internal(LongVector.SPECIES_256);
        public static final VectorSupport.VectorSpecies<Double> DOUBLE_SPECIES = internal(DoubleVector.SPECIES_256);
        public static final Class<?> LONGS = LongVector.SPECIES_256.vectorType();
        public static final Class<?> DOUBLES = DoubleVector.SPECIES_256.vectorType();
        public static final Class<?> LONG_MASK = LongVector.SPECIES_256.maskType();
        public static final Class<?> DOUBLE_MASK = DoubleVector.SPECIES_256.maskType();

        private Wide256() {}
    }

    /** The classes of vectors with 8 lanes of 64 bits. */
    public static final class Wide512 {
        public static final VectorSupport.VectorSpecies<Long> LONG_SPECIES = internal(LongVector.SPECIES_512);
        public static final VectorSupport.VectorSpecies<Double> DOUBLE_SPECIES = internal(DoubleVector.SPECIES_512);
        public static final Class<?> LONGS = LongVector.SPECIES_512.vectorType();
        public static final Class<?> DOUBLES = DoubleVector.SPECIES_512.vectorType();
        public static final Class<?> LONG_MASK = LongVector.SPECIES_512.maskType();
        public static final Class<?> DOUBLE_MASK = DoubleVector.SPECIES_512.maskType();

        private Wide512() {}
    }

    /** The classes of the CPU's own width, for code that was written before the CPU was known. */
    public static final class OfCpu {
        public static final int LANES = Cpu.VECTOR_LANES;

        private static final VectorShape SHAPE = VectorShape.forBitSize(Integer.SIZE * LANES);
        private static final VectorSpecies<Integer> OF_INTS = VectorSpecies.of(int.class, SHAPE);
        private static final VectorSpecies<Float> OF_FLOATS = VectorSpecies.of(float.class, SHAPE);

        public static final VectorSupport.VectorSpecies<Integer> INT_SPECIES = internal(OF_INTS);
        public static final VectorSupport.VectorSpecies<Float> FLOAT_SPECIES = internal(OF_FLOATS);
        public static final Class<?> INTS = OF_INTS.vectorType();
        public static final Class<?> FLOATS = OF_FLOATS.vectorType();
        public static final Class<?> INT_MASK = OF_INTS.maskType();
        public static final Class<?> FLOAT_MASK = OF_FLOATS.maskType();

        private OfCpu() {}
    }

    @SuppressWarnings("unchecked")
    private static <E> VectorSupport.VectorSpecies<E> internal(VectorSpecies<E> species) {
        return (VectorSupport.VectorSpecies<E>) species;
    }
}
