package org.bromo.rasterizer.state;

/** A viewport, whose height may be negative, with its scissor. */
public record Viewport(float x, float y, float width, float height, float minDepth, float maxDepth, Rect scissor) {
    public Viewport withScissor(Rect changed) {
        return new Viewport(x, y, width, height, minDepth, maxDepth, changed);
    }
}
