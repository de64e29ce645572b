package org.bromo.pipeline.schedule;

import java.util.List;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/** A program ordered into steps, with the register of each value. */
public final class Schedule {
    public final Program program;
    public final List<Step> steps;
    public final RegisterCounts counts;

    /** The lanes of a block, which are skipped or run together. A block holds whole vectors, quads and subgroups. */
    public final int block;

    /** Whether a loop may wait for other lanes of its batch, so that the batch may have to be split. */
    public final boolean mayWait;

    private final RegisterAllocator allocator;

    /**
     * @param vectorLanes the lanes of a fused loop's vectors
     */
    public Schedule(Program program, int vectorLanes) {
        this.program = program;
        Scheduler scheduler = new Scheduler(program);
        steps = scheduler.schedule();
        mayWait = scheduler.waits > 0;
        RegisterAllocator fitting;
        do {
            fitting = new RegisterAllocator(program, steps, scheduler.phiOfCopy);
        } while (FusionSplitter.split(program, steps, fitting));
        allocator = fitting;
        counts = allocator.counts();
        int lanes = Math.max(8, vectorLanes);
        for (Value value : program.instructions()) {
            if (value.op == Op.SHUFFLE || value.op == Op.BALLOT) {
                lanes = Math.max(lanes, (int) value.immediate);
            }
        }
        block = lanes;
    }

    /** Returns the index of an input's, an output's or an instruction's register in its table of the register file. */
    public int register(Value value) {
        return value.op == Op.INPUT || value.op == Op.OUTPUT ? value.port().number() : allocator.register(value);
    }

    /** Returns the type of a value's register. */
    public static Type typeOf(Value value) {
        return value.op == Op.OUTPUT ? value.port().type() : value.type;
    }

    /** Returns whether a value is needed after its step, so that it must be stored in its register. */
    public boolean leavesItsStep(Value value) {
        return value.op == Op.OUTPUT || allocator.leavesItsStep(value);
    }

    /** Returns the uniform values that a branch defines and later code reads. They are zero when it is skipped. */
    public List<Value> uniformsLeaving(Step.Branch branch) {
        return allocator.uniformsLeaving(branch);
    }

    /** Returns a fusion group's position among the routine's groups. */
    public int number(Step.FusionGroup group) {
        return allocator.number(group);
    }
}
