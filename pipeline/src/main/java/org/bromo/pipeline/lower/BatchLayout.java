package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.analysis.ShaderProperties;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.LaneGroups;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/**
 * How a shader's invocations are put in batches.
 *
 * @param workgroup its size in three dimensions; all 1 outside compute shaders
 * @param lanes the most that a batch may have
 * @param privateBytes for a batch of that many lanes
 * @param sharedBytes for each workgroup
 */
public record BatchLayout(List<Integer> workgroup, int lanes, int privateBytes, int sharedBytes) {
    /** A batch shrinks until its arrays fit this, as they are zeroed for each batch and should stay in a cache. */
    private static final int PREFERRED_BYTES = 256 << 10;

    private static final int FEWEST_LANES = 16;

    /** From this size on a workgroup with shared memory has a batch to itself, so that uniform indices load scalars. */
    private static final int LONE_WORKGROUP = 128;

    static BatchLayout plan(Lowering l, long privateBytesPerLane, long sharedBytes) {
        ShaderLimits.check(sharedBytes, ShaderLimits.SHARED_BYTES, "bytes of shared memory");
        ShaderLimits.check(privateBytesPerLane, ShaderLimits.PRIVATE_BYTES, "bytes of private arrays in a batch");
        List<Integer> workgroup = l.stage == Stage.COMPUTE ? workgroup(l) : List.of(1, 1, 1);
        int lanes = lanesFor(l, privateBytesPerLane);
        ShaderProperties properties = l.analysis.properties();
        if (l.stage == Stage.COMPUTE
                && (properties.has(ShaderProperty.USES_CONTROL_BARRIERS)
                        || properties.has(ShaderProperty.USES_SHARED_MEMORY)
                        || properties.has(ShaderProperty.SPINS))) {
            int padded = padded(workgroup, l.subgroupSize);
            boolean alone = properties.has(ShaderProperty.SPINS) || (sharedBytes > 0 && padded >= LONE_WORKGROUP);
            long workgroups = alone ? 1 : Math.min(lanes / padded, PREFERRED_BYTES / (sharedBytes + 1));
            lanes = padded * (int) Math.max(workgroups, 1);
        }
        ShaderLimits.check(
                lanes * privateBytesPerLane, ShaderLimits.PRIVATE_BYTES, "bytes of private arrays in a batch");
        return new BatchLayout(workgroup, lanes, (int) (lanes * privateBytesPerLane), (int) sharedBytes);
    }

    /** Returns null for a shader that writes nothing for which its lanes could wait. */
    @Nullable
    LaneGroups laneGroups(ShaderProperties properties, int subgroupSize) {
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

    /** How many lanes a batch should have if each needs so much memory. */
    static int lanesFor(Lowering l, long bytesPerLane) {
        int lanes = RegisterFile.BATCH;
        while (lanes > Math.max(FEWEST_LANES, l.subgroupSize) && lanes * bytesPerLane > PREFERRED_BYTES) {
            lanes /= 2;
        }
        return lanes;
    }

    /** The lanes of a workgroup, in whole subgroups. */
    static int padded(List<Integer> workgroup, int subgroupSize) {
        return (int) DataType.align((long) workgroup.get(0) * workgroup.get(1) * workgroup.get(2), subgroupSize);
    }

    private static List<Integer> workgroup(Lowering l) {
        List<Integer> size = new ArrayList<>();
        long invocations = 1;
        for (int axis = 0; axis < 3; axis++) {
            long length = length(l, axis);
            if (length == 0) {
                throw SpirvException.malformed("the workgroup is empty");
            }
            invocations *= length < 0 ? Integer.MAX_VALUE : Math.min(length, Integer.MAX_VALUE);
            ShaderLimits.check(invocations, ShaderLimits.WORKGROUP_INVOCATIONS, "invocations in a workgroup");
            size.add((int) length);
        }
        return List.copyOf(size);
    }

    private static long length(Lowering l, int axis) {
        if (l.module.workgroupSize() != 0) {
            return l.components(l.module.workgroupSize(), DataType.Kind.INTEGER, 3)[axis].immediate;
        }
        Instruction ids = l.analysis.entry().mode(SpvExecutionModeLocalSizeId);
        Instruction literals = l.analysis.entry().mode(SpvExecutionModeLocalSize);
        if (ids != null) {
            return l.constant(ids.word(3 + axis));
        }
        if (literals == null) {
            throw SpirvException.malformed("the compute shader has no workgroup size");
        }
        return literals.word(3 + axis);
    }
}
