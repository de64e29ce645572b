package org.bromo.rasterizer.fragment;

import static org.lwjgl.vulkan.VK10.VK_COMPARE_OP_ALWAYS;
import static org.lwjgl.vulkan.VK10.VK_COMPARE_OP_NOT_EQUAL;

import java.util.Objects;
import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.SharedVectorCode;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.spans.DepthFunction;
import org.bromo.rasterizer.spans.DepthPlane;
import org.bromo.rasterizer.spans.DepthRows;
import org.bromo.rasterizer.state.DepthStencil;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Viewport;
import org.jspecify.annotations.Nullable;

/**
 * Vulkan's "Depth Bounds Test", "Stencil Test" and "Depth Test" for one viewport, in that order. They work on the rows
 * of a triangle's coverage, on the mask of a small triangle, or on the lanes of a shaded batch. Every comparison goes
 * through a method that {@link ObservedTests} overrides.
 */
sealed class DepthStencilUnit permits ObservedTests {
    private static final SharedVectorCode DEPTH_ROWS = new DepthWarmup(false);
    private static final SharedVectorCode WRITTEN_ROWS = new DepthWarmup(true);

    private final @Nullable Surface depth;
    private final @Nullable Surface stencil;
    final DepthFunction function;
    private final StencilFace front;
    private final StencilFace back;
    private final boolean writes;
    private final boolean bounded;
    private final float leastBound;
    private final float greatestBound;
    private final int areaEnd;
    private final int samples;
    private final SamplePattern pattern;

    DepthStencilUnit(DrawState draw, RenderTarget target, Viewport viewport) {
        DepthStencil state = draw.depthStencil();
        DepthStencil.BoundsTest bounds = state.boundsTest();
        DepthStencil.StencilTest stencilTest = state.stencilTest();
        DepthStencil.DepthTest depthTest = state.depthTest();
        depth = depthTest != null || bounds != null ? target.depth() : null;
        stencil = stencilTest != null ? target.stencil() : null;
        front = stencilTest == null ? StencilFace.UNUSED : new StencilFace(stencilTest.front());
        back = stencilTest == null ? StencilFace.UNUSED : new StencilFace(stencilTest.back());
        areaEnd = target.area().x() + target.area().width();
        samples = draw.multisample().samples();
        pattern = draw.multisample().pattern();
        writes = depth != null && state.writesDepth();
        bounded = depth != null && bounds != null;
        int bits = depth == null ? 32 : depth.format().bits(0);
        boolean clamps = draw.rasterization().depthClipping().clamp();
        float least = clamps ? Math.min(viewport.minDepth(), viewport.maxDepth()) : Float.NEGATIVE_INFINITY;
        float greatest = clamps ? Math.max(viewport.minDepth(), viewport.maxDepth()) : Float.POSITIVE_INFINITY;
        boolean free = state.unrestricted() && bits == 32;
        function = new DepthFunction(
                bits,
                free ? least : unit(least),
                free ? greatest : unit(greatest),
                depthTest != null ? depthTest.compareOp() : VK_COMPARE_OP_ALWAYS);
        leastBound = bounds == null ? 0 : function.bound(bounds.min());
        greatestBound = bounds == null ? 0 : function.bound(bounds.max());
    }

    private static float unit(float value) {
        return value > 0 ? Math.min(value, 1) : 0;
    }

    boolean isActive() {
        return depth != null || stencil != null;
    }

    boolean mayWrite() {
        return stencil != null || writes;
    }

    /** Whether a sample that fails now must also fail after the writes of the fragments that wait to be shaded. */
    boolean canCullEarly() {
        return stencil == null && !(writes && (bounded || function.compare == VK_COMPARE_OP_NOT_EQUAL));
    }

    static long address(Surface surface, int x, int y, int layer, int sample, int bytes) {
        return surface.address()
                + layer * surface.layerPitch()
                + sample * surface.samplePitch()
                + (long) y * surface.rowPitch()
                + (long) x * bytes;
    }

