package org.bromo.pipeline.vector;

import static org.bromo.pipeline.vector.Widest.LANES;
import static org.bromo.pipeline.vector.Widest.and;
import static org.bromo.pipeline.vector.Widest.fromBits;
import static org.bromo.pipeline.vector.Widest.ints;
import static org.bromo.pipeline.vector.Widest.load;
import static org.bromo.pipeline.vector.Widest.opaque;
import static org.bromo.pipeline.vector.Widest.shl;
import static org.bromo.pipeline.vector.Widest.shr;
import static org.bromo.pipeline.vector.Widest.store;
import static org.bromo.pipeline.vector.Widest.sub;

import java.util.Objects;
import jdk.incubator.vector.IntVector;

/** Looks up three bytes of each word at once, in vectors of 64 bytes. Ranges are whole vectors. */
public final class RunLookUps {
    private RunLookUps() {}

    /**
     * Permutations find one byte of the entries for all bytes of sixteen words, and shifts put each entry together.
     *
     * @param planes the address of the entries' first bytes, which their second, third and fourth ones follow
     */
    public static void lookUp(
            float[] first, float[] second, float[] third, int[] words, long planes, int from, int end) {
        Objects.requireNonNull(first);
        Objects.requireNonNull(second);
        Objects.requireNonNull(third);
        Objects.requireNonNull(words);
        for (int lane = from, stride = opaque(LANES); lane < end; lane += stride) {
            IntVector indices = load(words, lane);
            IntVector tops = and(shr(indices, 7), ints(0x01010101));
            IntVector upper = sub(shl(tops, 8), tops);
            IntVector a = Bytes.choose(upper, Bytes.lookUp(planes + 128, indices), Bytes.lookUp(planes, indices));
            IntVector b = Bytes.choose(upper, Bytes.lookUp(planes + 384, indices), Bytes.lookUp(planes + 256, indices));
            IntVector c = Bytes.choose(upper, Bytes.lookUp(planes + 640, indices), Bytes.lookUp(planes + 512, indices));
            IntVector d = Bytes.choose(upper, Bytes.lookUp(planes + 896, indices), Bytes.lookUp(planes + 768, indices));
            IntVector evenBytes = ints(0x00ff00ff);
            IntVector lowHalf = ints(0xffff);
            IntVector evenLows = Bytes.choose(evenBytes, a, shl(b, 8));
            IntVector evenHighs = Bytes.choose(evenBytes, c, shl(d, 8));
            IntVector oddLows = Bytes.choose(evenBytes, shr(a, 8), b);
            IntVector oddHighs = Bytes.choose(evenBytes, shr(c, 8), d);
            store(first, lane, fromBits(Bytes.choose(lowHalf, evenLows, shl(evenHighs, 16))));
            store(second, lane, fromBits(Bytes.choose(lowHalf, oddLows, shl(oddHighs, 16))));
            store(third, lane, fromBits(Bytes.choose(lowHalf, shr(evenLows, 16), evenHighs)));
        }
    }
}
