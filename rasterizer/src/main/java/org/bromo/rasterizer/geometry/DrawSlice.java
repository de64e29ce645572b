package org.bromo.rasterizer.geometry;

import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.Streams;
import org.jspecify.annotations.Nullable;

/**
 * The part of a draw that goes into one chunk: a range of primitives, of a range of instances, for one view. A mesh
 * draw's slices count workgroups. Once an {@link Amplifier} has run, slices count the work of its records instead, from
 * the start of their first record.
 *
 * @param pendingDraw the index of the slice's fragment state and bindings in its scene. Draws that are alike share one.
 * @param constants the offset of the copy that {@link StageConstants#pack} made for the slice
 * @param firstInstance the first instance, counted from the draw's own first
 * @param stipplePhase where the previous slice left the stipple pattern, if this one continues its strip of lines
 */
public record DrawSlice(
        PrimitiveAssembly assembly,
        VertexPlan plan,
        Counters counters,
        int pendingDraw,
        int constants,
        int view,
        int firstInstance,
        int instances,
        long firstPrimitive,
        int primitives,
        double stipplePhase) {
    /** The queries and the transform feedback that are active for a slice, and its watch. Each may be null. */
    public record Counters(
            @Nullable Statistics statistics,
            @Nullable Streams streams,
            @Nullable PrimitiveWatch watch) {
        public static final Counters NONE = new Counters(null, null, null);
    }

    /** Returns the slice for some of the work that this one's records count, with its bindings in another scene. */
    public DrawSlice amplified(int newPendingDraw, int newConstants, AmplifiedCursor.Cut cut) {
        return new DrawSlice(
                assembly,
                plan,
                counters,
                newPendingDraw,
                newConstants,
                view,
                firstInstance,
                1,
                cut.skipped(),
                cut.primitives(),
                0);
    }

    public Draw draw() {
        return assembly.draw;
    }

    /** The {@code InstanceIndex} of the slice's first instance. */
    public int instance() {
        return draw().firstInstance() + firstInstance;
    }

    /** Returns the indices of the vertices of an assembled primitive. A mesh draw has none. */
    public int[] vertices(int primitive) {
        int[] indices = new int[plan.source instanceof MeshSource ? 0 : plan.assembledCorners];
        if (indices.length > 0) {
            assembly.corners(Integer.toUnsignedLong(primitive), 1, indices.length, indices, 0);
        }
        return indices;
    }

    @Nullable
    Statistics statistics() {
        return counters.statistics;
    }

    @Nullable
    Streams streams() {
        return counters.streams;
    }
}
