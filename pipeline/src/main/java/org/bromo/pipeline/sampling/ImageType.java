package org.bromo.pipeline.sampling;

import org.bromo.pipeline.ir.Type;

/**
 * An image as a shader declares it. An input attachment is an arrayed 2D image, read at the fragment's pixel and layer.
 *
 * @param texel the type of a texel's components, {@code F32} or {@code I32}
 */
public record ImageType(Shape shape, boolean arrayed, Type texel) {
    /** SPIR-V's {@code Dim}. A texel buffer is a line. */
    public enum Shape {
        LINE(1, 1),
        PLANE(2, 2),
        VOLUME(3, 3),
        CUBE(2, 3);

        /** The number of axes along which texels are filtered. */
        final int axes;

        /** The number of coordinates of a sample, without the layer. */
        final int coordinates;

        Shape(int axes, int coordinates) {
            this.axes = axes;
            this.coordinates = coordinates;
        }
    }

    /** The number of coordinates of a sample, with the layer. */
    public int coordinates() {
        return shape.coordinates + (arrayed ? 1 : 0);
    }
}
