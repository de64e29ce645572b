package org.bromo.rasterizer.geometry;

import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Some primitives of some instances of one view of a draw.
 *
 * @param number its place among the states and resources that wait for the fragment stage, which like draws share
 * @param constants the offset of the packed copy of what its vertex shader reads of the resources
 * @param firstInstance counted from the draw's own first
 * @param stipplePhase where the piece before it left off, if it goes on with a strip of lines
 */
public record Piece(
        int number,
        int constants,
        Draw draw,
        VertexPlan plan,
        Assembly assembly,
        int view,
        int firstInstance,
        int instances,
        long firstPrimitive,
        int primitives,
        double stipplePhase,
        @Nullable Statistics statistics) {}
