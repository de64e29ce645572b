package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInDrawIndex;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInViewIndex;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.spirv.Instruction;
import org.jspecify.annotations.Nullable;

/**
 * What task and mesh shaders have in common (Vulkan, "Mesh Shading"). Both are compute shaders within a draw, and have one
 * instruction that counts what a workgroup makes. The counts of the workgroup's first invocation hold.
 */
abstract sealed class MeshShadingInterface extends ComputeInterface permits TaskInterface, MeshInterface {
    private final int countingOpcode;
    private final List<Variable> counts = new ArrayList<>();

    MeshShadingInterface(Lowering l, int countingOpcode, int operands) {
        super(l);
        this.countingOpcode = countingOpcode;
        for (int i = 0; i < operands; i++) {
            counts.add(b.variable(b.i32(0)));
        }
    }

    @Override
    final boolean hasWorkgroupResults() {
        return true;
    }

    @Override
    final @Nullable Value builtIn(int builtIn, int index) {
        return switch (builtIn) {
            case SpvBuiltInDrawIndex -> b.input(Ports.DRAW_INDEX);
            case SpvBuiltInViewIndex -> b.input(Ports.VIEW_INDEX);
            default -> super.builtIn(builtIn, index);
        };
    }

    @Override
    public final void emit(Instruction instruction) {
        if (instruction.opcode != countingOpcode) {
            super.emit(instruction);
        }
        for (int i = 0; i < counts.size(); i++) {
            b.set(counts.get(i), l.unsigned(instruction.word(1 + i)));
        }
    }

    @Override
    public final Value outputCount(int index) {
        return b.get(counts.get(index));
    }

    final void writeCounts() {
        for (int i = 0; i < counts.size(); i++) {
            b.output(Ports.OUTPUT_COUNTS.get(i), outputCount(i));
        }
    }
}
