package org.bromo.pipeline.analysis;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.GlslOp;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.SpirvModule;

/**
 * Finds the composite inserts that are overwritten or never read, and the instructions that only they use. Demand flows
 * backward, with one bit for each member of a value. The analysis tells only a value's outermost members apart, and
 * leaves the scalars within them to the IR's dead code elimination.
 */
public final class DeadInserts {
    private static final long ALL = -1;

    private final BitSet unused = new BitSet();
    private final BitSet overwritten = new BitSet();

    private DeadInserts() {}

    static DeadInserts find(SpirvModule module, CallGraph calls) {
        DeadInserts result = new DeadInserts();
        Demand demand = null;
        for (Function function : calls.functions()) {
            if (inserts(function)) {
                demand = demand == null ? new Demand(module) : demand;
                demand.spread(function);
                result.record(function, demand);
            }
        }
        return result;
    }

    /** Whether nothing needs the instruction. */
    public boolean isUnused(Instruction instruction) {
        return unused.get(instruction.result);
    }

    /**
     * Whether the instruction is an insert of which only the other members are read, so that it just passes its
     * composite on.
     */
    public boolean isOverwritten(Instruction instruction) {
        return overwritten.get(instruction.result);
    }

    boolean isLiveGradient(Instruction instruction) {
        return Grammar.isGradient(instruction.opcode) && !isUnused(instruction);
    }

    private static boolean inserts(Function function) {
        for (BasicBlock block : function.blocks()) {
            for (Instruction instruction : block.instructions) {
                if (instruction.opcode == SpvOpCompositeInsert) {
                    return true;
                }
            }
        }
        return false;
    }

    private void record(Function function, Demand demand) {
        for (BasicBlock block : function.blocks()) {
            for (Instruction instruction : block.instructions) {
                long members = demand.members[instruction.result];
                if (members == 0 && !hasEffect(instruction)) {
                    unused.set(instruction.result);
                } else if (instruction.opcode == SpvOpCompositeInsert && (members & member(instruction, 5)) == 0) {
                    overwritten.set(instruction.result);
                }
            }
        }
    }

    /** Returns the bit of the member that a word names. All members from 63 on share the last bit. */
    private static long member(Instruction instruction, int word) {
        return word < instruction.length ? 1L << Math.min(Integer.toUnsignedLong(instruction.word(word)), 63) : ALL;
    }

    private static boolean hasEffect(Instruction instruction) {
        return switch (instruction.opcode) {
            case SpvOpFunctionCall -> true;
            case SpvOpExtInst -> GlslOp.of(instruction).writes();
            case SpvOpLoad -> (instruction.memoryOperands() & SpvMemoryAccessVolatileMask) != 0;
            default -> instruction.result == 0 || Grammar.isAtomic(instruction.opcode);
        };
    }

    /** The members of each value that are read. */
    private static final class Demand {
        final long[] members;

        private final SpirvModule module;
        private final Deque<Instruction> work = new ArrayDeque<>();

        Demand(SpirvModule module) {
            this.module = module;
            members = new long[module.bound()];
        }

        void spread(Function function) {
            for (BasicBlock block : function.blocks()) {
                for (Instruction instruction : block.instructions) {
                    if (hasEffect(instruction)) {
                        work.add(instruction);
                    }
                }
            }
            while (!work.isEmpty()) {
                Instruction instruction = work.pop();
                try {
                    visit(instruction, members[instruction.result]);
                } catch (SpirvException e) {
                    throw instruction.locate(e);
                }
            }
        }

        private void visit(Instruction instruction, long read) {
            int opcode = instruction.opcode;
            if (opcode == SpvOpCompositeInsert) {
                long member = member(instruction, 5);
                need(instruction.insertedObject(), (read & member) != 0 ? ALL : 0);
                need(instruction.composite(), instruction.length == 6 && member > 0 ? read & ~member : read);
                // The insert starts from its composite, even where it replaces all that is read.
                need(instruction.composite(), Long.MIN_VALUE);
            } else if (opcode == SpvOpCompositeExtract) {
                need(instruction.composite(), member(instruction, 4));
            } else if (opcode == SpvOpVectorShuffle) {
                shuffle(instruction, read);
            } else {
                for (int i = 1; i < instruction.length; i++) {
                    if (instruction.uses(i)) {
                        need(instruction.word(i), opcode == SpvOpPhi || opcode == SpvOpCopyObject ? read : ALL);
                    }
                }
            }
        }

        private void shuffle(Instruction instruction, long read) {
            int first = module.typeOf(instruction.operand(0)).componentCount();
            need(instruction.operand(0), Long.MIN_VALUE);
            need(instruction.operand(1), Long.MIN_VALUE);
            for (int i = 5; i < instruction.length; i++) {
                int component = instruction.word(i);
                if (component >= 0 && ((read >>> (i - 5)) & 1) != 0) {
                    boolean second = component >= first;
                    need(instruction.operand(second ? 1 : 0), 1L << (second ? component - first : component));
                }
            }
        }

        private void need(int id, long read) {
            Instruction definition = module.definition(id);
            if ((read & ~members[id]) != 0) {
                members[id] |= read;
                if (!Grammar.isConstant(definition.opcode)) {
                    work.push(definition);
                }
            }
        }
    }
}
