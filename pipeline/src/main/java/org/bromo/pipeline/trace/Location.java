package org.bromo.pipeline.trace;

import java.io.Serializable;

/** A place in a buffer or an image, in terms that hold for every run of the program. */
public sealed interface Location extends Serializable {
    TracedResource resource();

    /** Bytes of a buffer, or a block of a compressed image. */
    record Bytes(TracedResource resource, long offset, int size) implements Location {
        @Override
        public String toString() {
            return "byte " + offset + " of " + resource;
        }
    }

    /** All samples of a texel. The level and the layer are those of the image, and not of a view. */
    record Texel(TracedResource resource, TracedAttachment.Aspect aspect, int level, int x, int y, int layer)
            implements Location {
        @Override
        public String toString() {
            return "texel " + x + "," + y + (layer == 0 ? "" : " of layer " + layer)
                    + (level == 0 ? "" : " in level " + level) + " of " + resource;
        }
    }
}
