package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.jdk.IntMaxOps.LANES;
import static org.bromo.pipeline.jdk.IntMaxOps.and;
import static org.bromo.pipeline.jdk.IntMaxOps.fromBits;
import static org.bromo.pipeline.jdk.IntMaxOps.ints;
import static org.bromo.pipeline.jdk.IntMaxOps.load;
import static org.bromo.pipeline.jdk.IntMaxOps.opaque;
import static org.bromo.pipeline.jdk.IntMaxOps.shl;
import static org.bromo.pipeline.jdk.IntMaxOps.shr;
import static org.bromo.pipeline.jdk.IntMaxOps.store;
import static org.bromo.pipeline.jdk.IntMaxOps.sub;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.jdk.Byte512Ops;

/**
 * Looks up three bytes of each word at once, in vectors of 64 bytes. Every range of lanes must be a whole number of
 * vectors.
 */
public final class SimdLookUps {
    private SimdLookUps() {}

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
            IntVector a = Byte512Ops.bitSelect(
                    upper, Byte512Ops.lookUp(planes + 128, indices), Byte512Ops.lookUp(planes, indices));
            IntVector b = Byte512Ops.bitSelect(
                    upper, Byte512Ops.lookUp(planes + 384, indices), Byte512Ops.lookUp(planes + 256, indices));
            IntVector c = Byte512Ops.bitSelect(
                    upper, Byte512Ops.lookUp(planes + 640, indices), Byte512Ops.lookUp(planes + 512, indices));
            IntVector d = Byte512Ops.bitSelect(
                    upper, Byte512Ops.lookUp(planes + 896, indices), Byte512Ops.lookUp(planes + 768, indices));
            IntVector evenBytes = ints(0x00ff00ff);
            IntVector lowHalf = ints(0xffff);
            IntVector evenLows = Byte512Ops.bitSelect(evenBytes, a, shl(b, 8));
            IntVector evenHighs = Byte512Ops.bitSelect(evenBytes, c, shl(d, 8));
            IntVector oddLows = Byte512Ops.bitSelect(evenBytes, shr(a, 8), b);
            IntVector oddHighs = Byte512Ops.bitSelect(evenBytes, shr(c, 8), d);
            store(first, lane, fromBits(Byte512Ops.bitSelect(lowHalf, evenLows, shl(evenHighs, 16))));
            store(second, lane, fromBits(Byte512Ops.bitSelect(lowHalf, oddLows, shl(oddHighs, 16))));
            store(third, lane, fromBits(Byte512Ops.bitSelect(lowHalf, shr(evenLows, 16), evenHighs)));
        }
    }
}
