package org.bromo.pipeline.run;

import org.bromo.pipeline.ir.Callee;
import org.bromo.pipeline.ir.Program;
import org.jspecify.annotations.Nullable;

/** One call in a routine. It remembers the last few members that its keys chose. */
public final class CallSite {
    private static final int REMEMBERED = 8;

    private final Callee callee;

    /** Threads race on this harmlessly, as its elements are immutable. */
    private final @Nullable Choice[] choices = new Choice[REMEMBERED];

    private record Choice(long firstKey, long secondKey, Routine routine) {}

    private record Member(Callee callee, long firstKey, long secondKey, Target target) implements Recipe {
        @Override
        public Program build() {
            return callee.build(firstKey, secondKey);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Member that
                    && firstKey == that.firstKey
                    && secondKey == that.secondKey
                    && target.jit() == that.target.jit()
                    && target.vectorBits() == that.target.vectorBits()
                    && callee.equals(that.callee);
        }

        @Override
        public int hashCode() {
            return (callee.hashCode() * 31 + Long.hashCode(firstKey)) * 31 + Long.hashCode(secondKey);
        }
    }

    private final Target target;

    public CallSite(Callee callee, Target target) {
        this.callee = callee;
        this.target = target;
    }

    /** Runs a member on the caller's live lanes, in a frame whose ports the caller has bound. */
    public void call(Frame frame, long firstKey, long secondKey, Lanes lanes) {
        int index = (int) (((firstKey * 0x9e3779b97f4a7c15L + secondKey) * 0xbf58476d1ce4e5b9L) >>> 61);
        Choice choice = choices[index];
        if (choice == null || choice.firstKey != firstKey || choice.secondKey != secondKey) {
            choice = new Choice(
                    firstKey, secondKey, Routines.get(new Member(callee, firstKey, secondKey, target), target));
            choices[index] = choice;
        }
        choice.routine.runCalled(frame, lanes);
    }
}
