package org.bromo.device.renderpass;

import org.bromo.pipeline.format.Surface;

/** The layers that an operation on attachments touches: a range, or with multiview those of a view mask. */
public record Layers(int first, int count, int viewMask) {
    static Layers of(int first, int count, int viewMask) {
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
}
