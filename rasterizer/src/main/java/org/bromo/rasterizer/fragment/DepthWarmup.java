package org.bromo.rasterizer.fragment;

import static org.lwjgl.vulkan.VK10.VK_COMPARE_OP_LESS;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.SharedVectorCode;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.spans.DepthFunction;
import org.bromo.rasterizer.spans.DepthPlane;
import org.bromo.rasterizer.spans.DepthRows;

/** One of the two loops of {@link DepthRows}, which is warmed up on each format, and on few rows and many. */
final class DepthWarmup extends SharedVectorCode {
    private final DepthFunction floats = new DepthFunction(32, 0, 1, VK_COMPARE_OP_LESS);
    private final DepthFunction[] functions = {
        new DepthFunction(16, 0, 1, VK_COMPARE_OP_LESS),
        new DepthFunction(24, 0, 1, VK_COMPARE_OP_LESS),
        floats,
        floats,
        floats
    };
    private final DepthPlane depthPlane = new DepthPlane();
    private final long[] rows = new long[8];
    private int calls;

    DepthWarmup(boolean written) {
        depthPlane.written = written ? new float[rows.length * Chunk.TILE] : null;
        depthPlane.address = Native.allocate(4 * Chunk.TILE);
        depthPlane.columns = Chunk.TILE;
    }

    @Override
    protected void exercise(Object register) {
        depthPlane.write = ++calls % 3 == 0;
        Arrays.fill(rows, 0);
        long reach = calls % 7 == 0 ? 0 : calls % 4 == 0 ? 0x8100_0000_0000_0003L : 1;
        rows[calls % 11 / 4] = reach;
        test(functions[calls % functions.length], depthPlane, rows, 0, calls % 13 % 4 * 2 + 1, reach, 0);
    }

    /** Runs the loop that suits the plane. */
    static long test(DepthFunction function, DepthPlane plane, long[] rows, int first, int end, long reach, int half) {
        return plane.written == null
                ? DepthRows.test(function, plane, rows, first, end, reach, half)
                : DepthRows.testWritten(function, plane, rows, first, end, reach, half);
    }
}
