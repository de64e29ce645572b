package org.bromo.pipeline.vector;

import jdk.incubator.vector.IntVector;
import org.bromo.pipeline.records.DepthRow;

/** The test of floating-point depths along a row, eight pixels at a time and without a branch for any of them. */
public final class DepthRows {
    private static final int[] LANE_BITS = {1, 2, 4, 8, 16, 32, 64, 128};
    private static final int[] COLUMNS = new int[Eights.LANES];

    static {
        for (int column = 0; column < COLUMNS.length; column++) {
            COLUMNS[column] = Float.floatToRawIntBits(column);
        }
    }

    private DepthRows() {}

    /** Returns which of a row's covered pixels pass. */
    public static long test(DepthRow test, long row, long covered, float inRow) {
        long passed = 0;
        for (long rest = covered; rest != 0; ) {
            int column = Math.min(Long.numberOfTrailingZeros(rest), test.lastStart);
            IntVector position = Eights.addFloats(Eights.load(COLUMNS, 0), broadcast(test.x + column));
            IntVector offset = Eights.addFloats(position, broadcast(-test.origin));
            IntVector exact = Eights.addFloats(Eights.multiplyFloats(offset, broadcast(test.slope)), broadcast(inRow));
            IntVector depth =
                    Eights.min(Eights.max(exact, Eights.broadcast(test.least)), Eights.broadcast(test.greatest));
            IntVector old = Eights.load(row + 4L * column);
            IntVector stored = Eights.and(old, Eights.broadcast(Integer.MAX_VALUE));
            int less = Eights.less(depth, stored);
            int equal = Eights.equal(depth, stored);
            int passes = (less & -(test.compare & 1))
                    | (equal & -(test.compare >> 1 & 1))
                    | (~(less | equal) & -(test.compare >> 2));
            passes &= (int) (rest >>> column) & Eights.ALL;
            IntVector written = Eights.and(Eights.broadcast(passes & test.write), Eights.load(LANE_BITS, 0));
            Eights.store(row + 4L * column, Eights.ifZero(written, old, depth));
            passed |= (long) passes << column;
            rest &= ~((long) Eights.ALL << column);
        }
        return passed;
    }

    private static IntVector broadcast(float value) {
        return Eights.broadcast(Float.floatToRawIntBits(value));
    }
}