    private StencilFace face(long record) {
        return Native.getInt(record + 4 * PrimitiveRecord.FRONT_FACING) != 0 ? front : back;
    }

    /**
     * Takes the samples that fail out of a triangle's coverage, and returns whether any are left.
     *
     * @param write false if the test only culls, and so must not store any depth
     */
    boolean test(Coverage coverage, DepthPlane depthPlane, long record, int layer, boolean write) {
        depthPlane.load(record);
        depthPlane.write = write && writes;
        depthPlane.columns = Math.min(areaEnd - coverage.tileX, Chunk.TILE);
        long any = 0;
        for (int sample = 0; sample < samples; sample++) {
            if (depth != null) {
                int y = coverage.tileY + coverage.top;
                depthPlane.x = coverage.tileX + pattern.x(sample) / 16f;
                depthPlane.y = y + pattern.y(sample) / 16f;
                depthPlane.address = address(depth, coverage.tileX, y, layer, sample, function.bytes());
                depthPlane.pitch = depth.rowPitch();
            }
            int first = Coverage.index(sample, coverage.top);
            int end = Coverage.index(sample, coverage.bottom) + 1;
            if (bounded) {
                testBounds(depthPlane, coverage.rows, first, end);
            }
            any |= stencil == null
                    ? testDepthRows(depthPlane, coverage, first, end)
                    : testStencilAndDepth(coverage, depthPlane, stencil, face(record), layer, sample);
        }
        coverage.tested(any);
        return any != 0;
    }

    /** Whether the depth test is the only one. */
    boolean testsDepthAlone() {
        return stencil == null && !bounded;
    }

    /**
     * Runs only the depth test on a small triangle's mask, and returns the pixels that pass. There is one sample a
     * pixel.
     */
    long testSmall(long mask, int firstPixel, DepthPlane depthPlane, long record, int layer, boolean write) {
        Surface plane = Objects.requireNonNull(depth);
        int x = firstPixel & 0xffff;
        int y = firstPixel >>> 16;
        long start = address(plane, x, y, layer, 0, function.bytes());
        long pitch = plane.rowPitch();
        depthPlane.load(record);
        long passed = 0;
        for (long rest = mask; rest != 0; rest &= rest - 1) {
            int bit = Long.numberOfTrailingZeros(rest);
            int column = bit & 7;
            int row = bit >> 3;
            float z = depthPlane.at(x + column + 0.5f, depthPlane.inRow(y + row + 0.5f));
            passed |=
                    (long) testDepth(start + row * pitch + column * (long) function.bytes(), z, write && writes) << bit;
        }
        return passed;
    }

    /** Takes the samples that fail the depth test out of some rows, and returns the union of what is left. */
    long testDepthRows(DepthPlane depthPlane, Coverage coverage, int first, int end) {
        long[] rows = coverage.rows;
        SharedVectorCode loop = depthPlane.written == null ? DEPTH_ROWS : WRITTEN_ROWS;
        if (!Cpu.HAS_FMA || !loop.isReady(16 * (end - first)) || !DepthRows.fits(function, depthPlane.columns)) {
            return depthPlane.test(function, rows, first, end);
        }
        long any = DepthWarmup.test(function, depthPlane, rows, first, end, coverage.reach, 0);
        return function.narrow
                ? any | DepthWarmup.test(function, depthPlane, rows, first, end, coverage.reach, 1)
                : any;
    }

    private void testBounds(DepthPlane depthPlane, long[] rows, int first, int end) {
        for (int row = first; row < end; row++) {
            for (long rest = rows[row]; rest != 0; rest &= rest - 1) {
                long column = Long.numberOfTrailingZeros(rest);
                if (!isInBounds(depthPlane.address + (row - first) * depthPlane.pitch + column * function.bytes())) {
                    rows[row] ^= 1L << column;
                }
            }
        }
    }

