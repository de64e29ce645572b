package org.bromo.pipeline.jit;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Callee;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.CallRunner;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.PlainCallee;
import org.bromo.pipeline.runtime.RecordCallee;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.schedule.Step;
import org.jspecify.annotations.Nullable;

/**
 * One {@code CALL} in a routine. A callee is a family of routines, from which two keys choose a member at run time. The
 * call site remembers the last few members that it has called.
 */
final class CallSite extends CallRunner {
    private static final int REMEMBERED = 8;

    private final Callee callee;
    private final int wanted;

    /**
     * The remembered members, by a hash of their keys. Threads race on the array harmlessly, as its elements are
     * immutable.
     */
    private final @Nullable Choice[] choices = new Choice[REMEMBERED];

    private record Choice(long firstKey, long secondKey, Routine routine) {}

    /**
     * The key of one member in the {@link RoutineCache}.
     *
     * @param wanted a bit for each of the callee's outputs that the caller reads; the others are not computed
     */
    private record Member(Callee callee, long firstKey, long secondKey, int wanted, JitTarget target)
            implements RoutineKey {
        @Override
        public Program build() {
            Program program = callee.build(firstKey, secondKey);
            List<Node> kept = new ArrayList<>();
            for (Node node : program.body) {
                if (!(node instanceof Value value && value.op == Op.OUTPUT)
                        || (wanted >> callee.outputs().indexOf(value.port()) & 1) != 0) {
                    kept.add(node);
                }
            }
            program.body = kept;
            return program;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Member that
                    && firstKey == that.firstKey
                    && secondKey == that.secondKey
                    && wanted == that.wanted
                    && target.jit() == that.target.jit()
                    && target.vectorBits() == that.target.vectorBits()
                    && callee.equals(that.callee);
        }

        @Override
        public int hashCode() {
            return (callee.hashCode() * 31 + Long.hashCode(firstKey)) * 31 + Long.hashCode(secondKey);
        }
    }

    private final JitTarget target;

    CallSite(Callee callee, int wanted, JitTarget target) {
        this.callee = callee;
        this.wanted = wanted;
        this.target = target;
    }

    static CallRunner of(Step.Call step, JitTarget target) {
        int wanted = 0;
        for (Value result : step.results()) {
            wanted |= 1 << result.immediate;
        }
        Callee callee = step.call().callee();
        return callee instanceof RecordCallee sorted
                ? new SortingCallSite(sorted, wanted, target)
                : new CallSite(callee, wanted, target);
    }

    @Override
    public void call(RegisterFile registers, long firstKey, long secondKey, LiveLanes lanes) {
        if (callee instanceof PlainCallee plain) {
            plain.run(registers, lanes, wanted);
            return;
        }
        int index = (int) (((firstKey * 0x9e3779b97f4a7c15L + secondKey) * 0xbf58476d1ce4e5b9L) >>> 61);
        Choice choice = choices[index];
        if (choice == null || choice.firstKey != firstKey || choice.secondKey != secondKey) {
            choice = new Choice(
                    firstKey,
                    secondKey,
                    RoutineCache.get(new Member(callee, firstKey, secondKey, wanted, target), target));
            choices[index] = choice;
        }
        choice.routine.runCalled(registers, lanes);
    }
}
