package org.bromo.rasterizer.fragment;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.state.DepthStencil;

/**
 * Vulkan's "Stencil Test" for one facing. It works on the samples of a row that a mask names, eight at a time in the
 * bytes of a long.
 */
final class StencilFace {
    /** Stands in for both faces while the stencil test is off. It is never asked to test. */
    static final StencilFace UNUSED = new StencilFace(new DepthStencil.Stencil(
            VK_STENCIL_OP_KEEP, VK_STENCIL_OP_KEEP, VK_STENCIL_OP_KEEP, VK_COMPARE_OP_ALWAYS, 0, 0, 0));

    // These have the lowest bit of each byte, the highest, and bit n of byte n.
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long TOPS = 0x8080_8080_8080_8080L;
    private static final long DIAGONAL = 0x8040_2010_0804_0201L;

    /** Multiplying by this collects the top bits of all bytes in the highest byte. */
    private static final long GATHER_TOPS = 0x0002_0408_1020_4081L;

    /** This stands for a last window where the samples lie too close together for any, and are taken one by one. */
    private static final int NO_WINDOW = Long.SIZE;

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
        if (compare == VK_COMPARE_OP_ALWAYS) {
            return samples;
        }
        long mask = compared(-1) * ONES;
        long wanted = compared(given) * ONES;
        // A VkCompareOp has a bit each for less, equal and greater.
        long onEqual = -(compare >> 1 & 1);
        long onLess = -(compare & 1) ^ onEqual;
        long onGreater = -(compare >> 2) ^ onEqual;
        int last = lastWindow(samples);
        long passed = 0;
        for (long rest = samples; rest != 0; ) {
            int column = column(rest, last);
            long stored = load(row + column, last) & mask;
            long tops = (less(wanted, stored) & onLess) ^ (less(stored, wanted) & onGreater) ^ onEqual;
            long window = rest & (last == NO_WINDOW ? 1L : 0xffL) << column;
            passed |= ((((tops & TOPS) * GATHER_TOPS) >>> 56) << column) & window;
            rest ^= window;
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
        long mask = state.writeMask() & 0xff;
        if (op == VK_STENCIL_OP_KEEP || mask == 0) {
            return;
        }
        int last = lastWindow(samples);
        for (long rest = samples; rest != 0; ) {
            int column = column(rest, last);
            long window = rest >>> column & (last == NO_WINDOW ? 1 : 0xff);
            long stored = load(row + column, last);
            long updated = stored ^ ((stored ^ apply(op, stored, given)) & spread(window) * mask);
            if (last == NO_WINDOW) {
                Native.putByte(row + column, (byte) updated);
            } else {
                Native.putLong(row + column, updated);
            }
            rest ^= window << column;
        }
    }

    /**
     * Returns the last column at which a window of eight may begin. Windows stay between the first sample and the last,
     * since other bytes may belong to another tile, or to no image.
     */
    private static int lastWindow(long samples) {
        int last = Long.SIZE - Long.BYTES - Long.numberOfLeadingZeros(samples);
        return last < Long.numberOfTrailingZeros(samples) ? NO_WINDOW : last;
    }

    private static int column(long samples, int lastWindow) {
        return Math.min(Long.numberOfTrailingZeros(samples), lastWindow);
    }

    private static long load(long address, int lastWindow) {
        return lastWindow == NO_WINDOW ? Native.getByte(address) : Native.getLong(address);
    }

    /** Turns eight bits into eight bytes that are 0 or 1. */
    private static long spread(long bits) {
        return ((bits * ONES & DIAGONAL) + ~TOPS) >>> 7 & ONES;
    }

    /** Compares unsigned bytes, and gives each result in the byte's top bit. */
    private static long less(long a, long b) {
        return (~a & b) | (~(a ^ b) & ~((a | TOPS) - (b & ~TOPS)));
    }

    private static long apply(int op, long stored, int given) {
        return switch (op) {
            case VK_STENCIL_OP_ZERO -> 0;
            case VK_STENCIL_OP_REPLACE -> (given & 0xff) * ONES;
            case VK_STENCIL_OP_INCREMENT_AND_CLAMP -> incrementAndClamp(stored);
            case VK_STENCIL_OP_DECREMENT_AND_CLAMP -> ~incrementAndClamp(~stored);
            case VK_STENCIL_OP_INVERT -> ~stored;
            case VK_STENCIL_OP_INCREMENT_AND_WRAP -> increment(stored);
            default -> ~increment(~stored);
        };
    }

    private static long increment(long bytes) {
        return ((bytes & ~TOPS) + ONES) ^ (bytes & TOPS);
    }

    private static long incrementAndClamp(long bytes) {
        long wrapped = increment(bytes);
        return wrapped | ((bytes & ~wrapped) >>> 7 & ONES) * 0xff;
    }
}
