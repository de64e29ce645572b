package org.bromo.pipeline.ir;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value's operation and operands as a hash key: two instructions with equal keys compute the same. */
public final class Expression {
    private final Op op;
    private final Type type;
    private final long immediate;
    private final @Nullable Object detail;
    private final Value[] operands;
    private final int hash;

    Expression(Op op, Type type, long immediate, @Nullable Object detail, Value[] operands) {
        this.op = op;
        this.type = type;
        this.immediate = immediate;
        this.detail = detail;
        this.operands = operands;
        int sum = (op.ordinal() * 8 + type.ordinal()) * 31 + Long.hashCode(immediate) + Objects.hashCode(detail);
        for (Value operand : operands) {
            sum = sum * 0x01000193 + operand.id;
        }
        this.hash = sum;
    }

    public static Expression of(Value value) {
        Value[] operands = new Value[value.arity()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = value.operand(i);
        }
        return new Expression(value.op, value.type, value.immediate, value.detail, operands);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Expression that
                && hash == that.hash
                && op == that.op
                && type == that.type
                && immediate == that.immediate
                && Objects.equals(detail, that.detail)
                && Arrays.equals(operands, that.operands);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
