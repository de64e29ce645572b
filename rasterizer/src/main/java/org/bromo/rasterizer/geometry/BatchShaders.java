package org.bromo.rasterizer.geometry;

/** The shaders that one pass of the front end runs on each {@link VertexBatch}. */
public sealed interface BatchShaders permits PrimitiveSource, Amplifier {
    /** Shades a batch, and leaves what comes out in the batch's chunk. */
    void produce(VertexBatch batch);

    /** Whether the shaders have a form in which each lane has push constants of its own. */
    default boolean hasFormForManyDraws() {
        return false;
    }

    /**
     * Whether the shaders cannot tell two slices of one plan apart, so that the slices may share a batch.
     *
     * @param packed the address from which {@link DrawSlice#constants} counts
     * @param manyDraws whether the batch would use the form for many draws
     */
    boolean sharesBatch(DrawSlice a, DrawSlice b, long packed, boolean manyDraws);
}
