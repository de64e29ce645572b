package org.bromo.pipeline.runtime;

import static org.bromo.pipeline.jdk.Float256Ops.*;
import static org.bromo.pipeline.jdk.IntMaxOps.opaque;
import static org.bromo.pipeline.runtime.MatrixProduct.SIDE;

import java.util.Objects;
import jdk.incubator.vector.FloatVector;

/** The vector form of {@link MatrixProduct}, for subgroups of eight lanes. There each port holds one row. */
final class SimdMatrixProduct {
    private static final int A = 1;
    private static final int B = A + SIDE;
    private static final int C = B + SIDE;
    private static final int RESULT = C + SIDE;

    private SimdMatrixProduct() {}

    static void multiplyAdd(float[][] ports, int wanted, float[] sums, int first, int end) {
        Objects.requireNonNull(sums);
        for (int lane = first; lane < end; lane += opaque(SIDE)) {
            FloatVector b0 = load(Objects.requireNonNull(ports[B]), lane);
            FloatVector b1 = load(Objects.requireNonNull(ports[B + 1]), lane);
            FloatVector b2 = load(Objects.requireNonNull(ports[B + 2]), lane);
            FloatVector b3 = load(Objects.requireNonNull(ports[B + 3]), lane);
            FloatVector b4 = load(Objects.requireNonNull(ports[B + 4]), lane);
            FloatVector b5 = load(Objects.requireNonNull(ports[B + 5]), lane);
            FloatVector b6 = load(Objects.requireNonNull(ports[B + 6]), lane);
            FloatVector b7 = load(Objects.requireNonNull(ports[B + 7]), lane);
            for (int row = 0; row < SIDE; row += opaque(1)) {
                float[] a = ports[A + row];
                FloatVector sum = load(Objects.requireNonNull(ports[C + row]), lane);
                sum = add(sum, mul(broadcast(a[lane]), b0));
                sum = add(sum, mul(broadcast(a[lane + 1]), b1));
                sum = add(sum, mul(broadcast(a[lane + 2]), b2));
                sum = add(sum, mul(broadcast(a[lane + 3]), b3));
                sum = add(sum, mul(broadcast(a[lane + 4]), b4));
                sum = add(sum, mul(broadcast(a[lane + 5]), b5));
                sum = add(sum, mul(broadcast(a[lane + 6]), b6));
                sum = add(sum, mul(broadcast(a[lane + 7]), b7));
                store(sums, row * SIDE, sum);
            }
            for (int rest = wanted; rest != 0; rest &= rest - 1) {
                int row = Integer.numberOfTrailingZeros(rest);
                store(Objects.requireNonNull(ports[RESULT + row]), lane, load(sums, row * SIDE));
            }
        }
    }
}
