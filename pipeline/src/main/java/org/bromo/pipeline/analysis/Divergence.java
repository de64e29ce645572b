package org.bromo.pipeline.analysis;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.FlowStep;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.Instruction;

/**
 * The loops that invocations may leave in different iterations, and the gradients that lie inside them, directly or
 * through calls. Such a gradient reads lanes that have left. This analysis describes the source's loops, and holds for
 * every specialisation and every call of a function. The IR's uniformity analysis, which decides where masks are
 * needed, sees each inlined copy instead.
 *
 * @param gradientFunctions the functions that take a gradient, or call one that does
 * @param divergentLoops the headers of the divergent loops
 */
public record Divergence(List<Function> gradientFunctions, List<BasicBlock> divergentLoops, List<Hazard> hazards) {
    /** A gradient operation, and the header of a divergent loop around it. */
    public record Hazard(Instruction gradient, BasicBlock loop) {}

    public static Divergence of(Analysis analysis) {
        BitSet divergent = new VaryingValues(analysis).divergentLoops();
        List<Function> functions = analysis.calls().functions();
        List<BasicBlock> loops = new ArrayList<>();
        List<Hazard> hazards = new ArrayList<>();
        Map<Integer, BasicBlock> calledIn = new HashMap<>();
        for (Function function : functions.reversed()) {
            Deque<BasicBlock> around = new ArrayDeque<>();
            if (calledIn.containsKey(function.id())) {
                around.push(calledIn.get(function.id()));
            }
            for (FlowStep step : function.steps()) {
                if (step.kind() == FlowStep.Kind.LOOP && divergent.get(step.target())) {
                    loops.add(step.block());
                    around.push(step.block());
                } else if (step.kind() == FlowStep.Kind.END_LOOP && divergent.get(step.target())) {
                    around.pop();
                } else if (step.kind() == FlowStep.Kind.CODE && !around.isEmpty()) {
                    for (Instruction instruction : step.block().instructions) {
                        if (instruction.opcode == SpvOpFunctionCall) {
                            calledIn.putIfAbsent(instruction.callee(), around.element());
                        } else if (analysis.deadInserts().isLiveGradient(instruction)) {
                            hazards.add(new Hazard(instruction, around.element()));
                        }
                    }
                }
            }
        }
        return new Divergence(gradientFunctions(analysis), List.copyOf(loops), List.copyOf(hazards));
    }

    private static List<Function> gradientFunctions(Analysis analysis) {
        Map<Integer, Function> found = new LinkedHashMap<>();
        for (Function function : analysis.calls().functions()) {
            for (BasicBlock block : function.blocks()) {
                for (Instruction instruction : block.instructions) {
                    if (analysis.deadInserts().isLiveGradient(instruction)
                            || (instruction.opcode == SpvOpFunctionCall && found.containsKey(instruction.callee()))) {
                        found.put(function.id(), function);
                    }
                }
            }
        }
        return List.copyOf(found.values());
    }
}
