package org.bromo.rasterizer.transfer;

import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;

/** Copies blocks between surfaces, in images or in buffers, without conversion. */
public final class Copy extends Transfer {
    private final Surface from;
    private final Surface to;

    private Copy(Surface from, Surface to) {
        super(to);
        this.from = from;
        this.to = to;
    }

    /** Copies the blocks and samples that both have. The blocks of both formats must have the same size. */
    public static void copy(Surface from, Surface to) {
        if (from.format().bytes() != to.format().bytes()) {
            throw new IllegalArgumentException(
                    "cannot copy " + from.format() + " to " + to.format() + ": their blocks differ in size");
        }
        Format raw = Format.raw(from.format().bytes());
        new Copy(from.as(raw), overlap(to.as(raw), from.as(raw))).runAll();
    }

    @Override
    void rows(RegisterFile registers, int y, int count, int layer) {
        rectangle(from, to, 0, y, to.width(), count, layer);
    }

    /** Copies a rectangle that both surfaces have from the only sample of one to all samples of the other, on this thread. */
    public static void replicate(Surface from, Surface to, int x, int y, int width, int height, int layer) {
        Surface repeated = new Surface(
                from.format(),
                from.address(),
                from.width(),
                from.height(),
                from.layers(),
                to.samples(),
                from.rowPitch(),
                from.layerPitch(),
                0);
        rectangle(repeated, to, x, y, width, height, layer);
    }

    static void rectangle(Surface from, Surface to, int x, int y, int width, int height, int layer) {
        long rowBytes = (long) width * to.format().bytes();
        boolean contiguous = from.rowPitch() == rowBytes && to.rowPitch() == rowBytes;
        int copies = contiguous ? 1 : height;
        long copyBytes = contiguous ? rowBytes * height : rowBytes;
        for (int sample = 0; sample < Math.min(from.samples(), to.samples()); sample++) {
            long source = from.address(x, y, layer) + sample * from.samplePitch();
            long target = to.address(x, y, layer) + sample * to.samplePitch();
            for (long row = 0; row < copies; row++) {
                Native.copy(source + row * from.rowPitch(), target + row * to.rowPitch(), copyBytes);
            }
        }
    }
}
