package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of control and geometry shaders. Both run several invocations for a primitive, and find its vertices through a
 * list of corners.
 */
abstract sealed class PrimitiveInterface extends StageInterface permits ControlInterface, GeometryInterface {
    final LoadedWords inputWords;

    PrimitiveInterface(Lowering l) {
        super(l);
        inputWords = new LoadedWords(b);
    }

    /** Returns how many vertices the input primitive has. */
    abstract Value inputCorners();

    @Override
    public final Pointer declareInput(Instruction variable) {
        return InterfaceSlot.isArrayedInput(l, variable)
                ? new PerVertexInputPointer(
                        l, variable, inputWords, inputCorners(), index -> LoadedWords.corner(b, index))
                : super.declareInput(variable);
    }

    @Override
    @Nullable
    Value builtIn(int builtIn, int index) {
        return switch (builtIn) {
            case SpvBuiltInPrimitiveId -> b.input(Ports.PRIMITIVE_ID);
            case SpvBuiltInInvocationId -> b.input(Ports.INVOCATION_ID);
            case SpvBuiltInViewIndex -> b.input(Ports.VIEW_INDEX);
            default -> null;
        };
    }

    @Override
    final Value located(InterfaceSlot slot) {
        throw SpirvException.malformed("an input with a location must have an element for each vertex");
    }
}
