package org.bromo.pipeline.ir;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An instruction and its result. Constants and inputs stand in no region, and phis stand in their loop's list. */
public final class Value implements Node {
    /** The value's number. Numbers are dense within a program, so that passes can keep their facts in arrays. */
    public final int id;

    public final Op op;
    public final Type type;

    /** A constant's bits, 32-bit ones sign-extended, or what the {@link Op} calls its immediate. */
    public final long immediate;

    /** The {@link Port}, {@link Space} or {@link Callee} of an operation that has one. */
    public final @Nullable Object detail;

    public final @Nullable SourceLine line;

    /** Whether lanes may differ. Until uniformity is analysed, every phi counts as varying. */
    public boolean varying;

    final Value[] operands;

    /** Whether the value is also right in lanes that are masked off, so that a derivative may read those lanes. */
    boolean validInInactiveLanes;

    /** Whether a sum may fuse this product into an {@code FMA}. */
    boolean contractible;

    /** The innermost loop in which the builder made it. */
    @Nullable
    Iteration home;

    private @Nullable Value replacement;

    Value(
            int id,
            Op op,
            Type type,
            long immediate,
            @Nullable Object detail,
            @Nullable SourceLine line,
            Value[] operands) {
        this.id = id;
        this.op = op;
        this.type = type;
        this.immediate = immediate;
        this.detail = detail;
        this.line = line;
        this.operands = operands;
    }

    public int arity() {
        return operands.length;
    }

    public Value operand(int index) {
        Value operand = operands[index];
        if (operand.replacement != null) {
            operand = operand.current();
            operands[index] = operand;
        }
        return operand;
    }

    public void setOperand(int index, Value operand) {
        operands[index] = operand;
    }

    /** Makes every use read {@code other} instead. The caller takes this instruction out of its region. */
    public void replaceWith(Value other) {
        if (other != this) {
            replacement = other;
        }
    }

    /** Returns what stands for this value after all replacements. */
    public Value current() {
        Value value = this;
        while (value.replacement != null) {
            value = value.replacement;
        }
        return value;
    }

    /** Applies the rule that makes a value varying to the present state of its operands. */
    public boolean dependsOnLane() {
        return switch (op) {
            case INPUT -> port().varying();
            case LANE, BALLOT, ATOMIC, CALL, RESULT, STORE, LOAD_VOLATILE -> true;
            case FIRST -> false;
            case SHUFFLE -> operand(0).varying;
            case LOAD -> operand(Op.BASE).varying || operand(Op.LIMIT).varying || operand(Op.OFFSET).varying;
            default -> hasVaryingOperand();
        };
    }

    private boolean hasVaryingOperand() {
        for (int i = 0; i < operands.length; i++) {
            if (operand(i).varying) {
                return true;
            }
        }
        return false;
    }

    public boolean isConstant() {
        return op == Op.CONSTANT;
    }

    /** Whether this is the constant with these bits. */
    public boolean is(long bits) {
        return op == Op.CONSTANT && immediate == bits;
    }

    /** Whether this is four times the lane's index, at which offset the lanes access a row of words. */
    public boolean isLaneOffset() {
        return op == Op.SHL && operand(0).op == Op.LANE && operand(1).is(2);
    }

    public boolean isWorkgroupBarrier() {
        return op == Op.BARRIER && (immediate & Op.WORKGROUP) != 0;
    }

    /** Whether it must run even if nothing uses its result. */
    public boolean hasEffect() {
        return op == Op.OUTPUT || writtenSpaces() != 0;
    }

    /** The {@link Space#bit}s of the writable spaces that it reads. */
    public int readSpaces() {
        return op == Op.LOAD || op == Op.CALL ? space().bit() & ~Space.CONSTANT.bit() : 0;
    }

    /** The {@link Space#bit}s of the spaces whose reads and writes may not pass it. */
    public int writtenSpaces() {
        return switch (op) {
            case STORE -> space().bit();
            case CALL -> callee().writes() || immediate != 0 ? space().bit() : 0;
            case ATOMIC, LOAD_VOLATILE, BARRIER -> Space.SHARED.bit() | Space.GLOBAL.bit();
            default -> 0;
        };
    }

    public Port port() {
        return (Port) Objects.requireNonNull(detail);
    }

    public Callee callee() {
        return (Callee) Objects.requireNonNull(detail);
    }

    public Space space() {
        return op == Op.CALL ? callee().space() : (Space) Objects.requireNonNull(detail);
    }

    /** The bytes that an access touches. */
    public int width() {
        return op == Op.ATOMIC ? type.bytes() : (int) immediate;
    }

    @Override
    public String toString() {
        return Printer.name(this);
    }
}
