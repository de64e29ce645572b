package org.bromo.pipeline.passes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Inserter;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;

/**
 * Unrolls a short loop with a constant trip count if that removes much of its work, such as the selects that index an
 * array by the counter, or the passes over the lanes for a tiny body. Other loops stay, because C2 would have to
 * compile each copy of their fusion groups.
 *
 * <pre>{@code
 * before:                     after:
 * do {                        v0 = mul.i32 $x, $x
 *   v0 = phi.i32 $x, v2       v1 = mul.i32 v0, v0
 *   u1 = phi.i32 0, u3        v2 = mul.i32 v1, v1
 *   v2 = mul.i32 v0, v0       output $out, v2
 *   u3 = add.i32 u1, 1
 *   u4 = le.bool 3, u3
 *   u5 = xor.bool u4, true
 * } while u5
 * output $out, v2
 * }</pre>
 */
public final class Unrolling {
    private static final int MAX_TRIPS = 33;

    /** The limits on the values that replace one loop, and on the instructions that the pass copies in all. */
    private static final int MAX_VALUES = 1000;

    private static final int MAX_COPIES = 20_000;

    // These costs are measured in varying operations.
    private static final int TRIP_COST = 12;
    private static final int ACCESS_COST = 6;
    private static final int CALL_COST = 60;

    private final Program program;
    private final TripCount trips;
    private final Map<Value, Value> copies = new HashMap<>();
    private int copied;
    private int valueLimit;
    private boolean changed;

    private Unrolling(Program program, TripCount trips) {
        this.program = program;
        this.trips = trips;
    }

    public static boolean run(Program program) {
        List<Value> all = program.instructions();
        for (Value value : all) {
            if (value.op == Op.PHI) {
                Unrolling pass = new Unrolling(program, new TripCount(all));
                program.body = pass.region(program.body);
                return pass.changed;
            }
        }
        return false;
    }

    private List<Node> region(List<Node> region) {
        List<Node> result = new ArrayList<>(region.size());
        for (Node node : region) {
            if (node instanceof Guard guard) {
                guard.body = region(guard.body);
            } else if (node instanceof Loop loop) {
                if (unroll(loop, result)) {
                    continue;
                }
                loop.body = region(loop.body);
            }
            result.add(node);
        }
        return result;
    }

    /** Appends the unrolled loop and returns true, unless the loop is better kept. */
    private boolean unroll(Loop loop, List<Node> result) {
        copies.clear();
        int count = paidTrips(loop);
        if (count == 0) {
            return false;
        }
        List<Node> trial = new ArrayList<>();
        valueLimit = program.valueCount() + MAX_VALUES;
        repeat(loop, count, new Inserter(program, trial));
        if (isTooLong()) {
            return false;
        }
        for (Map.Entry<Value, Value> copy : copies.entrySet()) {
            copy.getKey().replaceWith(copy.getValue());
        }
        result.addAll(trial);
        changed = true;
        return true;
    }

    private boolean isTooLong() {
        return program.valueCount() > valueLimit || copied > MAX_COPIES;
    }

    /** Returns how often a loop runs, or 0 unless unrolling it saves a third of its time. */
    private int paidTrips(Loop loop) {
        if (copied > MAX_COPIES || !trips.isCounted(loop.mask.current())) {
            return 0;
        }
        int saved = TRIP_COST;
        int left = 0;
        for (Value value : Program.instructions(List.of(loop))) {
            if (!value.varying) {
                continue;
            }
            if (value.op == Op.PHI || (value.op == Op.SELECT && trips.isCounted(value.operand(0)))) {
                saved++;
            } else {
                left += value.op == Op.CALL ? CALL_COST : value.op.isAccess() ? ACCESS_COST : 1;
            }
        }
        return 2 * saved >= left ? trips.of(loop, copies, MAX_TRIPS) : 0;
    }

    private Value copyOf(Value value) {
        return copies.getOrDefault(value.current(), value.current());
    }

    private void repeat(Loop loop, int count, Inserter to) {
        Value[] entering = new Value[loop.phis.size()];
        for (int trip = 0; trip < count && !isTooLong(); trip++) {
            for (int i = 0; i < entering.length; i++) {
                entering[i] = copyOf(loop.phis.get(i).operand(Math.min(trip, 1)));
            }
            for (int i = 0; i < entering.length; i++) {
                copies.put(loop.phis.get(i), entering[i]);
            }
            copy(loop.body, to);
        }
    }

    private void copy(List<Node> region, Inserter to) {
        copied += region.size();
        for (Node node : region) {
            if (node instanceof Value value) {
                Value[] operands = new Value[value.arity()];
                for (int i = 0; i < operands.length; i++) {
                    operands[i] = copyOf(value.operand(i));
                }
                to.line = value.line;
                copies.put(value, to.emit(value.op, value.type, value.immediate, value.detail, operands));
            } else if (node instanceof Guard guard) {
                copy(guard, to);
            } else if (node instanceof Loop loop) {
                int count = paidTrips(loop);
                if (count > 0) {
                    repeat(loop, count, to);
                } else {
                    copy(loop, to);
                }
            }
        }
    }

    private void copy(Guard guard, Inserter to) {
        Value condition = copyOf(guard.condition);
        if (condition.is(0)) {
            for (Value skipped : Program.instructions(guard.body)) {
                copies.put(skipped, program.constant(skipped.type, 0));
            }
        } else if (condition.isConstant()) {
            copy(guard.body, to);
        } else {
            Guard made = new Guard(condition, copyOf(guard.mask), guard.likely);
            to.enter(made, made.body);
            copy(guard.body, to);
            to.leave();
        }
    }

    private void copy(Loop loop, Inserter to) {
        Loop made = new Loop(loop.running, loop.line);
        for (Value phi : loop.phis) {
            Value first = copyOf(phi.operand(0));
            made.phis.add(program.create(Op.PHI, phi.type, 0, null, phi.line, first, first));
            made.phis.getLast().varying = phi.varying;
            copies.put(phi, made.phis.getLast());
        }
        to.enter(made, made.body);
        copy(loop.body, to);
        to.leave();
        for (int i = 0; i < made.phis.size(); i++) {
            made.phis.get(i).setOperand(1, copyOf(loop.phis.get(i).operand(1)));
        }
        made.running = copyOf(loop.running);
        made.condition = copyOf(loop.condition);
        made.mask = copyOf(loop.mask);
    }
}
