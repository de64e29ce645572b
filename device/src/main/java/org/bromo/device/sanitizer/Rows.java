package org.bromo.device.sanitizer;

import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.shadow.Actor;
import org.bromo.pipeline.shadow.Footprint;

/** Walks the bytes of a surface's texels, without the padding between them. */
final class Rows {
    /** The receiver of ranges of bytes. */
    interface Visitor {
        void visit(long address, long bytes);
    }

    private Rows() {}

    static long rowBytes(Surface surface) {
        return (long) surface.format().columns(surface.width())
                * surface.format().bytes();
    }

    /** Visits each row of each sample and layer, or all rows at once if they have no gaps. */
    static void forEach(Surface surface, Visitor visitor) {
        int rows = surface.format().rows(surface.height());
        int together = rowBytes(surface) == surface.rowPitch() ? rows : 1;
        for (int layer = 0; layer < surface.layers() && surface.bytes() > 0; layer++) {
            for (int sample = 0; sample < surface.samples(); sample++) {
                for (int row = 0; row < rows; row += together) {
                    visitor.visit(address(surface, row, layer, sample), together * rowBytes(surface));
                }
            }
        }
    }

    static long address(Surface surface, int row, int layer, int sample) {
        return surface.address()
                + layer * surface.layerPitch()
                + sample * surface.samplePitch()
                + (long) row * surface.rowPitch();
    }

    static void touch(Footprint footprint, Surface surface, Actor actor) {
        forEach(surface, (address, bytes) -> footprint.add(address, bytes, actor));
    }
}
