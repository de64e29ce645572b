package org.bromo.pipeline.spirv;

import java.util.List;

/**
 * One step of structured control flow. Steps that begin and end constructs nest properly, so a walk needs no recursion.
 *
 * @param target the label of the block that the step leads to, or {@link #FUNCTION_END}
 * @param cases for an {@code IF} on a switch, the words at which the literals that lead to the target begin. For the
 *     default they are those that lead elsewhere.
 * @param fallsFrom for an {@code IF} on a switch, the label of the case whose invocations enter too, or {@link
 *     #NO_CASE}
 */
public record FlowStep(Kind kind, BasicBlock block, int target, List<Integer> cases, int fallsFrom) {
    public static final int NO_CASE = 0;

    /** The target of a return. */
    public static final int FUNCTION_END = 0;

    /** What happens at a step. */
    public enum Kind {
        /** The block's instructions run. Its terminator counts only if it is not a branch. */
        CODE,
        /** The block's phis take their values for the edge on which it is entered: the one from the target. */
        EDGE,
        /** Invocations that the block's terminator sends to the target go on, up to {@code ELSE} or {@code END_IF}. */
        IF,
        ELSE,
        END_IF,
        /** Begins the steps that may exit to the target. */
        BEGIN,
        /** The invocations continue after the {@code END} that has the same target. */
        EXIT,
        END,
        /** Begins the loop whose header is the block. Invocations that reach {@code END_LOOP} repeat it. */
        LOOP,
        END_LOOP;

        public boolean begins() {
            return this == IF || this == BEGIN || this == LOOP;
        }

        public boolean ends() {
            return this == END_IF || this == END || this == END_LOOP;
        }
    }

    static FlowStep of(Kind kind, BasicBlock block, int target) {
        return new FlowStep(kind, block, target, List.of(), NO_CASE);
    }
}
