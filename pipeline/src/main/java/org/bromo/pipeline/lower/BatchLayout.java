package org.bromo.pipeline.lower;

import java.util.List;
import org.bromo.pipeline.analysis.ShaderProperties;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.LaneGroups;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.jspecify.annotations.Nullable;

/**
 * How a shader's invocations are put in batches.
 *
 * @param workgroup the size of a workgroup in three dimensions, all 1 in a stage without workgroups. The invocations
 *     of a control shader for one patch count as a workgroup.
 * @param lanes the most lanes that a batch may have
 * @param privateBytes the private memory of a batch with that many lanes
 * @param sharedBytes the shared memory of each workgroup
 */
public record BatchLayout(List<Integer> workgroup, int lanes, int privateBytes, int sharedBytes) {
    /**
     * A batch shrinks until its arrays fit in this, because they should stay in a cache.
     */
    public static final int PREFERRED_BYTES = 256 << 10;

    /** A smaller batch spends its time on calls, and so shrinks only to fit in {@link #TOLERATED_BYTES}. */
    private static final int FEW_LANES = 128;

    private static final int TOLERATED_BYTES = 4 << 20;
    private static final int FEWEST_LANES = 16;

    /** Returns the layout of a batch with so many lanes, or throws if their private arrays are too large. */
    public static BatchLayout of(List<Integer> workgroup, int lanes, long privateBytesPerLane, long sharedBytes) {
        ShaderLimits.check(
                lanes * privateBytesPerLane, ShaderLimits.PRIVATE_BYTES, "bytes of private arrays in a batch");
        return new BatchLayout(workgroup, lanes, (int) (lanes * privateBytesPerLane), (int) sharedBytes);
    }

    /**
     * Returns the lanes that must stay together when a batch is split, or null for a shader that writes nothing for
     * which its lanes could wait.
     */
    public @Nullable LaneGroups laneGroups(ShaderProperties properties, int subgroupSize) {
        if (!properties.hasSideEffects() && !properties.has(ShaderProperty.USES_SHARED_MEMORY)) {
            return null;
        }
        boolean barriers = properties.has(ShaderProperty.USES_CONTROL_BARRIERS);
        return new LaneGroups(
                barriers || properties.has(ShaderProperty.USES_SUBGROUPS)
                        ? subgroupSize
                        : properties.has(ShaderProperty.NEEDS_QUADS) ? 4 : 1,
                barriers ? padded(workgroup, subgroupSize) : RegisterFile.MAX_LANES);
    }

    /** Returns how many whole workgroups a batch has room for. */
    public int workgroups(int subgroupSize) {
        return lanes / padded(workgroup, subgroupSize);
    }

    /** Returns how many lanes a batch should have if each needs so much memory. */
    public static int lanesFor(Lowering l, long bytesPerLane) {
        int lanes = RegisterFile.BATCH;
        while (lanes > Math.max(FEWEST_LANES, l.subgroupSize)
                && lanes * bytesPerLane > (lanes > FEW_LANES ? PREFERRED_BYTES : TOLERATED_BYTES)) {
            lanes /= 2;
        }
        return lanes;
    }

    /** Returns the lanes of a workgroup, rounded up to whole subgroups. */
    public static int padded(List<Integer> workgroup, int subgroupSize) {
        return (int) DataType.align((long) workgroup.get(0) * workgroup.get(1) * workgroup.get(2), subgroupSize);
    }
}
