package org.bromo.rasterizer.fragment;

import static org.lwjgl.vulkan.VK10.VK_COMPARE_OP_ALWAYS;
import static org.lwjgl.vulkan.VK10.VK_COMPARE_OP_NOT_EQUAL;
import static org.lwjgl.vulkan.VK10.VK_STENCIL_OP_DECREMENT_AND_CLAMP;
import static org.lwjgl.vulkan.VK10.VK_STENCIL_OP_DECREMENT_AND_WRAP;
import static org.lwjgl.vulkan.VK10.VK_STENCIL_OP_INCREMENT_AND_CLAMP;
import static org.lwjgl.vulkan.VK10.VK_STENCIL_OP_INCREMENT_AND_WRAP;
import static org.lwjgl.vulkan.VK10.VK_STENCIL_OP_INVERT;
import static org.lwjgl.vulkan.VK10.VK_STENCIL_OP_REPLACE;
import static org.lwjgl.vulkan.VK10.VK_STENCIL_OP_ZERO;

import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.DepthRow;
import org.bromo.pipeline.records.SamplePattern;
import org.bromo.pipeline.run.SharedVectorCode;
import org.bromo.pipeline.vector.DepthRows;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.state.DepthStencil;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Viewport;
import org.jspecify.annotations.Nullable;

/**
 * The bounds, stencil and depth tests of one viewport, sample by sample in primitive order. Depths are compared as
 * integers: the levels of a fixed-point format, or the bits of a float, which order alike from 0 to 1.
 */
final class DepthStencilUnit {
    /** Given in place of a stencil reference that the shader did not write. */
    private static final int STATE_REFERENCE = -1;

    private static final SharedVectorCode DEPTH_ROWS = new SharedVectorCode() {
        private final long memory = Native.allocate(4 * Chunk.TILE);
        private final DepthRow test = new DepthRow();

        @Override
        protected void exercise(Object register) {
            test.lastStart = Chunk.TILE - 8;
            DepthRows.test(test, memory, -1L << 43, 0);
        }
    };

    private final DepthStencil state;
    private final @Nullable Surface depth;
    private final @Nullable Surface stencil;
    /** The depth attachment, if the depth test is the only one. */
    private final @Nullable Surface depthAlone;

    private final int areaEnd;
    private final int samples;
    private final int compare;
    private final boolean writes;
    private final boolean narrow;

    /** The greatest level, or 0 for floats. */
    private final int levels;

    private final int depthMask;
    private final int leastBits;
    private final int greatestBits;
    private final int leastBound;
    private final int greatestBound;

    DepthStencilUnit(DrawState draw, RenderTarget target, Viewport viewport) {
        state = draw.depthStencil();
        depth = state.depthTest() || state.boundsTest() ? target.depth() : null;
        stencil = state.stencilTest() ? target.stencil() : null;
        depthAlone = stencil == null && !state.boundsTest() ? depth : null;
        areaEnd = target.area().x() + target.area().width();
        samples = draw.multisample().samples();
        compare = state.depthTest() ? state.depthCompare() : VK_COMPARE_OP_ALWAYS;
        writes = state.depthTest() && state.depthWrite();
        int bits = depth == null ? 32 : depth.format().bits(0);
        narrow = bits == 16;
        levels = bits == 32 ? 0 : (1 << bits) - 1;
        depthMask = bits == 32 ? Integer.MAX_VALUE : levels;
        boolean clamps = draw.rasterization().depthClamp();
        leastBits = unitBits(clamps ? Math.min(viewport.minDepth(), viewport.maxDepth()) : 0);
        greatestBits = unitBits(clamps ? Math.max(viewport.minDepth(), viewport.maxDepth()) : 1);
        leastBound = state.boundsTest() ? level(unitBits(state.minBound())) : 0;
        greatestBound = state.boundsTest() ? level(unitBits(state.maxBound())) : Integer.MAX_VALUE;
    }

    private static int unitBits(float value) {
        return Math.clamp(Float.floatToIntBits(value), 0, Float.floatToIntBits(1));
    }

    boolean isActive() {
        return depth != null || stencil != null;
    }

    boolean mayWrite() {
        return stencil != null || (depth != null && writes);
    }

