package org.bromo.pipeline.shader;

import java.util.Arrays;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;

/**
 * The longs of the {@link BindingBlock} that a shader may read. Draws that agree in those longs look alike to the
 * shader. A <em>packed copy</em> of a block holds only those longs, and begins with the push constants at their own
 * offsets.
 */
public final class BindingUsage {
    private static final int LONGS = Math.ceilDiv(BindingBlock.BYTES, Long.BYTES);
    private static final int PUSH_LONGS = BindingBlock.MAX_PUSH_CONSTANT_BYTES / Long.BYTES;

    private final int[] offsets;
    private final int pushed;
    private final boolean readsAllocations;

    BindingUsage(Program program) {
        boolean[] read = new boolean[LONGS];
        for (Value value : program.instructions()) {
            for (int i = 0; i < value.arity(); i++) {
                if (value.operand(i).op == Op.INPUT && value.operand(i).port().equals(Ports.RESOURCES)) {
                    mark(read, value, i);
                }
            }
        }
        int pushEnd = PUSH_LONGS;
        while (pushEnd > 0 && !read[pushEnd - 1]) {
            pushEnd--;
        }
        int[] found = new int[LONGS];
        int count = 0;
        for (int i = 0; i < LONGS; i++) {
            if (read[i] || i < pushEnd) {
                found[count++] = Long.BYTES * i;
            }
        }
        offsets = Arrays.copyOf(found, count);
        pushed = pushEnd;
        readsAllocations = read[BindingBlock.ALLOCATIONS / Long.BYTES];
    }

    private static void mark(boolean[] read, Value user, int operand) {
        long first = 0;
        long end = BindingBlock.BYTES;
        if (user.op == Op.LOAD && operand == Op.BASE && user.operand(Op.LIMIT).isConstant()) {
            end = Math.min(end, Integer.toUnsignedLong((int) user.operand(Op.LIMIT).immediate));
            Value offset = user.operand(Op.OFFSET);
            Value displacement = user.operand(Op.DISPLACEMENT);
            if (offset.isConstant() && displacement.isConstant()) {
                first = Integer.toUnsignedLong((int) (offset.immediate + displacement.immediate));
                end = Math.min(end, first + user.width());
            }
        }
        if (first < end) {
            Arrays.fill(read, (int) first / Long.BYTES, Math.ceilDiv((int) end, Long.BYTES), true);
        }
    }

    boolean readsPushConstants() {
        return pushed > 0;
    }

    /** Whether the shader may look up a device address. */
    public boolean readsAllocations() {
        return readsAllocations;
    }

    /** The length of the block's first part, which has all but the dynamic offsets after the last that is read. */
    public int leadingBytes() {
        return Math.max(
                BindingBlock.DYNAMIC_OFFSETS, offsets.length == 0 ? 0 : offsets[offsets.length - 1] + Long.BYTES);
    }

    public int packedBytes() {
        return Long.BYTES * offsets.length;
    }

    public void pack(long resources, long packed) {
        for (int i = 0; i < offsets.length; i++) {
            Native.putLong(packed + (long) Long.BYTES * i, Native.getLong(resources + offsets[i]));
        }
    }

    public void unpack(long packed, long resources) {
        for (int i = 0; i < offsets.length; i++) {
            Native.putLong(resources + offsets[i], Native.getLong(packed + (long) Long.BYTES * i));
        }
    }

    public boolean agree(long resources, long others) {
        long difference = 0;
        for (int offset : offsets) {
            difference |= Native.getLong(resources + offset) ^ Native.getLong(others + offset);
        }
        return difference == 0;
    }

    /** Compares packed copies, with or without their push constants. */
    public boolean agreePacked(long packed, long other, boolean inPushConstants) {
        long difference = 0;
        for (long at = inPushConstants ? 0 : (long) Long.BYTES * pushed; at < packedBytes(); at += Long.BYTES) {
            difference |= Native.getLong(packed + at) ^ Native.getLong(other + at);
        }
        return difference == 0;
    }
}
