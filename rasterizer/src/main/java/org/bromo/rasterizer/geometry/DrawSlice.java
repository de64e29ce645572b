package org.bromo.rasterizer.geometry;

import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.Streams;
import org.jspecify.annotations.Nullable;

/**
 * Some primitives of some instances of one view of a draw.
 *
 * @param number its place among the states and resources that wait for the fragment stage, which like draws share
 * @param constants the offset of the packed copy of what its vertex shader reads of the resources. A geometry
 *     shader's follows it
 * @param firstInstance counted from the draw's own first
 * @param stipplePhase where the piece before it left off, if it goes on with a strip of lines
 * @param streams null if nothing watches them
 */
public record DrawSlice(
        int number,
        int constants,
        Draw draw,
        VertexPlan plan,
        PrimitiveAssembly assembly,
        int view,
        int firstInstance,
        int instances,
        long firstPrimitive,
        int primitives,
        double stipplePhase,
        @Nullable Statistics statistics,
        @Nullable Streams streams) {}
