package org.bromo.rasterizer.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One draw command. Its counts and its first vertex, index and instance are unsigned. The record is flat so that
 * recording a draw allocates only one object for it.
 *
 * @param buffers the vertex buffers, by binding
 * @param indices null unless the draw is indexed
 * @param first the first vertex, or the first index of an indexed draw
 * @param vertexOffset what is added to each index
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
        int drawIndex) {
    /** Returns a draw of one instance of the first vertices, without indices. */
    public static Draw of(DrawState state, List<VertexBuffer> buffers, int count) {
        return new Draw(
                state,
                buffers,
                /* indices= */ null,
                /* first= */ 0,
                count,
                /* vertexOffset= */ 0,
                /* firstInstance= */ 0,
                /* instanceCount= */ 1,
                /* drawIndex= */ 0);
    }

    /** Returns a draw of task or mesh workgroups. It has no vertices, and keeps its three counts in their fields. */
    public static Draw ofWorkgroups(DrawState state, int x, int y, int z, int drawIndex) {
        return new Draw(
                state,
                List.of(),
                /* indices= */ null,
                /* first= */ y,
                /* count= */ x,
                /* vertexOffset= */ z,
                /* firstInstance= */ 0,
                /* instanceCount= */ 1,
                drawIndex);
    }

    /** Returns how many workgroups a draw {@link #ofWorkgroups} has along an axis. */
    public int workgroups(int axis) {
        return axis == 0 ? count : axis == 1 ? first : vertexOffset;
    }

    public Draw withState(DrawState changed) {
        return new Draw(changed, buffers, indices, first, count, vertexOffset, firstInstance, instanceCount, drawIndex);
    }

    public Draw withIndices(Indices changed) {
        return new Draw(state, buffers, changed, first, count, vertexOffset, firstInstance, instanceCount, drawIndex);
    }

    public Draw withFirst(int changed) {
        return new Draw(state, buffers, indices, changed, count, vertexOffset, firstInstance, instanceCount, drawIndex);
    }

    public Draw withInstances(int changedFirst, int changedCount) {
        return new Draw(state, buffers, indices, first, count, vertexOffset, changedFirst, changedCount, drawIndex);
    }

    public Draw withDrawIndex(int changed) {
        return new Draw(state, buffers, indices, first, count, vertexOffset, firstInstance, instanceCount, changed);
    }
}
