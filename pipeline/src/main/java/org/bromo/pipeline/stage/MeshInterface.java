package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInCullPrimitiveEXT;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeOutputLinesEXT;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeOutputPoints;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeOutputPrimitivesEXT;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeOutputVertices;
import static org.lwjgl.util.spvc.Spv.SpvOpSetMeshOutputsEXT;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.bromo.pipeline.abi.MeshLayout;
import org.bromo.pipeline.abi.OutputPlace;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.TaskRecord;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.MemoryPlace;
import org.bromo.pipeline.lower.MemoryPointer;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.spirv.EntryPoint;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;
import org.jspecify.annotations.Nullable;

/**
 * The interface of a mesh shader (Vulkan, "Mesh Shader Output"). Any invocation may write any vertex or primitive, so the
 * outputs are a part of the shared memory. The payload is read from a {@link TaskRecord}.
 */
final class MeshInterface extends MeshShadingInterface {
    private final Map<Integer, OutputPlace> vertexOutputs = new HashMap<>();
    private final Map<Integer, OutputPlace> primitiveOutputs = new HashMap<>();
    private @Nullable OutputPlace indices;
    private @Nullable OutputPlace culled;
    private int payloadBytes;

    MeshInterface(Lowering l) {
        super(l, SpvOpSetMeshOutputsEXT, 2);
    }

    @Override
    public Pointer declarePayload(Instruction variable) {
        DataType type = l.pointee(l.type(variable.type));
        ShaderLimits.check(type.bytes, ShaderLimits.SHARED_BYTES, "bytes in a payload");
        payloadBytes = Math.max(payloadBytes, (int) type.bytes);
        Value start = b.add(b.input(Ports.RECORD), TaskRecord.PAYLOAD);
        MemoryPlace place = new MemoryPlace.Clamped(LoadedWords.inputs(b), start, (int) type.bytes, b.i32(0), 1);
        return new MemoryPointer(l, type, place, MemoryPointer.Layout.of(false, false));
    }

    @Override
    public Pointer declareOutput(Instruction variable) {
        Pointer pointer = l.storage().declare(variable);
        boolean perPrimitive = InterfaceSlot.isPerPrimitive(l, variable);
        for (SharedOutput output : SharedOutput.of(l, variable, true)) {
            InterfaceSlot slot = output.slot();
            if (slot.builtIn() == SpvBuiltInCullPrimitiveEXT) {
                culled = output.place();
            } else if (!InterfaceSlot.areIndices(slot.builtIn())) {
                output.put(perPrimitive ? primitiveOutputs : vertexOutputs, slot.vertexWord());
            } else if (output.place().stride() != 4 * corners()
                    || slot.isWide()
                    || pointer.type.part(0).kind == DataType.Kind.STRUCT) {
                throw SpirvException.malformed(
                        "the indices must have a 32-bit component for each corner of a primitive");
            } else if (slot.index() == 0) {
                indices = output.place();
            }
        }
        if (variable.hasInitializer()) {
            pointer.store(variable.initializer());
        }
        return pointer;
    }

    private int corners() {
        EntryPoint entry = l.analysis.entry();
        return entry.mode(SpvExecutionModeOutputPoints) != null
                ? 1
                : entry.mode(SpvExecutionModeOutputLinesEXT) != null ? 2 : 3;
    }

    @Override
    public StageResult finish() {
        writeCounts();
        TreeSet<Integer> words = new TreeSet<>(vertexOutputs.keySet());
        words.addAll(primitiveOutputs.keySet());
        return new StageResult.Mesh(
                List.copyOf(words),
                new MeshLayout(
                        corners(),
                        count(SpvExecutionModeOutputVertices, MeshLayout.MAX_OUTPUTS, "vertices from a workgroup"),
                        count(
                                SpvExecutionModeOutputPrimitivesEXT,
                                MeshLayout.MAX_OUTPUTS,
                                "primitives from a workgroup"),
                        Map.copyOf(vertexOutputs),
                        Map.copyOf(primitiveOutputs),
                        indices,
                        culled,
                        payloadBytes));
    }
}
