package org.bromo.pipeline.vector;

import static org.bromo.pipeline.vector.Widest.LANES;
import static org.bromo.pipeline.vector.Widest.fromBits;
import static org.bromo.pipeline.vector.Widest.ifHas;
import static org.bromo.pipeline.vector.Widest.ints;
import static org.bromo.pipeline.vector.Widest.load;
import static org.bromo.pipeline.vector.Widest.opaque;
import static org.bromo.pipeline.vector.Widest.shr;
import static org.bromo.pipeline.vector.Widest.store;
import static org.bromo.pipeline.vector.Widest.weave;

import java.util.Objects;
import jdk.incubator.vector.IntVector;

/** Look-ups in a table of 256 words, which sixteen vectors of sixteen lanes hold. Ranges are whole vectors. */
public final class RunLookUps {
    public static final int TABLE_LANES = 16;

    private RunLookUps() {}

    /** Five bits of a byte choose within each pair of vectors, and the other three among the pairs. */
    public static void lookUp(float[] to, int[] words, long table, int shift, int first, int end) {
        Objects.requireNonNull(to);
        Objects.requireNonNull(words);
        IntVector t0 = load(table + 0);
        IntVector t1 = load(table + 64);
        IntVector t2 = load(table + 128);
        IntVector t3 = load(table + 192);
        IntVector t4 = load(table + 256);
        IntVector t5 = load(table + 320);
        IntVector t6 = load(table + 384);
        IntVector t7 = load(table + 448);
        IntVector t8 = load(table + 512);
        IntVector t9 = load(table + 576);
        IntVector t10 = load(table + 640);
        IntVector t11 = load(table + 704);
        IntVector t12 = load(table + 768);
        IntVector t13 = load(table + 832);
        IntVector t14 = load(table + 896);
        IntVector t15 = load(table + 960);

        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector index = shr(load(words, lane), shift);
            IntVector a = ifHas(index, ints(32), weave(t2, t3, index), weave(t0, t1, index));
            IntVector b = ifHas(index, ints(32), weave(t6, t7, index), weave(t4, t5, index));
            IntVector c = ifHas(index, ints(32), weave(t10, t11, index), weave(t8, t9, index));
            IntVector d = ifHas(index, ints(32), weave(t14, t15, index), weave(t12, t13, index));
            IntVector low = ifHas(index, ints(64), b, a);
            IntVector high = ifHas(index, ints(64), d, c);
            store(to, lane, fromBits(ifHas(index, ints(128), high, low)));
        }
    }
}
