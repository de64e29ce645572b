package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Numbers;
import org.jspecify.annotations.Nullable;

/** The interface of a vertex shader (Vulkan, "Vertex Input Interface"). Attributes and outputs travel in ports. */
final class VertexInterface extends StageInterface {
    VertexInterface(Lowering l) {
        super(l);
    }

    @Override
    @Nullable
    Value builtIn(int builtIn, int index) {
        return switch (builtIn) {
            case SpvBuiltInVertexIndex, SpvBuiltInVertexId -> b.input(Ports.VERTEX_INDEX);
            case SpvBuiltInInstanceIndex, SpvBuiltInInstanceId -> b.input(Ports.INSTANCE_INDEX);
            case SpvBuiltInBaseVertex -> b.input(Ports.BASE_VERTEX);
            case SpvBuiltInBaseInstance -> b.input(Ports.BASE_INSTANCE);
            case SpvBuiltInDrawIndex -> b.input(Ports.DRAW_INDEX);
            case SpvBuiltInViewIndex -> b.input(Ports.VIEW_INDEX);
            default -> null;
        };
    }

    @Override
    Value located(InterfaceSlot slot) {
        Value low = attribute(slot.index());
        return slot.fromBits(b, slot.isWide() ? Numbers.join(b, low, attribute(slot.index() + 1)) : low);
    }

    private Value attribute(int index) {
        return b.input(Ports.attribute(index / 4, index % 4));
    }

    @Override
    public StageResult finish() {
        return new StageResult.Vertex(VertexOutputs.toPorts(l, outputs));
    }

    @Override
    public InvocationNames invocationNames() {
        return new InvocationNames(
                List.of(Ports.INSTANCE_INDEX, Ports.VERTEX_INDEX),
                key -> "vertex " + (int) key + " of instance " + (key >>> 32));
    }
}
