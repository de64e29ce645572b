package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Instruction;

/**
 * The clock of {@code OpReadClockKHR}. It counts the SPIR-V instructions that an invocation has run, from the start
 * that the queue gives its dispatch or rendering, so it is the same in every run. Only a shader that reads it has one.
 */
final class ShaderClock {
    private final Lowering l;
    private final Builder b;
    private final Variable count;

    /** The instructions that have been lowered since the last addition to the count. */
    private int pending;

    ShaderClock(Lowering l) {
        this.l = l;
        b = l.b;
        count = b.variable(b.i64(0));
    }

    /** Counts an instruction that is about to be lowered. */
    void tick(Instruction instruction, boolean endsBlock) {
        pending++;
        int opcode = instruction.opcode;
        if (endsBlock || opcode == SpvOpFunctionCall || opcode == SpvOpReadClockKHR || opcode == SpvOpControlBarrier) {
            b.set(count, b.add(b.get(count), pending));
            pending = 0;
        }
        if (opcode == SpvOpControlBarrier) {
            catchUp();
        }
    }

    /** Gives each invocation its subgroup's highest count, so that no read after a barrier is earlier than one before it. */
    private void catchUp() {
        Value latest = b.select(b.mask(), b.get(count), b.i64(0));
        for (int distance = 1; distance < l.subgroupSize; distance *= 2) {
            latest = b.max(latest, b.shuffle(latest, b.xor(Subgroups.lane(l), b.i32(distance)), l.subgroupSize));
        }
        b.set(count, latest);
    }

    /** Returns the count as one 64-bit integer, or as two 32-bit ones with the low word first. */
    Value[] read(Instruction instruction) {
        Value now = b.add(b.load(Type.I64, DescriptorPointer.resources(b), BindingBlock.CLOCK), b.get(count));
        return l.type(instruction.type).of(Kind.INTEGER).kind == Kind.VECTOR
                ? new Value[] {Numbers.low(b, now), Numbers.high(b, now)}
                : new Value[] {now};
    }
}
