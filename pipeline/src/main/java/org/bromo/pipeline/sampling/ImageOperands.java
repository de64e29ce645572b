package org.bromo.pipeline.sampling;

import java.util.List;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/** The operands of an image instruction, all 32 bits wide. Set those that it has. */
public final class ImageOperands {
    /** As SPIR-V gives them: the layer, or the divisor of a projection, follows the others. Spare ones are ignored. */
    public final List<Value> coordinates;

    public boolean projective;

    /** What depth is compared with. */
    public @Nullable Value reference;

    /** A float for a sample, and an integer for a fetch. A sample with neither this nor gradients reads its quad. */
    public @Nullable Value lod;

    public @Nullable Value bias;
    public @Nullable Value minLod;
    public List<Value> gradientX = List.of();
    public List<Value> gradientY = List.of();

    /** {@code Offset} or {@code ConstOffset}; for a gather also the eight integers of {@code ConstOffsets}. */
    public List<Value> offset = List.of();

    public @Nullable Value sample;

    /** Whether a read must happen each time it runs. */
    public boolean isVolatile;

    /** In a traced shader: not zero in the lanes whose texels are recorded. */
    public @Nullable Value watched;

    public ImageOperands(List<Value> coordinates) {
        this.coordinates = coordinates;
    }
}
