package org.bromo.pipeline.schedule;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Gives each value a register. Varying values share registers by a linear scan over their live ranges, which takes the
 * most recently freed register first, as that one is in the cache. Each uniform value has a register of its own.
 */
final class RegisterAllocator {
    /** The time from a value's definition to its last use, and the register that it has during that time. */
    private static final class LiveRange {
        final Value value;
        int start;
        int end;
        final Step step;
        final @Nullable Construct home;
        boolean leavesStep;

        /** Whether the first batch of a series computes the value for all. */
        boolean steady;

        int register;

        LiveRange(Value value, int time, Step step, @Nullable Construct home) {
            this.value = value;
            this.start = time;
            this.end = time;
            this.step = step;
            this.home = home;
        }
    }

    /** A branch or a loop that the walk has entered. */
    private static final class Construct {
        final Step step;
        final @Nullable Construct parent;
        final int start;
        boolean closed;

        /** The values that must live to a loop's end: its phis, and the values from before it that it uses. */
        final List<LiveRange> carried = new ArrayList<>();

        Construct(Step step, @Nullable Construct parent, int start) {
            this.step = step;
            this.parent = parent;
            this.start = start;
        }
    }

    private final Map<Value, Value> phiOfCopy;
    private final @Nullable LiveRange[] liveRanges;
    private final List<LiveRange> varying = new ArrayList<>();
    private final IdentityHashMap<Step, Set<Value>> leavingUniforms = new IdentityHashMap<>();
    private final IdentityHashMap<Step, Integer> groupNumbers = new IdentityHashMap<>();
    private final int[] counts = new int[Type.values().length];
    private @Nullable Construct construct;
    private int uniforms;
    private int time;
    private int deepest = 1;

    RegisterAllocator(Program program, List<Step> steps, Map<Value, Value> phiOfCopy) {
        this.phiOfCopy = phiOfCopy;
        liveRanges = new LiveRange[program.valueCount()];
        walk(steps, 1);
        linearScan();
    }

    RegisterCounts counts() {
        return new RegisterCounts(
                counts[Type.I32.ordinal()],
                counts[Type.F32.ordinal()],
                counts[Type.I64.ordinal()],
                counts[Type.F64.ordinal()],
                uniforms,
                deepest);
    }

    private LiveRange liveRange(Value value) {
        return Objects.requireNonNull(liveRanges[value.id], "a value is used before its step");
    }

    int register(Value value) {
        return Port.LIMIT + liveRange(value).register;
    }

    int number(Step group) {
        return groupNumbers.getOrDefault(group, -1);
    }

    boolean leavesItsStep(Value value) {
        return liveRange(value).leavesStep;
    }

    List<Value> uniformsLeaving(Step branch) {
        return List.copyOf(leavingUniforms.getOrDefault(branch, Set.of()));
    }

    private void walk(List<Step> steps, int depth) {
        deepest = Math.max(deepest, depth);
        for (Step step : steps) {
            if (step instanceof Step.Single single) {
                allocateTogether(step, List.of(single.value()));
            } else if (step instanceof Step.FusionGroup group) {
                groupNumbers.put(step, groupNumbers.size());
                for (Value value : group.values()) {
                    allocateTogether(step, List.of(value));
                }
                if (group.test() != null) {
                    time++;
                    use(group.test(), step);
                }
            } else if (step instanceof Step.Scalars scalars) {
                allocateTogether(step, scalars.values());
            } else if (step instanceof Step.LookUps lookUps) {
                allocateTogether(step, lookUps.values());
            } else if (step instanceof Step.Loads loads) {
                allocateTogether(step, loads.values());
            } else if (step instanceof Step.Stores stores) {
                allocateTogether(step, stores.values());
            } else if (step instanceof Step.Call call) {
                List<Value> values = new ArrayList<>(call.results());
                values.add(call.call());
                allocateTogether(step, values);
            } else if (step instanceof Step.Branch branch) {
                useIfUniform(branch.mask(), step);
                open(step);
                walk(branch.body(), branch.mask().varying ? depth + 1 : depth);
                close();
            } else if (step instanceof Step.Repeat repeat) {
                int inner = repeat.mask().varying ? depth + 1 : depth;
                open(step);
                walk(repeat.head(), inner);
                useIfUniform(repeat.mask(), step);
                if (repeat.mayWait() != null) {
                    use(repeat.mayWait().lanes(), step);
                }
                walk(repeat.tail(), inner);
                close();
            } else {
                throw Step.unhandled(step);
            }
        }
    }

