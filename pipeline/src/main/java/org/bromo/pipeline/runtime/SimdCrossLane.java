package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.jdk.IntMaxOps.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;

/** The loops of subgroup operations where a vector holds whole subgroups. */
public final class SimdCrossLane {
    private SimdCrossLane() {}

    public static void shuffle(Object to, Object from, int[] source, int size, int first, int end) {
        Objects.requireNonNull(to);
        Objects.requireNonNull(from);
        Objects.requireNonNull(source);
        IntVector starts = and(load(RegisterFile.LANE_INDICES, 0), ints(-size));
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            storeBits(to, lane, permute(loadBits(from, lane), add(starts, and(load(source, lane), ints(size - 1)))));
        }
    }

    public static void ballot(int[] to, int[] condition, int size, int first, int end) {
        Objects.requireNonNull(to);
        Objects.requireNonNull(condition);
        IntVector starts = and(load(RegisterFile.LANE_INDICES, 0), ints(-size));
        for (int lane = first, stride = opaque(LANES); lane < end; lane += stride) {
            store(to, lane, and(shr(ints(notBelow(load(condition, lane), ints(1))), starts), ints((1 << size) - 1)));
        }
    }
}
