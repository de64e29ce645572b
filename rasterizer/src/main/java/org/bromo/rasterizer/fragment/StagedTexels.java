package org.bromo.rasterizer.fragment;

import java.util.List;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.SharedVectorCode;
import org.bromo.pipeline.runtime.SimdTranspose;
import org.bromo.pipeline.runtime.Staging;
import org.bromo.rasterizer.spans.AttachmentRows;
import org.bromo.rasterizer.spans.SimdStagedCopies;
import org.bromo.rasterizer.spans.Spans;

/** The vector form of {@link TexelMover} for texels that are not one word, in batches that consist of spans. */
final class StagedTexels {
    private static final SharedVectorCode WHOLE = new CopyWarmup(false);
    private static final SharedVectorCode COVERED = new CopyWarmup(true);
    private static final SharedVectorCode NARROW = new TransposeWarmup(1);
    private static final SharedVectorCode PAIRS = new TransposeWarmup(8);
    private static final SharedVectorCode QUADS = new TransposeWarmup(16);

    private final Staging staging = new Staging();
    private final int[][] words = new int[4][];

    /** Returns whether {@link #move} may run for a batch. */
    static boolean isReady(FragmentBatch batch, int bytes) {
        if (batch.hasLooseLanes || Integer.bitCount(bytes) != 1) {
            return false;
        }
        boolean copies = (batch.spans.masked ? COVERED : WHOLE).isReady(batch.count);
        return (bytes < 4 ? NARROW : bytes == 8 ? PAIRS : QUADS).isReady(batch.count) && copies;
    }

    void move(FragmentBatch batch, RegisterFile registers, AttachmentRows rows, List<Port> ports, boolean stores) {
        for (int word = 0; 4 * word < rows.bytes; word++) {
            words[word] = registers.ints(ports.get(word));
        }
        if (stores) {
            stage(rows.bytes, batch.count);
        }
        copy(batch.spans, rows, batch.coverage, stores);
        if (!stores) {
            unstage(rows.bytes, batch.count);
        }
    }

    private void copy(Spans spans, AttachmentRows rows, int[] coverage, boolean stores) {
        if (!spans.masked) {
            SimdStagedCopies.whole(spans, rows, staging.address(), stores);
            return;
        }
        long plane = rows.address;
        for (int bit = rows.firstBit; bit < rows.endBit; bit += bit, plane += rows.samplePitch) {
            SimdStagedCopies.covered(spans, rows, plane, bit, coverage, staging.address(), stores);
        }
    }

    private void stage(int bytes, int count) {
        long records = staging.address();
        if (bytes == 16) {
            SimdTranspose.zipFour(records, words[0], words[1], words[2], words[3], 0, count);
        } else if (bytes == 8) {
            SimdTranspose.zip(records, words[0], words[1], 0, count);
        } else {
            Native.write(words[0], 0, records, count);
            for (int size = bytes, left = count; size < 4; size += size, left = (left + 1) / 2) {
                SimdTranspose.pack(records, 8 * size, left);
            }
        }
    }

    private void unstage(int bytes, int count) {
        if (bytes == 16) {
            staging.unzipFour(words[0], words[1], words[2], words[3], 0, count);
        } else if (bytes == 8) {
            SimdTranspose.unzip(words[0], words[1], staging.address(), 0, count);
        } else {
            SimdTranspose.widen(words[0], staging.address(), bytes, count);
        }
    }

    private static final class CopyWarmup extends SpanWarmup {
        private static final int[] SIZES = {1, 2, 8, 16, 1, 2, 16};

        private final StagedTexels texels = new StagedTexels();
        private final AttachmentRows rows = new AttachmentRows();

        CopyWarmup(boolean masked) {
            super(masked);
            rows.firstBit = 1;
            rows.endBit = 2;
        }

        @Override
        void exercise(Spans some, int[] coverage, int call) {
            rows.address = texels.staging.address();
            rows.bytes = SIZES[call % SIZES.length];
            for (int lane = 0; lane < 16; lane++) {
                coverage[lane] = 0b1111_1111_0010_0111 >> lane & 1;
            }
            texels.copy(some, rows, coverage, call % 3 == 0);
        }
    }

    private static final class TransposeWarmup extends SharedVectorCode {
        private final StagedTexels texels = new StagedTexels();
        private final int bytes;

        TransposeWarmup(int bytes) {
            this.bytes = bytes;
            for (int word = 0; word < texels.words.length; word++) {
                texels.words[word] = new int[64];
            }
        }

        @Override
        protected void exercise(Object register) {
            texels.stage(bytes, 64);
            if (bytes == 16) {
                texels.staging.exerciseUnzipFour(register);
            } else {
                texels.unstage(bytes, 64);
            }
        }
    }
}
