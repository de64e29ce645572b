package org.bromo.pipeline.trace;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A primitive as it reaches the rasterizer.
 *
 * @param primitive its {@code PrimitiveId}
 * @param inputs the vertices that the input assembly gave it, or gave the patch or the primitive that it was made from
 * @param generated whether a stage after the vertex shader made it, so that its corners are not its inputs
 */
public record PrimitiveTrace(int instance, int primitive, List<Corner> corners, List<Vertex> inputs, boolean generated)
        implements Serializable {
    /**
     * A corner of the primitive.
     *
     * @param position its position in clip space
     * @param window its x and y in pixels and its depth, or empty if it has none
     */
    public record Corner(List<Object> position, List<Object> window) implements Serializable {}

    /**
     * A vertex of the input assembly.
     *
     * @param index its {@code VertexIndex}
     * @param shaded its invocation of the vertex shader, if that was traced
     */
    public record Vertex(int index, @Nullable InvocationTrace shaded) implements Serializable {}
}
