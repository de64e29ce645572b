package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.analysis.ShaderProperties;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/**
 * The interface of a compute shader (Vulkan, "Compute Shaders"). Its only inputs are built-ins, and it has no outputs.
 * Task and mesh shaders build on it.
 */
sealed class ComputeInterface extends StageInterface permits MeshShadingInterface {
    /** From this size on a workgroup with shared memory has a batch to itself, so that uniform indices load scalars. */
    private static final int LONE_WORKGROUP = 128;

    ComputeInterface(Lowering l) {
        super(l);
    }

    /** A batch holds whole workgroups if their invocations share memory or wait for each other. */
    @Override
    public BatchLayout planBatch(long privateBytesPerLane, long sharedBytes) {
        List<Integer> workgroup = workgroupSize();
        int lanes = BatchLayout.lanesFor(l, privateBytesPerLane);
        ShaderProperties properties = l.analysis.properties();
        if (hasWorkgroupResults()
                || properties.has(ShaderProperty.USES_CONTROL_BARRIERS)
                || properties.has(ShaderProperty.USES_SHARED_MEMORY)
                || properties.has(ShaderProperty.SPINS)) {
            int padded = BatchLayout.padded(workgroup, l.subgroupSize);
            boolean alone = properties.has(ShaderProperty.SPINS)
                    || (sharedBytes > 0 && !hasWorkgroupResults() && padded >= LONE_WORKGROUP);
            long workgroups = alone ? 1 : Math.min(lanes / padded, BatchLayout.PREFERRED_BYTES / (sharedBytes + 1));
            lanes = padded * (int) Math.max(workgroups, 1);
        }
        return BatchLayout.of(workgroup, lanes, privateBytesPerLane, sharedBytes);
    }

    /** Whether each workgroup leaves a result, which is taken after the one batch that runs it. */
    boolean hasWorkgroupResults() {
        return false;
    }

    private List<Integer> workgroupSize() {
        List<Integer> size = new ArrayList<>();
        long invocations = 1;
        for (int axis = 0; axis < 3; axis++) {
            long length = workgroupSize(axis);
            if (length == 0) {
                throw SpirvException.malformed("the workgroup is empty");
            }
            invocations *= length < 0 ? Integer.MAX_VALUE : Math.min(length, Integer.MAX_VALUE);
            ShaderLimits.check(invocations, ShaderLimits.WORKGROUP_INVOCATIONS, "invocations in a workgroup");
            size.add((int) length);
        }
        if (SquareQuads.areUsed(l) && (size.get(0) % 2 != 0 || size.get(1) % 2 != 0)) {
            throw SpirvException.malformed("DerivativeGroupQuadsKHR needs a workgroup of even width and height");
        }
        return List.copyOf(size);
    }

    /**
     * A constant that is decorated {@code WorkgroupSize} overrides the execution modes (Vulkan, "Built-In Variables").
     */
    private long workgroupSize(int axis) {
        if (l.module.workgroupSize() != 0) {
            return l.components(l.module.workgroupSize(), DataType.Kind.INTEGER, 3)[axis].immediate;
        }
        Instruction ids = l.analysis.entry().mode(SpvExecutionModeLocalSizeId);
        Instruction literals = l.analysis.entry().mode(SpvExecutionModeLocalSize);
        if (ids != null) {
            return l.constant(ids.modeOperand(axis));
        }
        if (literals == null) {
            throw SpirvException.malformed("the " + l.stage + " shader has no workgroup size");
        }
        return literals.modeOperand(axis);
    }

    @Override
    @Nullable
    Value builtIn(int builtIn, int index) {
        int axis = index % 3;
        List<Integer> workgroup = l.storage().batch.workgroup();
        int size = workgroup.get(axis);
        return switch (builtIn) {
            case SpvBuiltInNumWorkgroups -> b.input(Ports.WORKGROUP_COUNT.get(axis));
            case SpvBuiltInWorkgroupSize -> b.i32(size);
            case SpvBuiltInWorkgroupId -> workgroupId(axis);
            case SpvBuiltInLocalInvocationId -> localId(size, axis);
            case SpvBuiltInGlobalInvocationId -> b.add(b.mul(workgroupId(axis), size), localId(size, axis));
            case SpvBuiltInLocalInvocationIndex -> localIndex(workgroup);
            case SpvBuiltInNumSubgroups -> b.i32(BatchLayout.padded(workgroup, l.subgroupSize) / l.subgroupSize);
            case SpvBuiltInSubgroupId -> b.udiv(b.input(Ports.LOCAL_INDEX), b.i32(l.subgroupSize));
            default -> null;
        };
    }

    /** A coordinate that all workgroups of a batch have in common is uniform, and so is all that follows from it. */
    private Value workgroupId(int axis) {
        Value id = b.input(Ports.WORKGROUP_ID.get(axis));
        boolean inOneRow = l.stage == Stage.COMPUTE && !l.acrossRows;
        return l.storage().batch.workgroups(l.subgroupSize) <= 1 || (axis > 0 && inOneRow) ? b.first(id) : id;
    }

    private Value localId(int size, int axis) {
        if (SquareQuads.areUsed(l)) {
            return SquareQuads.localId(b, l.storage().batch.workgroup(), b.input(Ports.LOCAL_INDEX), axis);
        }
        return size == 1 ? b.i32(0) : b.input(Ports.LOCAL_ID.get(axis));
    }

    private Value localIndex(List<Integer> workgroup) {
        Value place = b.input(Ports.LOCAL_INDEX);
        return SquareQuads.areUsed(l) ? SquareQuads.localIndex(b, workgroup, place) : place;
    }

    @Override
    Value located(InterfaceSlot slot) {
        throw SpirvException.malformed("a " + l.stage + " shader has only built-in inputs");
    }

    @Override
    public StageResult finish() {
        refuseOutputs();
        return new StageResult.Compute();
    }

    final void refuseOutputs() {
        for (OutputScalar output : outputs) {
            if (output.isSet(b)) {
                throw output.unsupported(l.stage);
            }
        }
    }

    @Override
    public InvocationNames invocationNames() {
        List<Integer> workgroup = l.storage().batch.workgroup();
        boolean squares = SquareQuads.areUsed(l);
        return new InvocationNames(
                List.of(
                        Ports.WORKGROUP_ID.get(2),
                        Ports.WORKGROUP_ID.get(1),
                        Ports.WORKGROUP_ID.get(0),
                        Ports.LOCAL_INDEX),
                key -> InvocationNames.local(
                                workgroup,
                                squares ? SquareQuads.localIndex(workgroup, (int) key & 0xffff) : (int) key & 0xffff)
                        + " of workgroup (" + (key >>> 16 & 0xffff) + ", " + (key >>> 32 & 0xffff) + ", " + (key >>> 48)
                        + ")");
    }
}