    /** Whether a sample that fails now must also fail after the writes of the fragments that wait to be shaded. */
    boolean canCullEarly() {
        return stencil == null && !(writes && (state.boundsTest() || compare == VK_COMPARE_OP_NOT_EQUAL));
    }

    private int level(int bits) {
        return levels == 0
                ? bits
                : (int) Double.doubleToRawLongBits(Float.intBitsToFloat(bits) * (double) levels + 0x1p52);
    }

    /** A NaN is the greatest depth, whatever its sign. */
    private int clampedLevel(float z) {
        return level(Math.min(Math.max(Float.floatToIntBits(z), leastBits), greatestBits));
    }

    /** A {@code VkCompareOp} has a bit each for less, equal and greater. Both numbers are at least zero. */
    private static boolean passes(int op, int value, int stored) {
        return (op >> (1 + ((value - stored) >> 31) + ((stored - value) >>> 31)) & 1) != 0;
    }

    private static long address(Surface surface, int x, int y, int layer, int sample, int bytes) {
        return surface.address()
                + layer * surface.layerPitch()
                + sample * surface.samplePitch()
                + (long) y * surface.rowPitch()
                + (long) x * bytes;
    }

    /**
     * Takes the samples that fail out of a triangle's coverage, and returns whether any are left.
     *
     * @param write false to cull only
     */
    boolean test(Coverage coverage, DepthPlane plane, int layer, boolean write) {

        DepthRow vectors = vectorTest(coverage, plane, write);
        long any = 0;
        for (int sample = 0; sample < samples; sample++) {
            float x = coverage.tileX + SamplePattern.x(samples, sample) / 16f;
            float y = coverage.tileY + SamplePattern.y(samples, sample) / 16f;
            for (int row = coverage.top; row <= coverage.bottom; row++) {
                long bits = coverage.rows[Coverage.index(sample, row)];
                if (bits == 0) {
                    continue;
                }
                float inRow = plane.inRow(y + row);
                if (depthAlone != null) {
                    long address =
                            address(depthAlone, coverage.tileX, coverage.tileY + row, layer, sample, narrow ? 2 : 4);
                    if (vectors != null) {
                        vectors.x = x;
                        bits = DepthRows.test(vectors, address, bits, inRow);
                    } else {
                        bits = testDepths(address, bits, plane, x, inRow, write && writes);
                    }
                } else {
                    for (long rest = bits; rest != 0; rest &= rest - 1) {
                        int column = Long.numberOfTrailingZeros(rest);
                        int pixel = (coverage.tileX + column) | (coverage.tileY + row) << 16;
                        if (!test(
                                pixel,
                                layer,
                                sample,
                                plane.at(x + column, inRow),
                                plane.front,
                                STATE_REFERENCE,
                                write)) {
                            bits &= ~(1L << column);
                        }
                    }
                }
                coverage.rows[Coverage.index(sample, row)] = bits;
                any |= bits;
            }
        }
        return any != 0;
    }

    /** Returns null where the rows are tested in scalars, as they are if a depth may be a NaN. */
    private @Nullable DepthRow vectorTest(Coverage coverage, DepthPlane plane, boolean write) {
        DepthRow test = plane.row;
        test.lastStart = Math.min(areaEnd - coverage.tileX, Chunk.TILE) - 8;
        if (depthAlone == null
                || levels != 0
                || test.lastStart < 0
                || !plane.isModest()
                || !DEPTH_ROWS.isReady(8 * (coverage.bottom - coverage.top + 1) * samples)) {
            return null;
        }
        test.origin = plane.originX;
        test.slope = plane.slopeX;
        test.least = leastBits;
        test.greatest = greatestBits;
        test.compare = compare & VK_COMPARE_OP_ALWAYS;
        test.write = write && writes ? -1 : 0;
        return test;
    }

    private long testDepths(long row, long bits, DepthPlane plane, float x, float inRow, boolean write) {
        long passed = 0;
        for (long rest = bits; rest != 0; rest &= rest - 1) {
            int column = Long.numberOfTrailingZeros(rest);
            if (testDepth(row + (narrow ? 2L : 4L) * column, plane.at(x + column, inRow), write)) {
                passed |= 1L << column;
            }
        }
        return passed;
    }

