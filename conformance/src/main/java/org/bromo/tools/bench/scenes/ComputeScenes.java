package org.bromo.tools.bench.scenes;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.bromo.tools.bench.scenes.ScenePlan.Buffer;
import org.bromo.tools.bench.scenes.ScenePlan.Size;

/** The scenes that only dispatch. Each result is a word, which counts as a pixel. */
final class ComputeScenes {
    private static final int BODIES_IN_WORKGROUP = 128;
    private static final int KEYS_IN_WORKGROUP = 512;
    private static final int KEYS_IN_SEQUENCE = 1 << 15;

    private ComputeScenes() {}

    static void nbody(ScenePlan plan, double scale) {
        int workgroups = BenchScene.times(64, Math.sqrt(scale));
        int count = BODIES_IN_WORKGROUP * workgroups;
        Random random = new Random(7);
        int[] bodies = IntStream.range(0, 4 * count)
                .map(i -> TriangleMesh.bits(i % 4 == 3 ? random.nextDouble(2.0 / count) : random.nextDouble(-1, 1)))
                .toArray();
        Buffer pulls = plan.buffer(4 * count);
        plan.use(plan.compute("nbody.comp"), plan.descriptors(List.of(), plan.buffer(bodies), pulls));
        plan.dispatch(workgroups);
        plan.show(pulls, new Size(BODIES_IN_WORKGROUP, workgroups));
    }

    /** Sorts several sequences of keys side by side. */
    static void sort(ScenePlan plan, double scale) {
        int count = KEYS_IN_SEQUENCE * BenchScene.times(4, scale);
        int workgroups = count / KEYS_IN_WORKGROUP;
        Buffer keys = plan.buffer(4 * count);
        plan.copy(plan.buffer(new Random(8).ints(count).toArray()), keys);
        plan.use(plan.compute("sort.comp"), plan.descriptors(List.of(), keys));
        for (int merged = 2; merged <= KEYS_IN_SEQUENCE; merged *= 2) {
            int lastGap = Math.min(merged, KEYS_IN_WORKGROUP) / 2;
            for (int gap = merged / 2; gap >= lastGap; gap /= 2) {
                plan.push(KEYS_IN_SEQUENCE, merged, gap);
                plan.dispatch(workgroups);
            }
        }
        plan.show(keys, new Size(KEYS_IN_WORKGROUP, workgroups));
    }
}
