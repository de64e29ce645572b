package org.bromo.rasterizer.fragment;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.state.DepthStencil;

/** Vulkan's "Stencil Test" for one facing. It works on the samples of a row that a mask names. */
final class StencilFace {
    /** Stands in for both faces while the stencil test is off. It is never asked to test. */
    static final StencilFace UNUSED = new StencilFace(new DepthStencil.Stencil(
            VK_STENCIL_OP_KEEP, VK_STENCIL_OP_KEEP, VK_STENCIL_OP_KEEP, VK_COMPARE_OP_ALWAYS, 0, 0, 0));

    final int reference;

    private final DepthStencil.Stencil state;

    StencilFace(DepthStencil.Stencil state) {
        this.state = state;
        reference = state.reference();
    }

    int compareOp() {
        return state.compareOp();
    }

    /** Returns the bits of a reference or a stored value that take part in the comparison. */
    int compared(int value) {
        return value & state.compareMask() & 0xff;
    }

    /** Returns the samples that pass, and applies the fail operation to the others. */
    long test(long row, long samples, int given) {
        int compare = state.compareOp();
        int mask = compared(-1);
        long passed = compare == VK_COMPARE_OP_ALWAYS ? samples : 0;
        for (long rest = samples & ~passed; rest != 0; rest &= rest - 1) {
            int column = Long.numberOfTrailingZeros(rest);
            // A VkCompareOp has a bit each for less, equal and greater.
            int order = 1 + Integer.signum((given & mask) - (Native.getByte(row + column) & mask));
            passed |= (long) (compare >> order & 1) << column;
        }
        update(state.failOp(), row, samples & ~passed, given);
        return passed;
    }

    /** Updates the samples that passed {@link #test}, of which some then passed the depth test. */
    void finish(long row, long samples, long deepEnough, int given) {
        update(state.depthFailOp(), row, samples & ~deepEnough, given);
        update(state.passOp(), row, deepEnough, given);
    }

    private void update(int op, long row, long samples, int given) {
        int mask = state.writeMask() & 0xff;
        for (long rest = op == VK_STENCIL_OP_KEEP || mask == 0 ? 0 : samples; rest != 0; rest &= rest - 1) {
            long address = row + Long.numberOfTrailingZeros(rest);
            int stored = Native.getByte(address) & 0xff;
            int updated =
                    switch (op) {
                        case VK_STENCIL_OP_ZERO -> 0;
                        case VK_STENCIL_OP_REPLACE -> given;
                        case VK_STENCIL_OP_INCREMENT_AND_CLAMP -> Math.min(stored + 1, 0xff);
                        case VK_STENCIL_OP_DECREMENT_AND_CLAMP -> Math.max(stored - 1, 0);
                        case VK_STENCIL_OP_INVERT -> ~stored;
                        case VK_STENCIL_OP_INCREMENT_AND_WRAP -> stored + 1;
                        default -> stored - 1;
                    };
            Native.putByte(address, (byte) ((updated & mask) | (stored & ~mask)));
        }
    }
}
