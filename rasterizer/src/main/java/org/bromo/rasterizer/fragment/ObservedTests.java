package org.bromo.rasterizer.fragment;

import static org.lwjgl.vulkan.VK10.VK_COMPARE_OP_ALWAYS;
import static org.lwjgl.vulkan.VK10.VK_COMPARE_OP_GREATER_OR_EQUAL;
import static org.lwjgl.vulkan.VK10.VK_COMPARE_OP_LESS_OR_EQUAL;

import java.util.Objects;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.spans.DepthFunction;
import org.bromo.rasterizer.spans.DepthPlane;
import org.bromo.rasterizer.state.DepthStencil;

/**
 * The fragment tests, with a report of their results at one pixel. Each override runs the real step and passes on what
 * that returned. This is the only subclass of {@link DepthStencilUnit}, and is made only while a pixel is watched.
 * In all other processes each call of a step therefore meets one class, and the JIT can inline it.
 */
final class ObservedTests extends DepthStencilUnit {
    private static final int NONE = -1;

    private final SampleObserver observer;
    private final FragmentPlan plan;
    private final int x;
    private final int y;
    private final int layer;

    /** The pixel's samples that the current batch held after the latest mask. */
    private int unmasked;

    ObservedTests(FragmentPlan plan, int viewport, int x, int y, int layer, SampleObserver observer) {
        super(plan.state, plan.target, plan.state.viewports().get(viewport));
        this.plan = plan;
        this.x = x;
        this.y = y;
        this.layer = layer;
        this.observer = observer;
    }

    /** Notes the pixel's samples in a batch that has been shaded. */
    void beforeMasks(FragmentBatch batch) {
        unmasked = samplesIn(batch);
    }

    /** Reports the samples that a mask has just taken out of the batch. */
    void afterMask(SampleObserver.Mask mask, FragmentBatch batch) {
        int left = samplesIn(batch);
        observer.masked(mask, unmasked & ~left);
        unmasked = left;
    }

    private int samplesIn(FragmentBatch batch) {
        int samples = 0;
        for (int lane = 0; lane < batch.count; lane++) {
            samples |= batch.pixels[lane] == (x | y << 16) ? batch.coverage[lane] : 0;
        }
        return samples;
    }

    @Override
    boolean test(Coverage coverage, DepthPlane depthPlane, long record, int testedLayer, boolean write) {
        boolean any = super.test(coverage, depthPlane, record, testedLayer, write);
        if (!write) {
            observer.culledEarly();
        }
        return any;
    }

    @Override
    long testSmall(long mask, int firstPixel, DepthPlane depthPlane, long record, int testedLayer, boolean write) {
        long passed = super.testSmall(mask, firstPixel, depthPlane, record, testedLayer, write);
        if (!write) {
            observer.culledEarly();
        }
        return passed;
    }

    @Override
    boolean passesMinBound(long address) {
        boolean passed = super.passesMinBound(address);
        reportBound(address, bounds().min(), VK_COMPARE_OP_LESS_OR_EQUAL, passed);
        return passed;
    }

    @Override
    boolean passesMaxBound(long address) {
        boolean passed = super.passesMaxBound(address);
        reportBound(address, bounds().max(), VK_COMPARE_OP_GREATER_OR_EQUAL, passed);
        return passed;
    }

    private DepthStencil.BoundsTest bounds() {
        return Objects.requireNonNull(plan.state.depthStencil().boundsTest());
    }

    private void reportBound(long address, float bound, int compareOp, boolean passed) {
        int sample = sampleAt(address);
        if (sample != NONE) {
            observer.boundTested(sample, bound, compareOp, depthBits(address), passed);
        }
    }

    @Override
    long testStencil(StencilFace face, long row, long columns, int reference) {
        Surface stencil = Objects.requireNonNull(plan.target.stencil());
        for (int sample = 0; sample < plan.samples; sample++) {
            long column = address(stencil, x, y, layer, sample, 1) - row;
            if (column >= 0 && column < Long.SIZE && (columns >>> column & 1) != 0) {
                int stored = face.compared(Native.getByte(row + column));
                long passed = super.testStencil(face, row, columns, reference);
                observer.stencilTested(
                        sample, face.compared(reference), face.compareOp(), stored, (passed >>> column & 1) != 0);
                return passed;
            }
        }
        return super.testStencil(face, row, columns, reference);
    }

    @Override
    int testDepth(long address, float z, boolean write) {
        int stored = depthBits(address);
        int passes = super.testDepth(address, z, write);
        int sample = sampleAt(address);
        if (sample != NONE) {
            reportDepth(sample, z, stored, passes != 0);
        }
        return passes;
    }

    @Override
    long testDepthRows(DepthPlane depthPlane, Coverage coverage, int first, int end) {
        int sample = first / Chunk.TILE;
        int row = Coverage.index(sample, y - coverage.tileY);
        int column = x - coverage.tileX;
        if (row < first || row >= end || (coverage.rows[row] >>> column & 1) == 0) {
            return super.testDepthRows(depthPlane, coverage, first, end);
        }
        int stored = depthBits(depthAddress(sample));
        long any = super.testDepthRows(depthPlane, coverage, first, end);
        float z = depthPlane.depth(function, column, row, first);
        reportDepth(sample, z, stored, (coverage.rows[row] >>> column & 1) != 0);
        return any;
    }

    /** With only the bounds test on, depths go through a comparison that always passes, which is no test to report. */
    private void reportDepth(int sample, float z, int stored, boolean passed) {
        if (plan.state.depthStencil().depthTest() != null) {
            observer.depthTested(sample, quantized(z), function.compare, stored, passed);
        }
    }

    /** Returns the bits that the depth function makes of a depth, by letting it store the depth in a spare texel. */
    private int quantized(float z) {
        long texel = Native.allocate(Integer.BYTES);
        try {
            int bits = Integer.bitCount(function.mask);
            new DepthFunction(bits, function.least, function.greatest, VK_COMPARE_OP_ALWAYS).test(texel, z, true);
            return depthBits(texel);
        } finally {
            Native.free(texel);
        }
    }

    private int depthBits(long address) {
        return Float.floatToRawIntBits(function.stored(address));
    }

    private long depthAddress(int sample) {
        return address(Objects.requireNonNull(plan.target.depth()), x, y, layer, sample, function.bytes());
    }

    /** Returns which of the pixel's samples has its depth at an address, or {@link #NONE}. */
    private int sampleAt(long address) {
        for (int sample = 0; sample < plan.samples; sample++) {
            if (depthAddress(sample) == address) {
                return sample;
            }
        }
        return NONE;
    }
}
