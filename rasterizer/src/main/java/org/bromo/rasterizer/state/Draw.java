package org.bromo.rasterizer.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One draw. Counts and firsts are unsigned.
 *
 * @param buffers by binding
 * @param first the first vertex, or the first index of an indexed draw
 * @param vertexOffset added to each index
 */
public record Draw(
        DrawState state,
        List<VertexBuffer> buffers,
        @Nullable Indices indices,
        int first,
        int count,
        int vertexOffset,
        int firstInstance,
        int instanceCount,
        int drawIndex) {}
