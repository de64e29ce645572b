package org.bromo.rasterizer.state;

import org.bromo.pipeline.format.Format;

/**
 * Where the attribute at a location comes from.
 *
 * @param divisor how many instances share an element, with 0 for all of them; or {@link #PER_VERTEX}
 */
public record VertexAttribute(int location, Format format, int binding, int offset, long divisor) {
    public static final long PER_VERTEX = -1;
}
