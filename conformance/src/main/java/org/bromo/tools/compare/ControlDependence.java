package org.bromo.tools.compare;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvModule;

/** Finds the branches that decide whether a block of a function runs. */
final class ControlDependence {
    private final List<BasicBlock> blocks;
    private final Map<Integer, Integer> indices = new HashMap<>();
    private final List<int[]> successors;

    /** For each block, the blocks that lie on every path from it to the function's end. */
    private final BitSet[] postDominators;

    ControlDependence(SpirvModule module, Function function) {
        blocks = function.blocks();
        blocks.forEach(block -> indices.put(block.label, indices.size()));
        successors = blocks.stream()
                .map(block -> targets(module, block.terminator())
                        .map(label -> indices.getOrDefault(label, 0))
                        .toArray())
                .toList();
        postDominators = blocks.stream().map(_ -> all()).toArray(BitSet[]::new);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = blocks.size() - 1; i >= 0; i--) {
                BitSet common = successors.get(i).length == 0 ? new BitSet() : all();
                IntStream.of(successors.get(i)).forEach(next -> common.and(postDominators[next]));
                common.set(i);
                changed |= !common.equals(postDominators[i]);
                postDominators[i] = common;
            }
        }
    }

    private BitSet all() {
        BitSet all = new BitSet();
        all.set(0, blocks.size());
        return all;
    }

    private static IntStream targets(SpirvModule module, Instruction end) {
        return switch (end.opcode) {
            case SpvOpBranch -> IntStream.of(end.word(1));
            case SpvOpBranchConditional -> IntStream.of(end.trueLabel(), end.falseLabel());
            case SpvOpSwitch -> {
                int step = module.typeOf(end.condition()).width() > Integer.SIZE ? 3 : 2;
                yield IntStream.iterate(2, word -> word < end.length, word -> word + step)
                        .map(end::word);
            }
            default -> IntStream.empty();
        };
    }

    /** Returns the terminators of which one way is sure to lead to the block, and another is not. */
    List<Instruction> deciding(BasicBlock block) {
        int index = indices.getOrDefault(block.label, 0);
        return IntStream.range(0, blocks.size())
                .filter(i -> (i == index || !postDominators[i].get(index))
                        && IntStream.of(successors.get(i)).anyMatch(next -> postDominators[next].get(index)))
                .mapToObj(i -> blocks.get(i).terminator())
                .toList();
    }

    /** Returns the terminators of the blocks that lead straight to this one. They choose the values of its phis. */
    List<Instruction> entering(BasicBlock block) {
        int index = indices.getOrDefault(block.label, 0);
        return IntStream.range(0, blocks.size())
                .filter(i -> IntStream.of(successors.get(i)).anyMatch(next -> next == index))
                .mapToObj(i -> blocks.get(i).terminator())
                .toList();
    }
}
