package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.jdk.Int256Ops.*;

import java.util.Objects;
import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.jdk.IntMaxOps;
import org.bromo.pipeline.jdk.Native;

/**
 * The loops of gathers in which each eight lanes read one record, or eight records that follow one another. A loop
 * stops at the first eight whose first offset is not below {@code valid}, and returns their first lane.
 *
 * <p>Pairs are transposed by loads that begin one word earlier each. The wanted words then lie in different lanes, so
 * blends merge them, and one permutation puts them in order.
 */
public final class SimdStrides {
    private static final int[] ODD = {0, -1, 0, -1, 0, -1, 0, -1};
    private static final int[] PAIR_ORDER = {0, 2, 4, 6, 1, 3, 5, 7};

    /** For each stride of up to four words, the offsets of eight lanes from the first of them. */
    private static final int[] STEPS = new int[5 * LANES];

    static {
        for (int i = 0; i < STEPS.length; i++) {
            STEPS[i] = 4 * (i / LANES) * (i % LANES);
        }
    }

    private SimdStrides() {}

    /** Returns whether each offset lies so many bytes after the one before it, within each eight lanes. */
    public static boolean haveStride(int[] offsets, int bytes, int first, int end) {
        Objects.requireNonNull(offsets);
        IntVector steps = load(STEPS, bytes / 4 * LANES);
        for (int lane = first, stride = IntMaxOps.opaque(LANES); lane < end; lane += stride) {
            if (equal(load(offsets, lane), add(broadcast(Native.word(offsets, lane)), steps)) != ALL) {
                return false;
            }
        }
        return true;
    }

    /** Loads words with a stride of 4 bytes. It tests the stride itself, and also stops where that ends. */
    public static int words(Object to, int[] offsets, long base, long valid, int displacement, int first, int end) {
        Objects.requireNonNull(to);
        Objects.requireNonNull(offsets);
        IntVector steps = load(STEPS, LANES);
        for (int lane = first, stride = IntMaxOps.opaque(LANES); lane < end; lane += stride) {
            int leader = Native.word(offsets, lane);
            long offset = (leader + displacement) & 0xffffffffL;
            if (offset >= valid || equal(load(offsets, lane), add(broadcast(leader), steps)) != ALL) {
                return lane;
            }
            store(to, lane, load(base + offset));
        }
        return end;
    }

    /** Loads two words with a stride of 8 bytes. */
    public static int pairs(
            Object a, Object b, int[] offsets, long base, long valid, int displacement, int first, int end) {
        Objects.requireNonNull(a);
        Objects.requireNonNull(b);
        Objects.requireNonNull(offsets);
        IntVector odd = load(ODD, 0);
        IntVector order = load(PAIR_ORDER, 0);
        for (int lane = first, stride = IntMaxOps.opaque(LANES); lane < end; lane += stride) {
            long offset = (Native.word(offsets, lane) + displacement) & 0xffffffffL;
            if (offset >= valid) {
                return lane;
            }
            long at = base + offset;
            store(a, lane, permute(select(odd, load(at + 28), load(at)), order));
            store(b, lane, permute(select(odd, load(at + 32), load(at + 4)), order));
        }
        return end;
    }

    /** Loads four words with a stride of zero. */
    public static int sameQuad(
            Object a,
            Object b,
            Object c,
            Object d,
            int[] offsets,
            long base,
            long valid,
            int displacement,
            int first,
            int end) {
        Objects.requireNonNull(a);
        Objects.requireNonNull(b);
        Objects.requireNonNull(c);
        Objects.requireNonNull(d);
        Objects.requireNonNull(offsets);
        for (int lane = first, stride = IntMaxOps.opaque(LANES); lane < end; lane += stride) {
            long offset = (Native.word(offsets, lane) + displacement) & 0xffffffffL;
            if (offset >= valid) {
                return lane;
            }
            long at = base + offset;
            store(a, lane, broadcast(Native.getInt(at)));
            store(b, lane, broadcast(Native.getInt(at + 4)));
            store(c, lane, broadcast(Native.getInt(at + 8)));
            store(d, lane, broadcast(Native.getInt(at + 12)));
        }
        return end;
    }
}
