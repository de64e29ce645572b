package org.bromo.rasterizer.state;

import java.util.List;
import org.bromo.pipeline.format.Format;

/**
 * The source of the vertex attribute at one location (Vulkan, "Vertex Input Description").
 *
 * @param divisor how many instances share an element, with 0 for all of them; or {@link #PER_VERTEX}
 */
public record VertexAttribute(int location, Format format, int binding, int offset, long divisor) {
    public static final long PER_VERTEX = -1;

    private static final int LOCATION_BYTES = 16;

    /** Returns one attribute for each location that this one fills. Three or four 64-bit channels take two. */
    public List<VertexAttribute> parts() {
        if (format.bytes() <= LOCATION_BYTES) {
            return List.of(this);
        }
        Format rest = Format.raw(format.bytes() - LOCATION_BYTES);
        return List.of(
                new VertexAttribute(location, Format.raw(LOCATION_BYTES), binding, offset, divisor),
                new VertexAttribute(location + 1, rest, binding, offset + LOCATION_BYTES, divisor));
    }
}
