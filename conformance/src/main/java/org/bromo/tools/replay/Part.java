package org.bromo.tools.replay;

import java.io.Serializable;
import java.util.Objects;
import org.bromo.pipeline.format.Format;

/** Some of a buffer's bytes, or some of an image's layers. The resource is the handle that the program had. */
public sealed interface Part extends Serializable {
    long resource();

    record Bytes(long resource, long offset, int size) implements Part {}

    /** Layers of one aspect of one level. The one layer of a 3D image holds all its slices. */
    record Texels(long resource, int aspect, int level, int layer, int layers) implements Part {
        public Format format(Structure image) {
            return Objects.requireNonNull(Format.of(image.integer("format"))).plane(aspect);
        }

        /** The side is {@code width}, {@code height} or {@code depth}. */
        public int extent(Structure image, String side) {
            return Math.max(1, image.get("extent").integer(side) >> level);
        }

        /** The number of rows of texels or blocks in all slices and layers. */
        public int rows(Structure image) {
            return format(image).rows(extent(image, "height")) * extent(image, "depth") * layers;
        }

        public int columns(Structure image) {
            return format(image).columns(extent(image, "width"));
        }

        int size(Structure image) {
            return Math.multiplyExact(
                    rows(image), columns(image) * format(image).bytes());
        }
    }
}
