package org.bromo.rasterizer.state;

/**
 * Multisampling.
 *
 * @param sampleShading whether the pipeline asks for more than one invocation a pixel; each sample then gets its own
 */
public record Multisample(
        int samples, int sampleMask, boolean sampleShading, boolean alphaToCoverage, boolean alphaToOne) {}
