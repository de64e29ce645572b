package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.run.Routine;
import org.bromo.pipeline.run.Routines;

/** Brings a batch's colours into one attachment. Lanes are stored in order, which is that of their primitives. */
final class ColorWriter {
    /** From this length on, a run of pixels is worth a call to the JVM's block copy. */
    private static final int LONG_RUN = 12;

    final boolean readsDestination;

    private final Surface surface;
    private final Routine routine;
    private final int bytes;
    private final int pitch;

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
    boolean copiesRuns() {
        return bytes == 4;
    }

    void write(Frame frame, Fragments batch, int layer, int samples) {
        for (int sample = 0; sample < samples; sample++) {
            long plane = surface.address() + layer * surface.layerPitch() + sample * surface.samplePitch();
            for (int word = 0; readsDestination && 4 * word < bytes; word++) {
                move(
                        batch,
                        plane + 4L * word,
                        Math.min(bytes - 4 * word, 4),
                        sample,
                        frame.ints(ColorBlend.OLD_WORDS.get(word)),
                        false);
            }
            if (readsDestination || sample == 0) {
                routine.run(frame);
            }
            for (int word = 0; 4 * word < bytes; word++) {
                move(
                        batch,
                        plane + 4L * word,
                        Math.min(bytes - 4 * word, 4),
                        sample,
                        frame.ints(ColorBlend.NEW_WORDS.get(word)),
                        true);
            }
        }
    }

    /** Moves one word, or what is left of a texel, between each covered sample and its lane. */
    private void move(Fragments batch, long plane, int width, int sample, int[] words, boolean store) {
        if (batch.layout == Fragments.Layout.RUNS) {
            moveRuns(batch, plane, words, store);
        } else if (width != 4) {
            moveBytes(batch, plane, width, sample, words, store);
        } else if (batch.layout == Fragments.Layout.QUADS && bytes == 4) {
            moveQuads(batch, plane, sample, words, store);
        } else {
            moveLanes(batch, plane, sample, words, store, 0, batch.count);
        }
    }

    private long offset(int pixel) {
        return (long) (pixel >>> 16) * pitch + (long) (pixel & 0xffff) * bytes;
    }

    private void moveRuns(Fragments batch, long plane, int[] words, boolean store) {
        for (int run = 0, lane = 0; run < batch.runs; run++) {
            int end = batch.runEnds[run];
            long address = plane + offset(batch.pixels[lane]);
            if (end - lane < LONG_RUN) {
                for (; lane < end; lane++, address += 4) {
                    moveWord(address, words, lane, store);
                }
            } else if (store) {
                Native.write(words, lane, address, end - lane);
            } else {
                Native.read(address, words, lane, end - lane);
            }
            lane = end;
        }
    }

    private void moveQuads(Fragments batch, long plane, int sample, int[] words, boolean store) {
        long both = 0x1_0000_0001L << sample;
        for (int lane = 0; lane < batch.count; lane += 4) {
            if ((Native.pair(batch.coverage, lane) & Native.pair(batch.coverage, lane + 2) & both) != both) {
                moveLanes(batch, plane, sample, words, store, lane, lane + 4);
                continue;
            }
            long address = plane + offset(batch.pixels[lane]);
            if (store) {
                Native.putLong(address, Native.pair(words, lane));
                Native.putLong(address + pitch, Native.pair(words, lane + 2));
            } else {
                Native.setPair(words, lane, Native.getLong(address));
                Native.setPair(words, lane + 2, Native.getLong(address + pitch));
            }
        }
    }

    private void moveLanes(Fragments batch, long plane, int sample, int[] words, boolean store, int first, int end) {
        for (int lane = first; lane < end; lane++) {
            if ((batch.coverage[lane] >> sample & 1) != 0) {
                moveWord(plane + offset(batch.pixels[lane]), words, lane, store);
            }
        }
    }

    private static void moveWord(long address, int[] words, int lane, boolean store) {
        if (store) {
            Native.putInt(address, words[lane]);
        } else {
            words[lane] = Native.getInt(address);
        }
    }

    private void moveBytes(Fragments batch, long plane, int width, int sample, int[] words, boolean store) {
        for (int lane = 0; lane < batch.count; lane++) {
            if ((batch.coverage[lane] >> sample & 1) == 0) {
                continue;
            }
            long address = plane + offset(batch.pixels[lane]);
            int word = 0;
            for (int i = 0; i < width; i++) {
                if (store) {
                    Native.putByte(address + i, (byte) (words[lane] >> 8 * i));
                } else {
                    word |= (Native.getByte(address + i) & 0xff) << 8 * i;
                }
            }
            if (!store) {
                words[lane] = word;
            }
        }
    }
}
