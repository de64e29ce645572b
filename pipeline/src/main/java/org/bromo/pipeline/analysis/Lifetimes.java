package org.bromo.pipeline.analysis;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.spirv.FlowStep;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;

/**
 * Finds the step after which each function variable is never read again. Without it, every branch would merge every
 * temporary before it, and a long switch would take quadratic time and space.
 *
 * <p>A loop may carry a variable into its next iteration, unless the variable's first use is a store within the loop
 * that all other uses follow.
 */
public final class Lifetimes {
    /** The variables whose lifetimes end, by function and step. */
    private final Map<Long, List<Instruction>> ending = new HashMap<>();

    Lifetimes(CallGraph calls, VariableUses uses) {
        for (Function function : calls.functions()) {
            int[] ends = function.ends();
            int[] loops = new int[ends.length];
            int[] arms = new int[ends.length];
            surroundings(function.steps(), loops, arms);
            for (Instruction variable : function.blocks().getFirst().instructions) {
                if (variable.opcode == SpvOpVariable) {
                    int first = Math.min(uses.firstUse(variable.result), ends.length - 1);
                    int last = Math.min(uses.lastUse(variable.result), ends.length - 1);
                    int fresh = uses.beginsWithStore(variable) && last < arms[first] ? first : -1;
                    int end = last;
                    for (int loop = loops[last]; loop > fresh; loop = loops[loop]) {
                        end = ends[loop];
                    }
                    ending.putIfAbsent(key(function, end), new ArrayList<>());
                    Objects.requireNonNull(ending.get(key(function, end))).add(variable);
                }
            }
        }
    }

    /**
     * Finds, for each step, the start of the innermost loop around it or -1, and the end of its branch or construct.
     */
    private static void surroundings(List<FlowStep> steps, int[] loops, int[] arms) {
        int loop = -1;
        for (int at = 0; at < loops.length; at++) {
            loops[at] = loop;
            FlowStep.Kind kind = steps.get(at).kind();
            loop = kind == FlowStep.Kind.LOOP ? at : kind == FlowStep.Kind.END_LOOP ? loops[loop] : loop;
        }
        Deque<Integer> ends = new ArrayDeque<>(List.of(arms.length));
        for (int at = arms.length - 1; at >= 0; at--) {
            FlowStep.Kind kind = steps.get(at).kind();
            arms[at] = ends.element();
            if (kind.begins() || kind == FlowStep.Kind.ELSE) {
                ends.pop();
            }
            if (kind.ends() || kind == FlowStep.Kind.ELSE) {
                ends.push(at);
            }
        }
    }

    private static long key(Function function, int step) {
        return (long) step * ShaderLimits.ID_BOUND + function.id();
    }

    /** The variables that nothing reads after a step. */
    public List<Instruction> endingAt(Function function, int step) {
        return ending.getOrDefault(key(function, step), List.of());
    }
}
