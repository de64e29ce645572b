package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.jit.RoutineCache;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.spans.AttachmentRows;

/** Blends a batch's colours into one attachment. It loads the old texels only if the blend routine reads them. */
final class ColorWriter {
    final boolean readsDestination;

    private final Surface surface;
    private final Routine routine;
    private final int bytes;

    ColorWriter(Surface surface, ColorBlend blend) {
        requireMovable(surface.format());
        this.surface = surface;
        routine = RoutineCache.get(blend);
        bytes = surface.format().bytes();
        boolean reads = false;
        for (Port port : ColorBlend.OLD_WORDS) {
            reads |= routine.inputs().contains(port);
        }
        readsDestination = reads;
    }

    /** Refuses the texels that a {@link TexelMover} would write past, since it does not check each address. */
    private static void requireMovable(Format format) {
        int size = format.bytes();
        if (format.blockWidth() > 1 || size > 16 || (size > 2 && size % Integer.BYTES != 0)) {
            throw new IllegalArgumentException(format + " is no format for a colour attachment");
        }
    }

    void write(RegisterFile registers, TexelMover mover, int layer, int samples) {
        AttachmentRows rows = mover.rows;
        rows.rowPitch = surface.rowPitch();
        rows.samplePitch = surface.samplePitch();
        rows.bytes = bytes;
        int together = readsDestination ? 1 : samples;
        for (int sample = 0; sample < samples; sample += together) {
            long address = surface.address() + layer * surface.layerPitch() + sample * surface.samplePitch();
            rows.firstBit = 1 << sample;
            rows.endBit = rows.firstBit << together;
            if (readsDestination) {
                mover.move(registers, address, ColorBlend.OLD_WORDS, false);
            }
            routine.run(registers);
            mover.move(registers, address, ColorBlend.NEW_WORDS, true);
        }
    }
}
