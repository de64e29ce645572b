package org.bromo.pipeline.passes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * Folds and numbers values again with what {@link Uniformity} has shown. Uniform branches and loops lose their masks,
 * constant ones disappear, and undefined values become zero. The pass reports a change only if another round could find
 * more.
 *
 * <pre>{@code
 * before:                                               after:
 * u0 = lt.bool $n, 8                                    u0 = lt.bool $n, 8
 * v1 = and.bool $active, u0                             v1 = and.bool $active, u0
 * if any v1 {                                           if u0 {
 *   store global[4] $base, 256, $x, 0, v1, undefined      store global[4] $base, 256, $x, 0, $active, 0
 * }                                                     }
 * output $out, $x                                       output $out, $x
 * }</pre>
 */
public final class Simplification extends Rewriter {
    /** What a value is known to equal inside the guards that are open. */
    private final Map<Value, Value> known = new HashMap<>();

    private Simplification(Program program) {
        super(program);
    }

    public static boolean run(Program program) {
        return new Simplification(program).rewrite();
    }

    private Value resolve(Value value) {
        Value current = value.current();
        if (current.op == Op.UNDEFINED) {
            return program.constant(current.type, 0);
        }
        return current.type == Type.BOOL ? known.getOrDefault(current, current) : current;
    }

    private void resolveOperands(Value value) {
        for (int i = 0; i < value.arity(); i++) {
            value.setOperand(i, resolve(value.operand(i)));
        }
    }

    @Override
    void instruction(Value value) {
        resolveOperands(value);
        if (value.op == Op.LOAD && !value.operand(Op.BASE).varying && !value.operand(Op.LIMIT).varying) {
            value.setOperand(Op.MASK, inserter.bool(true));
        }
        boolean wasVarying = value.varying;
        inserter.reinsert(value);
        changed |= wasVarying && !value.current().varying;
    }

    @Override
    void guard(Guard guard) {
        Value condition = resolve(guard.condition);
        Value mask = resolve(guard.mask);
        if (condition.is(0) || mask.is(0)) {
            drop(guard.body);
        } else if (condition.isConstant()) {
            region(guard.body);
        } else if (condition.varying) {
            guard.condition = condition;
            guard.mask = mask;
            super.guard(guard);
        } else {
            guard.condition = condition;
            guard.mask = condition;
            known.put(condition, inserter.bool(true));
            boolean narrows = mask.op == Op.AND && mask != condition;
            if (narrows && mask.operand(0) == condition) {
                known.put(mask, mask.operand(1));
            } else if (narrows && mask.operand(1) == condition) {
                known.put(mask, mask.operand(0));
            }
            super.guard(guard);
            known.remove(condition);
            known.remove(mask);
        }
    }

    /** Drops code that no lane runs. Its values may be anything, so they become zero. */
    private void drop(List<Node> region) {
        for (Value value : Program.instructions(region)) {
            if (value.type != Type.VOID) {
                value.replaceWith(program.constant(value.type, 0));
            }
        }
        changed = true;
    }

    @Override
    void loop(Loop loop) {
        boolean repeats =
                !loop.condition.current().is(0) && !loop.mask.current().is(0);
        List<Value> phis = new ArrayList<>(loop.phis);
        loop.phis.clear();
        for (Value phi : phis) {
            phi.setOperand(0, resolve(phi.operand(0)));
            if (!repeats || neverChanges(phi) || (phi == loop.running && !phi.varying)) {
                phi.replaceWith(phi.operand(0));
                changed = true;
            } else {
                loop.phis.add(phi);
            }
        }
        if (!repeats) {
            region(loop.body);
            changed = true;
            return;
        }
        super.loop(loop);
        loop.condition = resolve(loop.condition);
        loop.mask = loop.condition.varying ? resolve(loop.mask) : loop.condition;
        changed |= loop.mask.is(0);
        for (Value phi : loop.phis) {
            resolveOperands(phi);
            changed |= neverChanges(phi);
        }
    }

    private static boolean neverChanges(Value phi) {
        return phi.operand(1) == phi || phi.operand(1) == phi.operand(0);
    }
}
