package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInPatchVertices;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInPrimitiveId;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInTessCoord;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInViewIndex;

import java.util.List;
import org.bromo.pipeline.abi.PatchRecord;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.spirv.Instruction;
import org.jspecify.annotations.Nullable;

/**
 * The interface of a tessellation evaluation shader (Vulkan, "Tessellation Evaluation Shaders"). Each lane loads its inputs
 * from a {@link PatchRecord}, and leaves one vertex in ports, as a vertex shader does.
 */
final class EvaluationInterface extends StageInterface {
    private final LoadedWords vertexWords;
    private final LoadedWords patchWords;

    EvaluationInterface(Lowering l) {
        super(l);
        vertexWords = new LoadedWords(b);
        patchWords = new LoadedWords(b);
    }

    @Override
    public Pointer declareInput(Instruction variable) {
        if (InterfaceSlot.isArrayedInput(l, variable)) {
            return new PerVertexInputPointer(
                    l, variable, vertexWords, b.input(Ports.PATCH_VERTICES), this::controlPoint);
        }
        if (InterfaceSlot.isPerPatch(l, variable)) {
            DataType type = l.pointee(l.type(variable.type));
            return new LoadedInputPointer(l, type, InterfaceSlot.of(l, variable, type), this::located);
        }
        return super.declareInput(variable);
    }

    private Value controlPoint(Value index) {
        Value inRecord = b.add(b.input(Ports.FIRST_CONTROL_POINT), b.mul(index, b.input(Ports.CONTROL_POINT_BYTES)));
        return b.add(b.input(Ports.RECORD), inRecord);
    }

    @Override
    @Nullable
    Value builtIn(int builtIn, int index) {
        return switch (builtIn) {
            case SpvBuiltInTessCoord -> b.input(Ports.TESS_COORD.get(index % 3));
            case SpvBuiltInPrimitiveId -> b.input(Ports.PRIMITIVE_ID);
            case SpvBuiltInPatchVertices -> b.input(Ports.PATCH_VERTICES);
            case SpvBuiltInViewIndex -> b.input(Ports.VIEW_INDEX);
            default -> null;
        };
    }

    /** Reads a scalar of the whole patch. The levels are in every record, and the other words only if they are read. */
    @Override
    Value located(InterfaceSlot slot) {
        int word = slot.patchWord();
        Value patch = b.input(Ports.RECORD);
        return word >= 0 && word < PatchRecord.LEVEL_WORDS && !slot.isWide()
                ? slot.fromBits(b, LoadedWords.at(b, b.add(patch, PatchRecord.LEVELS + 4 * word)))
                : patchWords.load(b.add(patch, PatchRecord.INPUTS), slot, word);
    }

    @Override
    public StageResult finish() {
        return new StageResult.Evaluation(
                VertexOutputs.toPorts(l, outputs), vertexWords.list(), patchWords.list(), l.analysis.tessellation());
    }

    @Override
    public InvocationNames invocationNames() {
        return new InvocationNames(
                List.of(Ports.PRIMITIVE_ID, Ports.VERTEX_INDEX),
                key -> "vertex " + (int) key + " of patch " + (key >>> 32));
    }
}
