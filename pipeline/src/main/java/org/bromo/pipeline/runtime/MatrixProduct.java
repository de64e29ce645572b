package org.bromo.pipeline.runtime;

import java.util.List;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;

/**
 * Computes {@code A * B + C} for the cooperative matrices of each subgroup. In lockstep each product would need a shuffle,
 * and here it needs a broadcast from memory.
 *
 * <p>A matrix's elements, counted row by row, fill the subgroup's lanes of one port after another. Each product is rounded
 * and then added, in the order of A's columns.
 */
public final class MatrixProduct implements PlainCallee {
    /** The rows and the columns of every matrix. */
    public static final int SIDE = 8;

    private static final int ELEMENTS = SIDE * SIDE;

    /** There is one product for each subgroup size, by its logarithm. */
    private static final MatrixProduct[] ALL = new MatrixProduct[Integer.numberOfTrailingZeros(ELEMENTS) + 1];

    static {
        for (int i = 0; i < ALL.length; i++) {
            ALL[i] = new MatrixProduct(1 << i);
        }
    }

    private static final SharedVectorCode SIMD = new SharedVectorCode() {
        private final float[][] ports = new float[1 + 4 * SIDE][2 * SIDE];
        private final float[] sums = new float[ELEMENTS];
        private int calls;

        @Override
        protected void exercise(Object register) {
            SimdMatrixProduct.multiplyAdd(
                    ports, ++calls % 3 == 0 ? 0x55 : 0xff, sums, 0, calls % 2 == 0 ? SIDE : 2 * SIDE);
        }
    };

    /** A result waits here until it is whole, since an output may share its register with an input. */
    private static final ThreadLocal<float[]> SCRATCH = ThreadLocal.withInitial(() -> new float[3 * ELEMENTS]);

    private final int size;

    /** The ports of each matrix. */
    private final int length;

    private MatrixProduct(int size) {
        this.size = size;
        length = ELEMENTS / size;
    }

    public static MatrixProduct of(int subgroupSize) {
        return ALL[Integer.numberOfTrailingZeros(subgroupSize)];
    }

    @Override
    public void run(RegisterFile registers, LiveLanes lanes, int wanted) {
        float[] scratch = SCRATCH.get();
        boolean vectors = size == SIDE && SIMD.isReady(ELEMENTS * lanes.count());
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            int first = lanes.bounds[range] & -size;
            int end = lanes.bounds[range + 1];
            if (vectors) {
                SimdMatrixProduct.multiplyAdd(registers.floats, wanted, scratch, first, end);
            } else {
                for (int lane = first; lane < end; lane += size) {
                    multiplyAdd(registers.floats, wanted, scratch, lane);
                }
            }
        }
    }

    private void multiplyAdd(float[][] ports, int wanted, float[] matrices, int lane) {
        for (int i = 0; i < 3 * length; i++) {
            System.arraycopy(ports[1 + i], lane, matrices, i * size, size);
        }
        for (int i = 0; i < ELEMENTS; i++) {
            float sum = matrices[2 * ELEMENTS + i];
            for (int k = 0; k < SIDE; k++) {
                sum += matrices[(i & -SIDE) + k] * matrices[ELEMENTS + k * SIDE + i % SIDE];
            }
            matrices[2 * ELEMENTS + i] = sum;
        }
        for (int i = 0; i < length; i++) {
            if ((wanted >> i & 1) != 0) {
                System.arraycopy(matrices, 2 * ELEMENTS + i * size, ports[1 + 3 * length + i], lane, size);
            }
        }
    }

    @Override
    public List<Port> inputs() {
        return Port.varyings("elements", Type.F32, 1, 3 * length);
    }

    @Override
    public List<Port> outputs() {
        return Port.varyings("elements", Type.F32, 1 + 3 * length, length);
    }

    @Override
    public Space space() {
        return Space.CONSTANT;
    }

    @Override
    public boolean writes() {
        return false;
    }

    @Override
    public String toString() {
        return "matrixProduct";
    }
}
