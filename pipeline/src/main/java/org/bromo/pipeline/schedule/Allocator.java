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
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/** Gives varying values their registers by liveness, the most recently freed first, as that one is in the cache. */
final class Allocator {
    private static final class Life {
        final Value value;
        int start;
        int end;
        final Step step;
        final @Nullable Construct home;
        boolean leavesStep;
        int register;

        Life(Value value, int time, Step step, @Nullable Construct home) {
            this.value = value;
            this.start = time;
            this.end = time;
            this.step = step;
            this.home = home;
        }
    }

    private static final class Construct {
        final Step step;
        final @Nullable Construct parent;
        final int start;
        boolean closed;

        /** The values from before a loop that it uses, and its phis. */
        final List<Life> carried = new ArrayList<>();

        Construct(Step step, @Nullable Construct parent, int start) {
            this.step = step;
            this.parent = parent;
            this.start = start;
        }
    }

    private final Map<Value, Value> phiOfCopy;
    private final @Nullable Life[] lives;
    private final List<Life> varying = new ArrayList<>();
    private final IdentityHashMap<Step, Set<Value>> leavingUniforms = new IdentityHashMap<>();
    private final IdentityHashMap<Step, Integer> runNumbers = new IdentityHashMap<>();
    private final int[] counts = new int[Type.values().length];
    private @Nullable Construct construct;
    private int uniforms;
    private int time;
    private int deepest = 1;

    Allocator(Program program, List<Step> steps, Map<Value, Value> phiOfCopy) {
        this.phiOfCopy = phiOfCopy;
        lives = new Life[program.valueCount()];
        walk(steps, 1);
        scan();
    }

    RegisterCounts registers() {
        return new RegisterCounts(
                counts[Type.I32.ordinal()],
                counts[Type.F32.ordinal()],
                counts[Type.I64.ordinal()],
                counts[Type.F64.ordinal()],
                uniforms,
                deepest);
    }

    private Life life(Value value) {
        return Objects.requireNonNull(lives[value.id], "a value is used before its step");
    }

    int register(Value value) {
        return Port.LIMIT + life(value).register;
    }

    int number(Step run) {
        return runNumbers.getOrDefault(run, -1);
    }

    boolean leavesItsStep(Value value) {
        return life(value).leavesStep;
    }

    List<Value> uniformsLeaving(Step branch) {
        return List.copyOf(leavingUniforms.getOrDefault(branch, Set.of()));
    }

    private void walk(List<Step> steps, int depth) {
        deepest = Math.max(deepest, depth);
        for (Step step : steps) {
            if (step instanceof Step.Single single) {
                together(step, List.of(single.value()));
            } else if (step instanceof Step.FusionGroup group) {
                runNumbers.put(step, runNumbers.size());
                for (Value value : group.values()) {
                    together(step, List.of(value));
                }
                if (group.test() != null) {
                    time++;
                    use(group.test(), step);
                }
            } else if (step instanceof Step.Scalars scalars) {
                together(step, scalars.values());
            } else if (step instanceof Step.LookUps lookUps) {
                together(step, lookUps.values());
            } else if (step instanceof Step.Loads loads) {
                together(step, loads.values());
            } else if (step instanceof Step.Call call) {
                List<Value> values = new ArrayList<>(call.results());
                values.add(call.call());
                together(step, values);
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

    /** A varying mask is read by the run that tests it. */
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
        for (Life life : inner.carried) {
            life.end = time;
        }
        inner.closed = true;
        construct = inner.parent;
    }

    /** Instructions whose results share no register with any of their operands. */
    private void together(Step step, List<Value> values) {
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
        if (lives[owner.id] == null) {
            Life life = new Life(owner, time, step, construct);
            lives[owner.id] = life;
            if (owner.varying) {
                varying.add(life);
            } else {
                life.register = uniforms++;
            }
        }
        if (owner != value) {
            lives[value.id] = life(owner);
            life(owner).leavesStep = true;
            use(owner, step);
        }
    }

    private void use(Value value, Step step) {
        if (value.arity() == 0 || value.type == Type.VOID) {
            return;
        }
        Life life = life(value);
        life.end = time;
        life.leavesStep |= step != life.step;
        for (Construct left = life.home; left != null && left.closed; left = left.parent) {
            if (left.step instanceof Step.Repeat) {
                // Blocks that have left the loop keep the value while others go on.
                life.start = Math.min(life.start, left.start);
            } else if (!value.varying) {
                leavingUniforms.putIfAbsent(left.step, new LinkedHashSet<>());
                leavingUniforms.get(left.step).add(value);
            }
        }
        Construct outermostLoop = null;
        for (Construct around = construct; around != null && around.start > life.start; around = around.parent) {
            if (around.step instanceof Step.Repeat) {
                outermostLoop = around;
            }
        }
        if (outermostLoop != null) {
            outermostLoop.carried.add(life);
        }
    }

    private void scan() {
        List<List<Life>> events = new ArrayList<>(Collections.nCopies(2 * time + 2, List.of()));
        for (Life life : varying) {
            addEvent(events, 2 * life.start, life);
            addEvent(events, 2 * life.end + 1, life);
        }
        Map<Type, ArrayDeque<Integer>> free = new HashMap<>();
        for (Type type : Type.values()) {
            free.put(type, new ArrayDeque<>());
        }
        for (int at = 0; at < events.size(); at++) {
            for (Life life : events.get(at)) {
                Type table = life.value.type == Type.BOOL ? Type.I32 : life.value.type;
                ArrayDeque<Integer> stack = Objects.requireNonNull(free.get(table));
                if (at % 2 == 1) {
                    stack.push(life.register);
                } else {
                    life.register = stack.isEmpty() ? counts[table.ordinal()]++ : stack.pop();
                }
            }
        }
    }

    private static void addEvent(List<List<Life>> events, int at, Life life) {
        if (events.get(at).isEmpty()) {
            events.set(at, new ArrayList<>(2));
        }
        events.get(at).add(life);
    }
}
