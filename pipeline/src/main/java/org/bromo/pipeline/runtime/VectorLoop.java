package org.bromo.pipeline.runtime;

/** The superclass of a generated fused loop, which all fusion groups of one shape share. */
public abstract class VectorLoop {
    /**
     * @param arguments the registers and the constants of the shape's operands
     * @param vectors bit {@code n} asks for the vector that begins at lane {@code first + 8 * n}
     * @return the bits of {@code vectors} for the vectors in which the group's test mask has a lane
     */
    public abstract long runVectors(RegisterFile registers, int[] arguments, int first, long vectors);
}
