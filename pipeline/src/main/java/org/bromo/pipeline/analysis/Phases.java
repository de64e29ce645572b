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
import org.bromo.pipeline.spirv.Stage;

/**
 * Cuts a shader at its workgroup barriers into <em>phases</em>: two instructions that may run between the same
 * two barriers are in one phase. A read of shared memory cannot race in a phase that writes none.
 */
public final class Phases {
    private final SpirvModule module;

    /**
     * A union-find forest of code segments, whose trees are the phases. A label's ID stands for the segment at its
     * block's start, and a function's ID for the one after its return.
     */
    private final Map<Integer, Integer> parents = new HashMap<>();

    private final Map<Instruction, Integer> segments = new HashMap<>();
    private final List<Integer> writers = new ArrayList<>();
    private final BitSet writing = new BitSet();
    private final Stage stage;
    private int next;

    public Phases(Analysis analysis) {
        module = analysis.module();
        stage = analysis.entry().stage();
        next = module.bound();
        for (Function function : analysis.calls().functions()) {
            BitSet labels = new BitSet();
            function.blocks().forEach(block -> labels.set(block.label));
            for (BasicBlock block : function.blocks()) {
                visit(function, block, labels);
            }
        }
        writers.forEach(segment -> writing.set(root(segment)));
    }

    /**
     * Whether an access may race with a write. This is false only for a load in a phase that writes no shared memory.
     */
    public boolean mayMeetWrite(Instruction access) {
        Integer segment = segments.get(access);
        return segment == null || writing.get(root(segment));
    }

    private void visit(Function function, BasicBlock block, BitSet labels) {
        int segment = block.label;
        for (Instruction instruction : block.instructions) {
            if (instruction.opcode == SpvOpLoad || instruction.opcode == SpvOpCooperativeMatrixLoadKHR) {
                segments.put(instruction, segment);
            } else if (instruction.opcode == SpvOpFunctionCall) {
                Function callee = module.function(instruction.callee());
                join(segment, callee.blocks().getFirst().label);
                segment = callee.id();
            } else if (isWorkgroupBarrier(instruction)) {
                segment = next++;
            } else if (writes(instruction)) {
                writers.add(segment);
            }
        }
        Instruction last = block.terminator();
        if (last.opcode == SpvOpReturn || last.opcode == SpvOpReturnValue || last.opcode == SpvOpUnreachable) {
            join(segment, function.id());
        }
        // A literal that looks like a label only makes a phase larger.
        for (int word = 1; word < last.length; word++) {
            if (last.word(word) > 0 && labels.get(last.word(word))) {
                join(segment, last.word(word));
            }
        }
    }

    private boolean isWorkgroupBarrier(Instruction instruction) {
        if (instruction.opcode != SpvOpControlBarrier) {
            return false;
        }
        Instruction scope = module.definition(instruction.executionScope());
        return scope.opcode == SpvOpConstant && scope.constantValue() == SpvScopeWorkgroup;
    }

    private boolean writes(Instruction instruction) {
        return switch (instruction.opcode) {
            case SpvOpStore, SpvOpCopyMemory, SpvOpCooperativeMatrixStoreKHR -> isShared(instruction.pointer());
            case SpvOpExtInst -> GlslOp.of(instruction).writes() && isShared(instruction.argument(1));
            default -> Grammar.isAtomic(instruction.opcode) && isShared(instruction.pointer());
        };
    }

    private boolean isShared(int pointer) {
        return stage.shares(module.storageClass(pointer));
    }

    private void join(int one, int other) {
        int first = root(one);
        int second = root(other);
        if (first != second) {
            parents.put(Math.max(first, second), Math.min(first, second));
        }
    }

    private int root(int segment) {
        int root = segment;
        for (Integer parent = parents.get(root); parent != null; parent = parents.get(root)) {
            root = parent;
        }
        if (root != segment) {
            parents.put(segment, root);
        }
        return root;
    }
}
