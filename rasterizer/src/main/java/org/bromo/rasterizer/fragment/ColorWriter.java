package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.run.Routine;
import org.bromo.pipeline.run.Routines;
import org.bromo.rasterizer.geometry.Chunk;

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

    void write(Frame frame, Fragments batch, int layer, int samples) {
        long first = surface.address() + layer * surface.layerPitch();
        if (!readsDestination) {
            routine.run(frame);
            copy(frame, batch, first, 0, samples, true);
            return;
        }
        for (int sample = 0; sample < samples; sample++) {
            copy(frame, batch, first, sample, sample + 1, false);
            routine.run(frame);
            copy(frame, batch, first, sample, sample + 1, true);
        }
    }

    /** Loads the old words of one sample, or stores the new words in some. */
    private void copy(Frame frame, Fragments batch, long origin, int firstSample, int endSample, boolean stores) {
        for (int at = 0; at < bytes; at += 4) {
            int[] words = frame.ints((stores ? ColorBlend.NEW_WORDS : ColorBlend.OLD_WORDS).get(at / 4));
            Spans spans = batch.spans;
            int runs = spans.count();
            // Two triangles may have one pixel in a batch, so the spans and the lanes between them take turns.
            for (int run = 0, lane = 0; lane < batch.count; ) {
                int end = run < runs ? spans.start(run) : batch.count;
                if (lane < end) {
                    lanes(
                            batch,
                            origin + at,
                            Math.min(bytes - at, 4),
                            firstSample,
                            endSample,
                            words,
                            lane,
                            end,
                            stores);
                    lane = end;
                }
                int firstRun = run;
                for (; run < runs && spans.start(run) == lane; run++) {
                    lane = spans.end(run);
                }
                for (int sample = firstSample; run > firstRun && sample < endSample; sample++) {
                    spans.copy(firstRun, run, origin + sample * surface.samplePitch(), pitch, words, stores);
                }
            }
        }
    }

    private void lanes(
            Fragments batch,
            long origin,
            int width,
            int firstSample,
            int endSample,
            int[] words,
            int first,
            int end,
            boolean stores) {
        boolean inQuads = batch.quads && bytes == 4 && holdsQuads(batch.pixels[first]);
        for (int sample = firstSample; sample < endSample; sample++) {
            long plane = origin + sample * surface.samplePitch();
            if (inQuads && stores) {
                LaneCopies.storeQuads(batch, plane, pitch, sample, words, first, end);
            } else if (inQuads) {
                LaneCopies.loadQuads(batch.pixels, plane, pitch, words, first, end);
            } else if (width == 4 && !batch.masked) {
                LaneCopies.copyAll(batch.pixels, plane, pitch, bytes, words, first, end, stores);
            } else if (bytes == 4 && endSample - sample >= 4) {
                LaneCopies.storeFourSamples(batch, plane, pitch, surface.samplePitch(), sample, words, first, end);
                sample += 3;
            } else {
                LaneCopies.copyCovered(batch, plane, pitch, bytes, width, sample, words, first, end, stores);
            }
        }
    }

    /** Whether every quad that touches the attachment in a pixel's tile lies wholly inside it. */
    private boolean holdsQuads(int pixel) {
        int last = pixel | (Chunk.TILE - 1) * 0x1_0001;
        return (surface.width() % 2 == 0 || (last & 0xffff) < surface.width())
                && (surface.height() % 2 == 0 || last >>> 16 < surface.height());
    }
}
