package org.bromo.pipeline.run;

import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.schedule.RunShape;
import org.bromo.pipeline.schedule.Schedule;
import org.bromo.pipeline.schedule.Step;
import org.jspecify.annotations.Nullable;

/** One run of a routine. It counts its work in the kernel form, until the loop of its shape is ready to take over. */
public final class FusedRun {
    /** What a round of kernel calls costs before any lane, in lanes. */
    private static final int CALL_COST = 32;

    /** In lanes. A run that does less is not worth the search for its shape. */
    private static final int NOTICED = 10_000;

    private final Schedule schedule;
    private final Step.Run run;
    private final int vectorLanes;
    private final boolean promotes;

    /** The register of the run's test, or -1. */
    private final int test;

    // Threads race on these harmlessly: the count need not be exact, and the objects' fields are final.
    private @Nullable Binding binding;
    private @Nullable KernelCalls calls;
    private int work;

    private record Binding(SharedLoop shared, int[] arguments) {}

    public FusedRun(Schedule schedule, Step.Run run, Target target) {
        this.schedule = schedule;
        this.run = run;
        vectorLanes = target.lanes();
        promotes = target.promotes();
        test = run.test() == null ? -1 : schedule.register(run.test());
        if (target.jit() == Settings.Jit.FUSED) {
            binding = bind(true);
        }
    }

    private Binding bind(boolean atOnce) {
        RunShape shape = new RunShape(schedule, run);
        return new Binding(SharedLoop.of(schedule, run, shape, vectorLanes, atOnce), shape.arguments());
    }

    boolean isFused() {
        Binding bound = binding;
        return bound != null && bound.shared.loop != null;
    }

    /** Also finds the blocks in which the run's test has a lane. */
    public void run(Frame frame, Lanes lanes) {
        Binding bound = binding;
        VectorLoop ready = bound == null ? null : bound.shared.loop;
        if (bound != null && ready != null) {
            lanes.run(ready, frame, bound.arguments, vectorLanes);
        } else {
            runKernels(frame, lanes);
        }
    }

    private void runKernels(Frame frame, Lanes lanes) {
        if (promotes && frame.sample()) {
            count(binding, Frame.SAMPLING * (lanes.count() + CALL_COST));
        }
        KernelCalls known = calls;
        if (known == null) {
            known = new KernelCalls(schedule, run.values(), promotes ? vectorLanes : 0);
            calls = known;
        }
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            known.run(frame, lanes.bounds[range], lanes.bounds[range + 1]);
        }
        if (test >= 0) {
            lanes.scan(frame.ints[test]);
        }
    }

    private void count(@Nullable Binding bound, int lanes) {
        if (bound != null) {
            bound.shared.count(lanes);
            return;
        }
        work += lanes;
        if (work >= NOTICED) {
            Binding made = bind(false);
            binding = made;
            made.shared.count(work);
        }
    }
}
