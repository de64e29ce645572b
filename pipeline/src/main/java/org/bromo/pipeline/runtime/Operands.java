package org.bromo.pipeline.runtime;

import java.util.Arrays;
import org.bromo.pipeline.ir.Op;
import org.jspecify.annotations.Nullable;

/**
 * The operands and the result register of one memory access for {@link CheckedAccess#perLane}. Each operand is a
 * register's array or a uniform value's bits.
 */
public final class Operands {
    private final @Nullable Object[] registers = new Object[Op.COMPARAND + 1];
    private final long[] uniforms = new long[Op.COMPARAND + 1];
    private final long[] addresses = new long[RegisterFile.MAX_LANES];
    private final int[][] repeated = new int[Op.MASK + 1][];
    private @Nullable Object result;

    public Operands varying(int index, Object register) {
        registers[index] = register;
        return this;
    }

    public Operands uniform(int index, long bits) {
        registers[index] = null;
        uniforms[index] = bits;
        return this;
    }

    public Operands result(@Nullable Object register) {
        result = register;
        return this;
    }

    @Nullable
    Object result() {
        return result;
    }

    /** Returns the address that each lane accesses, which is zero if the lane is masked off or out of range. */
    long[] addresses(int bytes, int first, int end) {
        long[] bases = addresses;
        if (registers[Op.BASE] instanceof long[] own) {
            bases = own;
        } else {
            Arrays.fill(bases, first, end, uniforms[Op.BASE]);
        }
        int[] limits = ints(Op.LIMIT, first, end);
        int[] offsets = ints(Op.OFFSET, first, end);
        int[] mask = ints(Op.MASK, first, end);
        int displacement = (int) uniforms[Op.DISPLACEMENT];
        for (int lane = first; lane < end; lane++) {
            addresses[lane] = mask[lane] == 0
                    ? 0
                    : CheckedAccess.address(bases[lane], limits[lane], offsets[lane] + displacement, bytes);
        }
        return addresses;
    }

    private int[] ints(int index, int first, int end) {
        if (registers[index] instanceof int[] own) {
            return own;
        }
        if (repeated[index] == null) {
            repeated[index] = new int[RegisterFile.MAX_LANES];
        }
        Arrays.fill(repeated[index], first, end, (int) uniforms[index]);
        return repeated[index];
    }

    long get(int index, int lane) {
        Object register = registers[index];
        return register == null ? uniforms[index] : RegisterBits.get(register, lane);
    }

    void setResult(int lane, long bits) {
        if (result != null) {
            RegisterBits.set(result, lane, bits);
        }
    }
}
