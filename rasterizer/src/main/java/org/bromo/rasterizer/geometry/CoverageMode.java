package org.bromo.rasterizer.geometry;

/** How a draw's primitives cover the samples of a pixel. */
public enum CoverageMode {
    /** Each sample is tested at its own position. */
    SAMPLES,

    /** The primitives are Bresenham lines, which cover all samples of each pixel whose centre they cover. */
    WHOLE_PIXELS,

    /** The primitives are smooth lines. They cover whole pixels too, and their share of each pixel scales its alpha. */
    SMOOTH
}
