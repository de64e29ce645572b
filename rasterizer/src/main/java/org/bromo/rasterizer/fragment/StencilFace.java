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
        int first = Long.numberOfTrailingZeros(samples);
        int last = lastWindow(samples);
        long passed = 0;
        if (last < first) {
            for (long rest = samples; rest != 0; rest &= rest - 1) {
                int column = Long.numberOfTrailingZeros(rest);
                passed |=
                        (passes(Native.getByte(row + column) & mask, wanted, onLess, onEqual, onGreater) & 1) << column;
            }
        } else {
            passed = passes(Native.getLong(row + last) & mask, wanted, onLess, onEqual, onGreater) << last;
            for (long column = first; column < last; column += Long.BYTES) {
                passed |= passes(Native.getLong(row + column) & mask, wanted, onLess, onEqual, onGreater) << column;
            }
            passed &= samples;
        }
        update(state.failOp(), row, samples & ~passed, given);
        return passed;
    }

    /** Compares eight bytes, and returns a bit for each. */
    private static long passes(long stored, long wanted, long onLess, long onEqual, long onGreater) {
        long tops = onEqual;
        if (onLess == onGreater) {
            long differs = stored ^ wanted;
            tops ^= (differs | ((differs | TOPS) - ONES)) & onLess;
        } else {
            tops ^= onLess != 0 ? less(wanted, stored) : less(stored, wanted);
        }
        return ((tops & TOPS) * GATHER_TOPS) >>> 56;
    }

    /** Updates the samples that passed {@link #test}, of which some then passed the depth test. */
    void finish(long row, long samples, long deepEnough, int given) {
        update(state.depthFailOp(), row, samples & ~deepEnough, given);
        update(state.passOp(), row, deepEnough, given);
    }

    private void update(int op, long row, long samples, int given) {
        long mask = state.writeMask() & 0xff;
        if (op == VK_STENCIL_OP_KEEP || mask == 0 || samples == 0) {
            return;
        }
        long column = Long.numberOfTrailingZeros(samples);
        int last = lastWindow(samples);
        if (last < column) {
            for (long rest = samples; rest != 0; rest &= rest - 1) {
                long address = row + Long.numberOfTrailingZeros(rest);
                Native.putByte(address, (byte) updated(op, Native.getByte(address), given, mask));
            }
            return;
        }
        // The last window may overlap the one before it. Both start from the old bytes, and so store the same new ones.
        long end = updated(op, Native.getLong(row + last), given, spread(samples >>> last) * mask);
        for (; column < last; column += Long.BYTES) {
            long stored = Native.getLong(row + column);
            Native.putLong(row + column, updated(op, stored, given, spread(samples >>> column) * mask));
        }
        Native.putLong(row + last, end);
    }

    private static long updated(int op, long stored, int given, long written) {
        return stored ^ ((stored ^ apply(op, stored, given)) & written);
    }

    /**
     * Returns the last column at which a window of eight may begin. Windows stay between the first sample and the last,
     * since other bytes may belong to another tile, or to no image. Samples that lie closer are taken one by one.
     */
    private static int lastWindow(long samples) {
        return Long.SIZE - Long.BYTES - Long.numberOfLeadingZeros(samples);
    }

    /** Turns the lowest eight bits into eight bytes that are 0 or 1. */
    private static long spread(long bits) {
        return (((bits & 0xff) * ONES & DIAGONAL) + ~TOPS) >>> 7 & ONES;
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
