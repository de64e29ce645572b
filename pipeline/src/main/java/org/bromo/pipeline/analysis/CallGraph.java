package org.bromo.pipeline.analysis;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.SpirvModule;

/**
 * The functions that an entry point reaches. Building the graph refuses recursion, an unknown opcode, and a shader that
 * is too large to inline.
 *
 * @param functions the functions, each after all that it calls, so that the entry point's is last
 * @param nesting the deepest nesting of control flow and calls together
 */
public record CallGraph(List<Function> functions, int nesting) {
    /** A function whose callees are being explored. Its size includes the callees that are done. */
    private static final class Visit {
        final Function function;
        final Deque<Instruction> calls = new ArrayDeque<>();
        long size;
        int calleeNesting;
        boolean isDone;

        Visit(Function function) {
            this.function = function;
            for (BasicBlock block : function.blocks()) {
                size += block.instructions.size();
                for (Instruction instruction : block.instructions) {
                    if (instruction.opcode == SpvOpFunctionCall) {
                        calls.add(instruction);
                    } else if (!Grammar.isKnown(instruction.opcode)) {
                        throw instruction.locate(SpirvException.unsupportedOpcode(instruction.opcode));
                    }
                }
            }
        }

        int nesting() {
            return function.nesting() + calleeNesting + 1;
        }
    }

    static CallGraph of(SpirvModule module, Function entry) {
        List<Function> functions = new ArrayList<>();
        Map<Integer, Visit> visits = new HashMap<>();
        Deque<Visit> path = new ArrayDeque<>();
        Visit root = new Visit(entry);
        visits.put(entry.id(), root);
        path.push(root);
        while (!path.isEmpty()) {
            Visit caller = path.element();
            Instruction call = caller.calls.peek();
            if (call == null) {
                ShaderLimits.check(caller.size, ShaderLimits.OPERATIONS, "instructions once calls are inlined");
                ShaderLimits.check(caller.nesting(), ShaderLimits.NESTING, "levels of control flow and calls");
                caller.isDone = true;
                functions.add(path.pop().function);
                continue;
            }
            Visit callee = visits.get(call.callee());
            if (callee == null) {
                path.push(new Visit(callee(module, call)));
                visits.put(call.callee(), path.element());
            } else if (!callee.isDone) {
                throw call.malformed("the call is recursive");
            } else if (callee.function.parameters().size() != call.argumentCount()) {
                throw call.malformed("the call has too many or too few arguments");
            } else {
                caller.size += callee.size;
                caller.calleeNesting = Math.max(caller.calleeNesting, callee.nesting());
                caller.calls.remove();
            }
        }
        return new CallGraph(List.copyOf(functions), root.nesting());
    }

    private static Function callee(SpirvModule module, Instruction call) {
        try {
            return module.function(call.callee());
        } catch (SpirvException e) {
            throw call.locate(e);
        }
    }
}
