package org.bromo.device.renderpass;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.format.Surface;
import org.bromo.rasterizer.state.Rect;

/** The layers that an operation on attachments touches: a range, or with multiview those of a view mask. */
public record Layers(int first, int count, int viewMask) {
    public static Layers of(int first, int count, int viewMask) {
        return viewMask == 0
                ? new Layers(Math.max(first, 0), count, 0)
                : new Layers(0, Integer.SIZE - Integer.numberOfLeadingZeros(viewMask), viewMask);
    }

    /** One past the last layer that the surface has. */
    int end(Surface surface) {
        return (int) Math.min(first + Integer.toUnsignedLong(count), surface.layers());
    }

    boolean has(int layer) {
        return viewMask == 0 || (viewMask >>> layer & 1) != 0;
    }

    /** Returns the texels of these layers within an area, as one surface for each view of multiview. */
    public List<Surface> parts(Surface surface, Rect area) {
        List<Surface> parts = new ArrayList<>();
        int together = viewMask == 0 ? end(surface) - first : 1;
        for (int layer = first; layer < end(surface); layer += together) {
            if (has(layer)) {
                parts.add(surface.region(area.x(), area.y(), layer, area.width(), area.height(), together));
            }
        }
        return parts;
    }
}
