package org.bromo.pipeline.jit;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.passes.Optimizer;
import org.bromo.pipeline.runtime.BatchSplitter;
import org.bromo.pipeline.runtime.GroupRunner;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.RoutineCode;
import org.bromo.pipeline.schedule.RegisterCounts;
import org.bromo.pipeline.schedule.Schedule;
import org.jspecify.annotations.Nullable;

/** An optimised program, ready to run on any thread. Its bytecode is emitted when it first runs. */
public final class Routine {
    /** The stack size of a thread that compiles or runs routines. Both jobs recurse as deep as control flow nests. */
    public static final long STACK_BYTES = 64L << 20;

    /** Stands for the series of a batch that belongs to none. */
    public static final long NO_SERIES = 0;

    private static final AtomicLong SERIALS = new AtomicLong();
    private static final Port[] NO_PORTS = {};

    private final long serial = SERIALS.incrementAndGet();
    private final Program program;
    private final JitTarget target;
    private final List<Port> inputs;
    private final List<Port> outputs;
    private final Port[] varyingPorts;
    private @Nullable Schedule schedule;
    private volatile @Nullable Loaded loaded;

    private record Loaded(
            RoutineCode code, RegisterCounts counts, int block, BatchSplitter.@Nullable Shape splitting) {}

    private Routine(Program program, JitTarget target) {
        this.program = program;
        this.target = target;
        inputs = program.inputs();
        List<Port> written = new ArrayList<>();
        for (Node node : program.body) {
            if (node instanceof Value value && value.op == Op.OUTPUT) {
                written.add(value.port());
            }
        }
        outputs = List.copyOf(written);
        List<Port> varying = new ArrayList<>(outputs);
        for (Port port : inputs) {
            if (port.varying()) {
                varying.add(port);
            }
        }
        varyingPorts = varying.toArray(NO_PORTS);
    }

    /** Optimises the program in place, for the process's settings. */
    public static Routine compile(Program program) {
        return compile(program, JitTarget.current());
    }

    public static Routine compile(Program program, JitTarget target) {
        Optimizer.optimize(program);
        return new Routine(program, target);
    }

    public Program program() {
        return program;
    }

    /** Returns the ports that the optimised program reads. */
    public List<Port> inputs() {
        return inputs;
    }

    public List<Port> outputs() {
        return outputs;
    }

    /** Returns the routine's class files, and those of its fused loops. */
    public List<byte[]> classFiles() {
        return RoutineLinker.classFiles(schedule(), target);
    }

    /** Returns whether every fusion group has its fused loop by now. */
    public boolean isFused() {
        for (GroupRunner group : load().code.groups) {
            if (!group.isFused()) {
                return false;
            }
        }
        return true;
    }

    /** Runs the register file's whole batch. */
    public void run(RegisterFile registers) {
        run(registers, 0, registers.laneCount());
    }

    /**
     * Runs some lanes of the batch, and may overwrite the outputs up to the end of the last block. Unless {@code first}
     * is 0, the program must be straight-line code in which no lane reads another.
     */
    public void run(RegisterFile registers, int first, int end) {
        run(registers, first, end, NO_SERIES);
    }

    /**
     * Runs the register file's whole batch. Batches with one number of a series must agree in the program's
     * {@link Program#steadyPorts} and in constant memory, so that what follows from those is computed only once.
     */
    public void runInSeries(RegisterFile registers, long series) {
        run(registers, 0, registers.laneCount(), series);
    }

    private void run(RegisterFile registers, int first, int end, long series) {
        Loaded ready = prepare(registers, varyingPorts);
        // The parts of a split batch leave their own copies of the registers behind.
        boolean continues = registers.continueSeries(ready.splitting == null ? series : NO_SERIES, end, ready.block);
        if (!program.steadyPorts.isEmpty()) {
            registers.set(Port.FIRST_BATCH, continues ? 0 : -1);
        }
        registers.lanes[0].cover(first, end - first, ready.block);
        if (ready.splitting == null) {
            ready.code.run(registers);
        } else {
            registers.splitter.run(ready.code, ready.splitting);
        }
    }

    void runCalled(RegisterFile registers, LiveLanes lanes) {
        Loaded ready = prepare(registers, NO_PORTS);
        registers.lanes[0] = lanes;
        ready.code.run(registers);
    }

    private Loaded prepare(RegisterFile registers, Port[] ports) {
        Loaded ready = loaded;
        if (ready == null || !registers.isPreparedFor(serial)) {
            ready = load();
            registers.reserve(ready.counts);
            for (Port port : ports) {
                registers.reserve(port);
            }
            registers.setPreparedFor(serial);
        }
        return ready;
    }

    private Loaded load() {
        Loaded ready = loaded;
        return ready != null ? ready : emit();
    }

    private synchronized Loaded emit() {
        Loaded ready = loaded;
        if (ready == null) {
            Schedule steps = schedule();
            BatchSplitter.Shape splitting = steps.mayWait
                    ? new BatchSplitter.Shape(
                            Objects.requireNonNull(program.laneGroups), steps.counts, steps.block, outputs)
                    : null;
            ready = new Loaded(RoutineLinker.routine(steps, target), steps.counts, steps.block, splitting);
            loaded = ready;
        }
        return ready;
    }

    private synchronized Schedule schedule() {
        if (schedule == null) {
            schedule = new Schedule(program, target.lanes());
        }
        return schedule;
    }
}
