package org.bromo.rasterizer.geometry;

/** Sees the primitives of a draw before they are clipped. The workers call it at the same time. */
public interface PrimitiveWatch {
    /** Whether each batch must hold only one instance. */
    boolean separatesInstances();

    /** This thread is about to run the shaders of the batch that a slice leads. */
    void enter(DrawSlice slice);

    /** Sees a batch's primitives. The object is valid only during the call. */
    void see(ShadedPrimitives primitives);
}
