package org.bromo.rasterizer.workers;

import java.util.Arrays;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.runtime.RegisterFile;
import org.jspecify.annotations.Nullable;

/** The values of the ports that tell each lane of a full batch its place in its workgroup. */
public final class WorkgroupLanes {
    private static volatile @Nullable WorkgroupLanes latest;

    private final int[] active;
    private final int[] slots;
    private final int[] indices;
    private final int[][] localIds;
    private final int[] shape;

    private WorkgroupLanes(int[] shape) {
        this.shape = shape;
        int lanes = shape[4];
        active = new int[lanes];
        slots = new int[lanes];
        indices = new int[lanes];
        localIds = new int[3][lanes];
        for (int lane = 0; lane < lanes; lane++) {
            int index = lane % shape[3];
            active[lane] = index < shape[2] ? -1 : 0;
            slots[lane] = lane / shape[3];
            indices[lane] = index;
            localIds[0][lane] = index % shape[0];
            localIds[1][lane] = index / shape[0] % shape[1];
            localIds[2][lane] = index / shape[0] / shape[1];
        }
    }

    /**
     * Reuses the latest layout if it fits. Most dispatches in a series have one shape, and the workers wait while a
     * layout is made.
     *
     * @param shape a workgroup's width, height, invocations and lanes, and then the lanes of a batch
     */
    public static WorkgroupLanes of(int... shape) {
        WorkgroupLanes layout = latest;
        if (layout == null || !Arrays.equals(layout.shape, shape)) {
            layout = new WorkgroupLanes(shape);
            latest = layout;
        }
        return layout;
    }

    /** Begins a batch with a range of the lanes. */
    public void place(RegisterFile registers, int first, int lanes) {
        registers.activate(lanes, active, first);
        System.arraycopy(slots, first, registers.ints(Ports.WORKGROUP_SLOT), 0, lanes);
        System.arraycopy(indices, first, registers.ints(Ports.LOCAL_INDEX), 0, lanes);
        for (int axis = 0; axis < 3; axis++) {
            System.arraycopy(localIds[axis], first, registers.ints(Ports.LOCAL_ID.get(axis)), 0, lanes);
        }
    }
}
