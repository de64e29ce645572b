package org.bromo.rasterizer.geometry;

import org.bromo.rasterizer.state.Draw;

/**
 * Some primitives of some instances of one view of a draw.
 *
 * @param number the draw's among those that wait to be rasterized
 * @param firstInstance counted from the draw's own first
 */
public record Piece(
        int number,
        Draw draw,
        VertexPlan plan,
        Assembly assembly,
        int view,
        int firstInstance,
        int instances,
        long firstPrimitive,
        int primitives) {}
