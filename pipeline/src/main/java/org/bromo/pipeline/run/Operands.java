package org.bromo.pipeline.run;

import org.bromo.pipeline.ir.Op;
import org.jspecify.annotations.Nullable;

/** The operands and the result register of one rare instruction, each an array or a uniform's bits. */
public final class Operands {
    private final @Nullable Object[] registers = new Object[Op.COMPARAND + 1];
    private final long[] uniforms = new long[Op.COMPARAND + 1];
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