    private boolean isInBounds(long address) {
        return passesMinBound(address) && passesMaxBound(address);
    }

    boolean passesMinBound(long address) {
        return function.stored(address) >= leastBound;
    }

    boolean passesMaxBound(long address) {
        return function.stored(address) <= greatestBound;
    }

    /** Tests some samples of the row that starts at an address, and returns those that pass. */
    long testStencil(StencilFace face, long row, long columns, int reference) {
        return face.test(row, columns, reference);
    }

    /** Returns 1 if a depth passes against the texel at an address, and else 0. */
    int testDepth(long address, float z, boolean write) {
        return function.test(address, z, write);
    }

    private long testStencilAndDepth(
            Coverage coverage, DepthPlane depthPlane, Surface plane, StencilFace face, int layer, int sample) {
        long[] rows = coverage.rows;
        int origin = Coverage.index(sample, 0);
        long start = address(plane, coverage.tileX, coverage.tileY, layer, sample, 1);
        for (int row = coverage.top; row <= coverage.bottom; row++) {
            rows[origin + row] =
                    testStencil(face, start + (long) row * plane.rowPitch(), rows[origin + row], face.reference);
            coverage.united[row] = rows[origin + row];
        }
        if (depth != null) {
            testDepthRows(depthPlane, coverage, origin + coverage.top, origin + coverage.bottom + 1);
        }
        long any = 0;
        for (int row = coverage.top; row <= coverage.bottom; row++) {
            face.finish(
                    start + (long) row * plane.rowPitch(), coverage.united[row], rows[origin + row], face.reference);
            any |= rows[origin + row];
        }
        return any;
    }

    /**
     * Takes the samples that fail out of the coverage of the lanes of one segment.
     *
     * @param depths the depths that the shader wrote, if it did
     * @param references the stencil references that the shader wrote, if it did
     */
    void testLanes(
            FragmentBatch batch,
            int segment,
            DepthPlane depthPlane,
            int layer,
            float @Nullable [] depths,
            int @Nullable [] references) {
        int[] coverage = batch.coverage;
        int[] pixels = batch.pixels;
        StencilFace face = face(batch.segments.record(segment));
        depthPlane.load(batch.segments.record(segment));
        long pitch = depth == null ? 0 : depth.rowPitch();
        long bytes = function.bytes();
        for (int sample = 0; sample < samples; sample++) {
            float sampleX = pattern.x(sample) / 16f;
            float sampleY = pattern.y(sample) / 16f;
            long origin = depth == null ? 0 : address(depth, 0, 0, layer, sample, 0);
            for (int lane = batch.segments.start(segment), end = batch.segments.start(segment + 1);
                    lane < end;
                    lane++) {
                if ((coverage[lane] >> sample & 1) == 0) {
                    continue;
                }
                int x = pixels[lane] & 0xffff;
                int y = pixels[lane] >>> 16;
                float z = depths == null ? depthPlane.at(x + sampleX, depthPlane.inRow(y + sampleY)) : depths[lane];
                long address = origin + y * pitch + x * bytes;
                int passes;
                if (bounded && !isInBounds(address)) {
                    passes = 0;
                } else if (stencil == null) {
                    passes = testDepth(address, z, writes);
                } else {
                    int reference = references == null ? face.reference : references[lane];
                    passes = testStencilAndDepth(face, address(stencil, x, y, layer, sample, 1), reference, address, z);
                }
                coverage[lane] ^= (passes ^ 1) << sample;
            }
        }
    }

    private int testStencilAndDepth(StencilFace face, long stencilAddress, int reference, long depthAddress, float z) {
        int passed = (int) testStencil(face, stencilAddress, 1, reference);
        int deepEnough = passed == 0 || depth == null ? passed : testDepth(depthAddress, z, writes);
        face.finish(stencilAddress, passed, deepEnough, reference);
        return deepEnough;
    }
}
