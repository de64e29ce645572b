package org.bromo.pipeline.analysis;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.GlslOp;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvModule;

/**
 * Cuts a compute shader at its workgroup barriers into <em>phases</em>: two instructions that may run between the same
 * two barriers are in one phase. A read of shared memory cannot race in a phase that writes none.
 */
public final class Phases {
    private final SpirvModule module;

    /** A forest of stretches of code. A label's ID stands for its block's start, and a function's for its return. */
    private final Map<Integer, Integer> parents = new HashMap<>();

    private final Map<Instruction, Integer> stretches = new HashMap<>();
    private final List<Integer> writers = new ArrayList<>();
    private final BitSet writing = new BitSet();
    private int next;

    public Phases(Analysis analysis) {
        module = analysis.module();
        next = module.bound();
        for (Function function : analysis.calls().functions()) {
            BitSet labels = new BitSet();
            function.blocks().forEach(block -> labels.set(block.label));
            for (BasicBlock block : function.blocks()) {
                visit(function, block, labels);
            }
        }
        writers.forEach(stretch -> writing.set(root(stretch)));
    }

    /** False only for a load in a phase that writes no shared memory. */
    public boolean mayMeetWrite(Instruction access) {
        Integer stretch = stretches.get(access);
        return stretch == null || writing.get(root(stretch));
    }

    private void visit(Function function, BasicBlock block, BitSet labels) {
        int stretch = block.label;
        for (Instruction instruction : block.instructions) {
            if (instruction.opcode == SpvOpLoad) {
                stretches.put(instruction, stretch);
            } else if (instruction.opcode == SpvOpFunctionCall) {
                Function callee = module.function(instruction.word(3));
                join(stretch, callee.blocks().getFirst().label);
                stretch = callee.id();
            } else if (isWorkgroupBarrier(instruction)) {
                stretch = next++;
            } else if (writes(instruction)) {
                writers.add(stretch);
            }
        }
        Instruction last = block.terminator();
        if (last.opcode == SpvOpReturn || last.opcode == SpvOpReturnValue || last.opcode == SpvOpUnreachable) {
            join(stretch, function.id());
        }
        // A literal that looks like a label only makes a phase larger.
        for (int word = 1; word < last.length; word++) {
            if (last.word(word) > 0 && labels.get(last.word(word))) {
                join(stretch, last.word(word));
            }
        }
    }

    private boolean isWorkgroupBarrier(Instruction instruction) {
        if (instruction.opcode != SpvOpControlBarrier) {
            return false;
        }
        Instruction scope = module.definition(instruction.word(1));
        return scope.opcode == SpvOpConstant && scope.word(3) == SpvScopeWorkgroup;
    }

    private boolean writes(Instruction instruction) {
        int word =
                switch (instruction.opcode) {
                    case SpvOpStore, SpvOpCopyMemory, SpvOpAtomicStore -> 1;
                    case SpvOpExtInst -> GlslOp.of(instruction).writes() ? 6 : 0;
                    default -> Grammar.isAtomic(instruction.opcode) ? 3 : 0;
                };
        return word != 0 && module.storageClass(instruction.word(word)) == SpvStorageClassWorkgroup;
    }

    private void join(int one, int other) {
        int first = root(one);
        int second = root(other);
        if (first != second) {
            parents.put(Math.max(first, second), Math.min(first, second));
        }
    }

    private int root(int stretch) {
        int root = stretch;
        for (Integer parent = parents.get(root); parent != null; parent = parents.get(root)) {
            root = parent;
        }
        if (root != stretch) {
            parents.put(stretch, root);
        }
        return root;
    }
}
