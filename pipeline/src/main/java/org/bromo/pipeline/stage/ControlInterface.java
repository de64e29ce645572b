package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInPatchVertices;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.abi.ControlLayout;
import org.bromo.pipeline.abi.OutputPlace;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.analysis.TessellationModes;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.spirv.Instruction;
import org.jspecify.annotations.Nullable;

/**
 * The interface of a tessellation control shader (Vulkan, "Tessellation Control Shaders"). A patch's invocations run like
 * a workgroup whose shared variables are the outputs, so they can read each other's and a barrier costs nothing.
 */
final class ControlInterface extends PrimitiveInterface {

    private final Map<Integer, OutputPlace> vertexOutputs = new HashMap<>();
    private final Map<Integer, OutputPlace> patchOutputs = new HashMap<>();

    ControlInterface(Lowering l) {
        super(l);
    }

    /** If only the evaluation shader gives the patch's size, there are lanes for the largest. */
    @Override
    public BatchLayout planBatch(long privateBytesPerLane, long sharedBytes) {
        int declared = l.analysis.tessellation().outputVertices();
        List<Integer> patch = List.of(declared == 0 ? TessellationModes.MAX_PATCH_SIZE : declared, 1, 1);
        int padded = BatchLayout.padded(patch, l.subgroupSize);
        long patches = Math.min(
                BatchLayout.lanesFor(l, privateBytesPerLane) / padded, BatchLayout.PREFERRED_BYTES / (sharedBytes + 1));
        return BatchLayout.of(patch, padded * (int) Math.max(patches, 1), privateBytesPerLane, sharedBytes);
    }

    @Override
    Value inputCorners() {
        return b.input(Ports.PATCH_VERTICES);
    }

    @Override
    @Nullable
    Value builtIn(int builtIn, int index) {
        return builtIn == SpvBuiltInPatchVertices ? inputCorners() : super.builtIn(builtIn, index);
    }

    @Override
    public Pointer declareOutput(Instruction variable) {
        Pointer pointer = l.storage().declare(variable);
        boolean perPatch = InterfaceSlot.isPerPatch(l, variable);
        for (SharedOutput output : SharedOutput.of(l, variable, !perPatch)) {
            output.put(
                    perPatch ? patchOutputs : vertexOutputs,
                    perPatch ? output.slot().patchWord() : output.slot().vertexWord());
        }
        if (variable.hasInitializer()) {
            pointer.store(variable.initializer());
        }
        return pointer;
    }

    @Override
    public StageResult finish() {
        ControlLayout layout = new ControlLayout(Map.copyOf(vertexOutputs), Map.copyOf(patchOutputs));
        return new StageResult.Control(inputWords.list(), layout, l.analysis.tessellation());
    }

    @Override
    public InvocationNames invocationNames() {
        return new InvocationNames(
                List.of(Ports.PRIMITIVE_ID, Ports.INVOCATION_ID),
                key -> "invocation " + (int) key + " of patch " + (key >>> 32));
    }
}
