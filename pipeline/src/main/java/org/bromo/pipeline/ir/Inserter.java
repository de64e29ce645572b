package org.bromo.pipeline.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Appends instructions to nested regions. It folds each one, and reuses an equal value that is still in scope. */
public final class Inserter extends Expressions {
    /** The line of the instructions to come. */
    public @Nullable SourceLine line;

    /** The loop that new instructions belong to, while a builder drives this inserter. */
    @Nullable
    Iteration home;

    private final Program program;
    private final Map<Expression, Value> available = new HashMap<>();
    private final List<Expression> made = new ArrayList<>();
    private Scope scope;

    private record Scope(
            List<Node> region, int made, @Nullable Scope parent) {}

    public Inserter(Program program, List<Node> region) {
        this.program = program;
        this.scope = new Scope(region, 0, null);
    }

    @Override
    public Value constant(Type type, long bits) {
        return program.constant(type, bits);
    }

    @Override
    public Value emit(Op op, Type type, long immediate, @Nullable Object detail, Value... operands) {
        return insert(op, type, immediate, detail, operands, null);
    }

    /** Appends an instruction of an earlier region again, or replaces it. Returns whether it stayed. */
    public boolean reinsert(Value value) {
        line = value.line;
        Value[] operands = new Value[value.arity()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = value.operand(i);
        }
        Value result = insert(value.op, value.type, value.immediate, value.detail, operands, value);
        value.replaceWith(result);
        return result == value;
    }

    private Value insert(
            Op op, Type type, long immediate, @Nullable Object detail, Value[] operands, @Nullable Value old) {
        if (op.isCommutative() && goesSecond(operands[0], operands[1])) {
            return insert(op, type, immediate, detail, new Value[] {operands[1], operands[0]}, old);
        }
        Value folded = Folding.fold(this, op, type, immediate, operands);
        if (folded != null) {
            return folded;
        }
        Expression key = new Expression(op, type, immediate, detail, operands);
        Value known = available.get(key);
        if (known != null) {
            return known;
        }
        Value value = old != null ? old : program.create(op, type, immediate, detail, line, operands);
        System.arraycopy(operands, 0, value.operands, 0, operands.length);
        value.varying = value.dependsOnLane();
        value.home = home;
        value.validInInactiveLanes = op.isArithmetic() || op == Op.QUAD_SWIZZLE || op == Op.LOOK_UP;
        for (Value operand : operands) {
            value.validInInactiveLanes &= operand.validInInactiveLanes;
        }
        scope.region.add(value);
        if (!value.hasEffect() && value.readSpaces() == 0) {
            available.put(key, value);
            made.add(key);
        }
        return value;
    }

    /** Orders commutative operands, with a constant last. */
    private static boolean goesSecond(Value a, Value b) {
        return a.isConstant() == b.isConstant() ? a.id > b.id : a.isConstant();
    }

    /** Appends a guard or a loop, and continues in its body. */
    public void enter(Node node, List<Node> body) {
        scope.region.add(node);
        scope = new Scope(body, made.size(), scope);
    }

    public void leave() {
        while (made.size() > scope.made) {
            available.remove(made.removeLast());
        }
        scope = Objects.requireNonNull(scope.parent);
    }
}
