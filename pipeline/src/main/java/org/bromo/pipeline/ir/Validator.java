package org.bromo.pipeline.ir;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a program's types, and that every value is defined before its uses. It may run after any pass. */
public final class Validator {
    private final Program program;
    private final BitSet defined = new BitSet();

    private Validator(Program program) {
        this.program = program;
    }

    /** Throws {@link IllegalStateException} at the first fault. */
    public static void validate(Program program) {
        new Validator(program).region(program.body);
    }

    private void region(List<Node> region) {
        for (Node node : region) {
            if (node instanceof Value value) {
                instruction(value);
            } else if (node instanceof Guard guard) {
                condition(guard.condition.current());
                condition(guard.mask.current());
                region(guard.body);
            } else if (node instanceof Loop loop) {
                loop(loop);
            }
        }
    }

    private void loop(Loop loop) {
        for (Value phi : loop.phis) {
            use(phi.operand(0));
            defined.set(phi.id);
        }
        region(loop.body);
        for (Value phi : loop.phis) {
            use(phi.operand(1));
            require(phi.operand(0).type == phi.type && phi.operand(1).type == phi.type, phi, "mixes types");
            require(phi.varying || !phi.dependsOnLane(), phi, "is uniform, but depends on the lane");
        }
        condition(loop.condition.current());
        condition(loop.mask.current());
    }

    private void condition(Value value) {
        use(value);
        require(value.type == Type.BOOL, value, "is no condition");
    }

    private void use(Value value) {
        require(defined.get(value.id) || (value.arity() == 0 && value.type != Type.VOID), value, "is not defined");
    }

    private void instruction(Value value) {
        require(value.op.arity() < 0 || value.op.arity() == value.arity(), value, "has too many or too few operands");
        for (int i = 0; i < value.arity(); i++) {
            use(value.operand(i));
            Type expected = operandType(value, i);
            require(expected == null || expected == value.operand(i).type, value, "has an operand of the wrong type");
        }
        require(value.varying || !value.dependsOnLane(), value, "is uniform, but depends on the lane");
        if (value.op.isArithmetic()) {
            require(accepts(value.op, value.operand(0).type, value.type), value, "does not take this type");
        }
        defined.set(value.id);
    }

    private static @Nullable Type operandType(Value value, int index) {
        Op op = value.op;
        if (op.isAccess()) {
            return index == Op.BASE ? Type.I64 : index == Op.MASK ? Type.BOOL : index < Op.MASK ? Type.I32 : null;
        }
        if (op.isComparison()) {
            return value.operand(0).type;
        }
        return switch (op) {
            case CALL ->
                index >= Op.ARGUMENTS
                        ? value.callee().inputs().get(index - Op.ARGUMENTS).type()
                        : index == 0 ? Type.BOOL : Type.I64;
            case SELECT, FIRST, BALLOT -> index == 0 ? Type.BOOL : value.type;
            case SHL, SHR, SAR, SHUFFLE -> index == 1 ? Type.I32 : value.type;
            case TO_HALF -> Type.F32;
            case FROM_HALF, LOOK_UP -> Type.I32;
            case OUTPUT -> value.port().type();
            case CONVERT, UCONVERT, BITCAST, RESULT -> null;
            default -> value.type;
        };
    }

    private static boolean accepts(Op op, Type from, Type to) {
        return switch (op) {
            case SELECT, COPY, EQ, NE -> true;
            case AND, OR, XOR -> !from.isFloat();
            case FMA, SQRT, CANONICAL, TO_HALF -> from.isFloat();
            case BITCAST -> from != Type.BOOL && from.isWide() == to.isWide();
            case ADD, SUB, MUL, DIV, REM, NEG, ABS, LT, LE, CONVERT, UCONVERT -> from != Type.BOOL;
            default -> from == from.integer();
        };
    }

    private void require(boolean holds, Value value, String fault) {
        if (!holds) {
            String where = value.line == null ? "" : " (" + value.line + ")";
            throw new IllegalStateException("invalid IR in " + program.name + ": " + value + where + " " + fault);
        }
    }
}