    private boolean testDepth(long address, float z, boolean write) {
        int level = clampedLevel(z);
        boolean passes = passes(compare, level, readDepth(address));
        if (passes && write) {
            writeDepth(address, level);
        }
        return passes;
    }

    private int readDepth(long address) {
        return (narrow ? Native.getShort(address) : Native.getInt(address)) & depthMask;
    }

    private void writeDepth(long address, int level) {
        if (narrow) {
            Native.putShort(address, (short) level);
        } else {
            Native.putInt(address, level);
        }
    }

    /**
     * Takes the samples that fail out of the coverage of some lanes of one primitive.
     *
     * @param depths what the shader wrote, if it did
     */
    void testLanes(
            Fragments batch,
            int first,
            int end,
            DepthPlane plane,
            int layer,
            float @Nullable [] depths,
            int @Nullable [] references) {
        int[] coverage = batch.coverage;
        int[] pixels = batch.pixels;
        for (int sample = 0; sample < samples; sample++) {
            float sampleX = SamplePattern.x(samples, sample) / 16f;
            float sampleY = SamplePattern.y(samples, sample) / 16f;
            long origin = depthAlone == null ? 0 : address(depthAlone, 0, 0, layer, sample, 0);
            long pitch = depthAlone == null ? 0 : depthAlone.rowPitch();
            for (int lane = first; lane < end; lane++) {
                if ((coverage[lane] >> sample & 1) == 0) {
                    continue;
                }
                int x = pixels[lane] & 0xffff;
                int y = pixels[lane] >>> 16;
                float z = depths == null ? plane.at(x + sampleX, plane.inRow(y + sampleY)) : depths[lane];
                int reference = references == null ? STATE_REFERENCE : references[lane] & 0xff;
                boolean passes = origin != 0
                        ? testDepth(origin + y * pitch + (narrow ? 2L : 4L) * x, z, writes)
                        : test(pixels[lane], layer, sample, z, plane.front, reference, true);
                coverage[lane] &= ~((passes ? 0 : 1) << sample);
            }
        }
    }

    /** All three tests, for one sample. */
    private boolean test(int pixel, int layer, int sample, float z, boolean front, int reference, boolean write) {
        int x = pixel & 0xffff;
        int y = pixel >>> 16;
        long depthAddress = 0;
        int level = 0;
        boolean passes = true;
        if (depth != null) {
            depthAddress = address(depth, x, y, layer, sample, narrow ? 2 : 4);
            int stored = readDepth(depthAddress);
            if (stored < leastBound || stored > greatestBound) {
                return false;
            }
            level = clampedLevel(z);
            passes = passes(compare, level, stored);
        }
        if (stencil != null) {
            passes = testStencil(
                    address(stencil, x, y, layer, sample, 1), front ? state.front() : state.back(), reference, passes);
        }
        if (passes && write && writes && depth != null) {
            writeDepth(depthAddress, level);
        }
        return passes;
    }

    private static boolean testStencil(long address, DepthStencil.Stencil face, int given, boolean depthPasses) {
        int reference = (given == STATE_REFERENCE ? face.reference() : given) & 0xff;
        int stored = Native.getByte(address) & 0xff;
        boolean passes = passes(face.compareOp(), reference & face.compareMask(), stored & face.compareMask());
        int updated =
                switch (passes ? (depthPasses ? face.passOp() : face.depthFailOp()) : face.failOp()) {
                    case VK_STENCIL_OP_ZERO -> 0;
                    case VK_STENCIL_OP_REPLACE -> reference;
                    case VK_STENCIL_OP_INCREMENT_AND_CLAMP -> Math.min(stored + 1, 0xff);
                    case VK_STENCIL_OP_DECREMENT_AND_CLAMP -> Math.max(stored - 1, 0);
                    case VK_STENCIL_OP_INVERT -> ~stored;
                    case VK_STENCIL_OP_INCREMENT_AND_WRAP -> stored + 1;
                    case VK_STENCIL_OP_DECREMENT_AND_WRAP -> stored - 1;
                    default -> stored;
                };
        Native.putByte(address, (byte) ((updated & face.writeMask()) | (stored & ~face.writeMask())));
        return passes && depthPasses;
    }
}
