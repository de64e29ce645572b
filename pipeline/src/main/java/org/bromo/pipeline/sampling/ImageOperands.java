package org.bromo.pipeline.sampling;

import java.util.List;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/** The operands of an image instruction, all 32 bits wide. The caller sets those that the instruction has. */
public final class ImageOperands {
    /**
     * The coordinates as SPIR-V gives them: the layer, or the divisor of a projection, follows the others. Spare ones
     * are ignored.
     */
    public final List<Value> coordinates;

    public boolean projective;

    /** The reference value of a depth comparison. */
    public @Nullable Value reference;

    /**
     * The level of detail, which is a float for a sample and an integer for a fetch. A sample with neither this nor
     * gradients takes derivatives across its quad.
     */
    public @Nullable Value lod;

    public @Nullable Value bias;
    public @Nullable Value minLod;
    public List<Value> gradientX = List.of();
    public List<Value> gradientY = List.of();

    /** The {@code Offset} or {@code ConstOffset}, or for a gather the eight integers of {@code ConstOffsets}. */
    public List<Value> offset = List.of();

    public @Nullable Value sample;

    /** Whether a read must happen each time it runs. */
    public boolean isVolatile;

    /** Whether a residency code follows the results. It is not zero if a texel that counts has no memory. */
    public boolean reportsResidency;

    /** In a traced shader, the key of each lane whose texels are recorded, and zero in the others. */
    public @Nullable Value traced;

    public ImageOperands(List<Value> coordinates) {
        this.coordinates = coordinates;
    }
}
