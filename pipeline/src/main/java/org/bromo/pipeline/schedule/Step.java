package org.bromo.pipeline.schedule;

import java.util.List;
import org.bromo.pipeline.ir.SourceLine;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * A part of a routine that runs for all live lanes before the next begins. Kernel calls and fused loops run the same
 * steps.
 */
public sealed interface Step {
    /**
     * Returns the exception with which every {@code instanceof} chain over steps ends. A pattern switch would have
     * javac check the cases, but takes milliseconds to link in a cold JVM.
     */
    static IllegalArgumentException unhandled(Step step) {
        return new IllegalArgumentException("no case handles " + step.getClass().getName());
    }

    /** A step that contains no other steps. */
    sealed interface Leaf extends Step {}

    /**
     * Uniform arithmetic and reads of constant memory. Only the values that later steps need go to the register file.
     */
    record Scalars(List<Value> values) implements Leaf {}

    /** An instruction that keeps its place among the accesses and the phis' copies, or that only a kernel can do. */
    record Single(Value value) implements Leaf {}

    /**
     * Varying instructions that run as one kernel call each while they are cold, and as one fused loop once they are
     * hot.
     *
     * @param test the varying mask of the branch or loop that follows, or null; the group finds the blocks in which it
     *     has a lane
     */
    record FusionGroup(List<Value> values, @Nullable Value test) implements Leaf {}

    /** Loads from one range at one offset, which differ in their displacements. */
    record Loads(List<Value> values) implements Leaf {}

    /** Consecutive stores to one range at one offset and under one mask, which differ in their displacements. */
    record Stores(List<Value> values) implements Leaf {}

    /** Varying look-ups in one table, by different bytes of one word. */
    record LookUps(List<Value> values) implements Leaf {}

    /** A call, and those of its results that are used. */
    record Call(Value call, List<Value> results) implements Leaf {}

    /** A branch, which runs its body if a uniform mask is true, or for the blocks in which a varying one has a lane. */
    record Branch(Value mask, List<Step> body) implements Step {}

    /**
     * A loop, which runs the head and then, as long as the mask has a lane, the tail and the head again. The tail sets
     * the phis.
     */
    record Repeat(
            List<Step> head,
            Value mask,
            List<Step> tail,
            @Nullable WaitLoop mayWait,
            @Nullable SourceLine line) implements Step {}
}
