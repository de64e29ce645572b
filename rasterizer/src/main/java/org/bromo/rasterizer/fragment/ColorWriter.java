package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.run.Routine;
import org.bromo.pipeline.run.Routines;

/** Brings a batch's colours into one attachment. Lanes are stored in order, which is that of their primitives. */
final class ColorWriter {
    final boolean readsDestination;

    private final Surface surface;
    private final Routine routine;
    private final int bytes;
    private final long pitch;

    ColorWriter(Surface surface, ColorBlend blend) {
        this.surface = surface;
        routine = Routines.get(blend);
        bytes = surface.format().bytes();
        pitch = surface.rowPitch();
        boolean reads = false;
        for (Port port : ColorBlend.OLD_WORDS) {
            reads |= routine.inputs().contains(port);
        }
        readsDestination = reads;
    }

    /** Whether each texel is one word, so that a run of pixels is a run of lanes. */
    boolean takesSpans() {
        return bytes == 4;
    }

    void write(Frame frame, Spans spans, int layer) {
        long plane = surface.address() + layer * surface.layerPitch();
        if (readsDestination) {
            spans.load(plane, pitch, frame.ints(ColorBlend.OLD_WORDS.getFirst()));
        }
        routine.run(frame);
        spans.store(plane, pitch, frame.ints(ColorBlend.NEW_WORDS.getFirst()));
    }

    void write(Frame frame, Fragments batch, int layer, int samples) {
        for (int sample = 0; sample < samples; sample++) {
            long plane = surface.address() + layer * surface.layerPitch() + sample * surface.samplePitch();
            for (int at = 0; readsDestination && at < bytes; at += 4) {
                load(batch, plane + at, Math.min(bytes - at, 4), sample, frame.ints(ColorBlend.OLD_WORDS.get(at / 4)));
            }
            if (readsDestination || sample == 0) {
                routine.run(frame);
            }
            for (int at = 0; at < bytes; at += 4) {
                store(batch, plane + at, Math.min(bytes - at, 4), sample, frame.ints(ColorBlend.NEW_WORDS.get(at / 4)));
            }
        }
    }

    /** The address of a lane's sample if it is covered, and else the spare one. Edges make a branch unpredictable. */
    private long address(Fragments batch, int lane, long plane, int sample) {
        int pixel = batch.pixels[lane];
        long covered = -(batch.coverage[lane] >> sample & 1);
        return ((plane + (pixel >>> 16) * pitch + (long) (pixel & 0xffff) * bytes - batch.spare) & covered)
                + batch.spare;
    }

    /** Loads a word, or what is left of a texel, for each lane. */
    private void load(Fragments batch, long plane, int width, int sample, int[] words) {
        for (int lane = 0; lane < batch.count; lane++) {
            long address = address(batch, lane, plane, sample);
            if (width == 4) {
                words[lane] = Native.getInt(address);
            } else {
                int even = width >= 2 ? Native.getShort(address) & 0xffff : 0;
                words[lane] =
                        width == 2 ? even : even | ((Native.getByte(address + width - 1) & 0xff) << (8 * (width - 1)));
            }
        }
    }

    private void store(Fragments batch, long plane, int width, int sample, int[] words) {
        for (int lane = 0; lane < batch.count; lane++) {
            long address = address(batch, lane, plane, sample);
            if (width == 4) {
                Native.putInt(address, words[lane]);
                continue;
            }
            if (width >= 2) {
                Native.putShort(address, (short) words[lane]);
            }
            if (width != 2) {
                Native.putByte(address + width - 1, (byte) (words[lane] >> (8 * (width - 1))));
            }
        }
    }
}
