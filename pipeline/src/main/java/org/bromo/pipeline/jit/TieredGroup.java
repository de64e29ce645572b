package org.bromo.pipeline.jit;

import org.bromo.pipeline.emit.Kernel;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.runtime.GroupRunner;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.VectorLoop;
import org.bromo.pipeline.schedule.Fusion;
import org.bromo.pipeline.schedule.FusionShape;
import org.bromo.pipeline.schedule.Schedule;
import org.bromo.pipeline.schedule.Step;
import org.jspecify.annotations.Nullable;

/**
 * One fusion group of a routine. It runs as kernel calls and counts its work, until the fused loop of its shape is
 * ready to take over.
 */
final class TieredGroup extends GroupRunner {
    /** The lanes after which a group looks for its shape's loop. A group that does less is not worth the search. */
    private static final int NOTICED = 20_000;

    private final Schedule schedule;
    private final Step.FusionGroup group;
    private final int vectorLanes;
    private final int loopLanes;
    private final boolean promotes;

    /** The register of the group's test mask, or -1 if it has none. */
    private final int test;

    // Threads race on these harmlessly: the count need not be exact, and the objects' fields are final.
    private @Nullable Binding binding;
    private @Nullable KernelCalls calls;
    private int work;

    private record Binding(FusedLoop shared, int[] arguments) {}

    TieredGroup(Schedule schedule, Step.FusionGroup group, JitTarget target) {
        this.schedule = schedule;
        this.group = group;
        vectorLanes = target.lanes();
        loopLanes = Fusion.loopLanes(group, vectorLanes);
        promotes = target.promotes();
        test = group.test() == null ? -1 : schedule.register(group.test());
        if (target.jit() == Settings.Jit.FUSED) {
            binding = bind(/* atOnce= */ true);
        }
    }

    private Binding bind(boolean atOnce) {
        FusionShape shape = new FusionShape(schedule, group);
        return new Binding(FusedLoop.of(schedule, group, shape, loopLanes, atOnce), shape.arguments());
    }

    @Override
    public boolean isFused() {
        Binding bound = binding;
        return bound != null && bound.shared.loop != null;
    }

    @Override
    public void run(RegisterFile registers, LiveLanes lanes) {
        Binding bound = binding;
        VectorLoop ready = bound == null ? null : bound.shared.loop;
        if (bound != null && ready != null) {
            lanes.run(ready, registers, bound.arguments, loopLanes);
        } else {
            runKernels(registers, lanes);
        }
    }

    private void runKernels(RegisterFile registers, LiveLanes lanes) {
        KernelCalls known = calls;
        if (known == null) {
            known = new KernelCalls(schedule, group.values(), promotes ? vectorLanes : Kernel.NO_VECTORS);
            calls = known;
        }
        int cost = known.run(registers, lanes);
        if (promotes && registers.sample()) {
            count(binding, RegisterFile.SAMPLING * cost);
            known.count(RegisterFile.SAMPLING * cost);
        }
        if (test >= 0) {
            lanes.scan(registers.ints[test]);
        }
    }

    private void count(@Nullable Binding bound, int lanes) {
        if (bound != null) {
            bound.shared.count(lanes);
            return;
        }
        work += lanes;
        if (work >= NOTICED) {
            Binding made = bind(/* atOnce= */ false);
            binding = made;
            made.shared.count(work);
        }
    }
}