    /**
     * Uses a uniform mask. A varying mask is read by the fusion group that tests it, and not by the branch or the loop.
     */
    private void useIfUniform(Value mask, Step step) {
        if (!mask.varying) {
            use(mask, step);
        }
    }

    private void open(Step step) {
        construct = new Construct(step, construct, ++time);
    }

    private void close() {
        Construct inner = Objects.requireNonNull(construct);
        time++;
        for (LiveRange liveRange : inner.carried) {
            liveRange.end = time;
        }
        inner.closed = true;
        construct = inner.parent;
    }

    /** Treats instructions as simultaneous, so that their results share no register with any of their operands. */
    private void allocateTogether(Step step, List<Value> values) {
        time++;
        for (Value value : values) {
            for (int i = 0; i < value.arity(); i++) {
                use(value.operand(i), step);
            }
            if (value.type != Type.VOID) {
                define(value, step);
            }
        }
    }

    private void define(Value value, Step step) {
        Value owner = phiOfCopy.getOrDefault(value, value);
        if (liveRanges[owner.id] == null) {
            LiveRange liveRange = new LiveRange(owner, time, step, construct);
            liveRanges[owner.id] = liveRange;
            if (owner.varying) {
                varying.add(liveRange);
            } else {
                liveRange.register = uniforms++;
            }
        }
        if (owner != value) {
            liveRanges[value.id] = liveRange(owner);
            liveRange(owner).leavesStep = true;
            use(owner, step);
        }
    }

    private void use(Value value, Step step) {
        if (value.arity() == 0 || value.type == Type.VOID) {
            return;
        }
        LiveRange liveRange = liveRange(value);
        liveRange.end = time;
        liveRange.leavesStep |= step != liveRange.step;
        for (Construct left = liveRange.home; left != null && left.closed; left = left.parent) {
            if (left.step instanceof Step.Repeat) {
                // Blocks that have left the loop keep the value while others go on.
                liveRange.start = Math.min(liveRange.start, left.start);
            } else if (left.step instanceof Step.Branch branch && isFirstBatch(branch.mask())) {
                liveRange.steady = true;
            } else if (!value.varying) {
                leavingUniforms.putIfAbsent(left.step, new LinkedHashSet<>());
                leavingUniforms.get(left.step).add(value);
            }
        }
        Construct outermostLoop = null;
        for (Construct enclosing = construct;
                enclosing != null && enclosing.start > liveRange.start;
                enclosing = enclosing.parent) {
            if (enclosing.step instanceof Step.Repeat) {
                outermostLoop = enclosing;
            }
        }
        if (outermostLoop != null) {
            outermostLoop.carried.add(liveRange);
        }
    }

    private static boolean isFirstBatch(Value mask) {
        return mask.op == Op.INPUT && mask.port().equals(Port.FIRST_BATCH);
    }

    private void linearScan() {
        List<List<LiveRange>> events = new ArrayList<>(Collections.nCopies(2 * time + 2, List.of()));
        for (LiveRange liveRange : varying) {
            addEvent(events, 2 * liveRange.start, liveRange);
            addEvent(events, 2 * (liveRange.steady ? time : liveRange.end) + 1, liveRange);
        }
        Map<Type, ArrayDeque<Integer>> free = new HashMap<>();
        for (Type type : Type.values()) {
            free.put(type, new ArrayDeque<>());
        }
        for (int at = 0; at < events.size(); at++) {
            for (LiveRange liveRange : events.get(at)) {
                Type table = liveRange.value.type == Type.BOOL ? Type.I32 : liveRange.value.type;
                ArrayDeque<Integer> stack = Objects.requireNonNull(free.get(table));
                if (at % 2 == 1) {
                    stack.push(liveRange.register);
                } else {
                    liveRange.register = stack.isEmpty() ? counts[table.ordinal()]++ : stack.pop();
                }
            }
        }
    }

    private static void addEvent(List<List<LiveRange>> events, int at, LiveRange liveRange) {
        if (events.get(at).isEmpty()) {
            events.set(at, new ArrayList<>(2));
        }
        events.get(at).add(liveRange);
    }
}
