package org.bromo.pipeline.runtime;

/** The superclass of the generated class that is the fused form of all runs of one shape. */
public abstract class VectorLoop {
    /**
     * @param arguments the registers and the constants of the shape's operands
     * @param vectors bit {@code n} asks for the vector that begins at lane {@code first + 8 * n}
     * @return those of the bits in whose vectors the run's test has a lane
     */
    public abstract long runVectors(RegisterFile registers, int[] arguments, int first, long vectors);
}
