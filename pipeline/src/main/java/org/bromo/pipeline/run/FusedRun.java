package org.bromo.pipeline.run;

import java.util.Objects;
import org.bromo.pipeline.emit.LoopEmitter;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.schedule.Schedule;
import org.bromo.pipeline.schedule.Step;
import org.jspecify.annotations.Nullable;

/** One run of a routine. It counts its work in the kernel form, until its vector loop is ready to take over. */
public final class FusedRun implements Promoter.Candidate {
    /** In lanes. C2 needs about as long for a run as the kernels need for ten times this. */
    private static final int HOT = 200_000;

    /** What a round of kernel calls costs before any lane, in lanes. */
    private static final int CALL_COST = 32;

    private final Schedule schedule;
    private final Step.Run run;
    private final int vectorLanes;
    private final boolean promotes;

    // Threads race on these harmlessly: a loop has no state, and the count need not be exact.
    private @Nullable VectorLoop loop;
    private long work;
    private boolean offered;

    private @Nullable VectorLoop warming;

    public FusedRun(Schedule schedule, Step.Run run, Target target) {
        this.schedule = schedule;
        this.run = run;
        vectorLanes = target.lanes();
        promotes = target.jit() == Settings.Jit.AUTO && Promoter.CAN_FUSE;
        if (target.jit() == Settings.Jit.FUSED) {
            loop = LoopEmitter.load(schedule, run, vectorLanes);
        }
    }

    boolean isFused() {
        return loop != null;
    }

    /** Runs the fused form if it is ready; otherwise the caller runs the kernels. */
    public boolean tryRun(Frame frame, Lanes lanes) {
        VectorLoop ready = loop;
        if (ready != null) {
            ready.run(frame, lanes);
            return true;
        }
        if (promotes && frame.sample()) {
            count(lanes);
        }
        return false;
    }

    private void count(Lanes lanes) {
        work += (long) Frame.SAMPLING * (lanes.span() + CALL_COST);
        if (work >= HOT && !offered) {
            offered = true;
            Promoter.offer(this);
        }
    }

    @Override
    public long heat() {
        return work;
    }

    @Override
    public void prepare(Frame scratch) {
        scratch.reserve(schedule.registers);
        for (Value value : run.values()) {
            if (value.op == Op.OUTPUT) {
                scratch.reserve(value.port());
            }
            for (int i = 0; i < value.arity(); i++) {
                if (value.operand(i).op == Op.INPUT && value.operand(i).varying) {
                    scratch.reserve(value.operand(i).port());
                }
            }
        }
        warming = LoopEmitter.load(schedule, run, vectorLanes);
    }

    @Override
    public void exercise(Frame scratch, Lanes lanes) {
        Objects.requireNonNull(warming).run(scratch, lanes);
    }

    @Override
    public void promote() {
        loop = warming;
    }
}
