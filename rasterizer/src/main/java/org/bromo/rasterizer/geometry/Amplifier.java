package org.bromo.rasterizer.geometry;

/**
 * Shaders that decide how much work follows: a control shader how many primitives each patch gives, and a task shader how
 * many mesh workgroups each of its own starts. They run in a pass before the {@link PrimitiveSource}, and append a record for
 * each patch or task to their chunk's. A record begins with that number, as an int. An {@link AmplifiedCursor} then cuts the
 * work into slices.
 */
public sealed interface Amplifier extends BatchShaders permits PatchSource, TaskSource {
    /** The size of a record. It is a whole number of longs, since records lie between packed constants. */
    int recordBytes();

    /** Returns the room that a patch with so many control points, or a task, takes in a chunk of this pass. */
    int weight(int assembledCorners);
}
