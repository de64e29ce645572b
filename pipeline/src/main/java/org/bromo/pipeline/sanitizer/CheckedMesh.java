package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInCullPrimitiveEXT;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeOutputPrimitivesEXT;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeOutputVertices;
import static org.lwjgl.util.spvc.Spv.SpvOpEmitMeshTasksEXT;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.MeshLayout;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.stage.InterfaceSlot;

/**
 * Checks what task and mesh shaders make. When a mesh shader ends, its invocations share out the primitives. A culled
 * primitive may hold anything, and so may a vertex that no other primitive names.
 */
final class CheckedMesh {
    private CheckedMesh() {}

    /** Checks the operands of the instruction that counts a workgroup's output. */
    static void counts(ShaderSanitizer s, Instruction at) {
        Builder b = s.l.b;
        boolean ofTask = at.opcode == SpvOpEmitMeshTasksEXT;
        for (int i = 0; i < (ofTask ? 3 : 2); i++) {
            s.sink(at, "a count of outputs", s.shadows.of(at.word(1 + i), at));
        }
        if (ofTask) {
            Value all = b.i64(1);
            Value tooLong = b.bool(false);
            for (int axis = 0; axis < 3; axis++) {
                Value count = s.l.unsigned(at.word(1 + axis));
                tooLong = b.or(tooLong, b.ult(b.i32(MeshLayout.MAX_WORKGROUPS_AN_AXIS), count));
                all = b.mul(all, b.convertUnsigned(Type.I64, count));
            }
            s.outOfBounds(
                    at,
                    "workgroups",
                    b.or(tooLong, b.ult(b.i64(MeshLayout.MAX_WORKGROUPS), all)),
                    "the task starts more mesh workgroups than the device's limits allow");
            return;
        }
        count(s, at, s.l.unsigned(at.word(1)), SpvExecutionModeOutputVertices, "vertices");
        count(s, at, s.l.unsigned(at.word(2)), SpvExecutionModeOutputPrimitivesEXT, "primitives");
    }

    private static void count(ShaderSanitizer s, Instruction at, Value count, int kind, String what) {
        Instruction mode = s.l.analysis.entry().mode(kind);
        int most = mode == null ? 1 : mode.modeOperand(0);
        s.outOfBounds(
                at,
                what,
                s.l.b.ult(s.l.b.i32(most), count),
                "the shader makes ",
                MessageValue.unsigned(count),
                " " + what + ", where it declares " + most);
    }

    static void check(ShaderSanitizer s) {
        Builder b = s.l.b;
        // In a batch that was split, other invocations may not have written their part yet.
        b.workgroupBarrier(false);
        List<Integer> size = s.l.storage().batch.workgroup();
        Value primitives = b.umin(s.stage.outputCount(1), b.i32(MeshLayout.MAX_OUTPUTS));
        Variable primitive = b.variable(b.input(Ports.LOCAL_INDEX));
        Label done = b.beginBlock();
        b.beginLoop();
        b.exitIf(b.ule(primitives, b.get(primitive)), done);
        primitive(s, b.get(primitive));
        b.set(primitive, b.add(b.get(primitive), size.get(0) * size.get(1) * size.get(2)));
        b.endLoop();
        b.endBlock(done);
    }

    private static void primitive(ShaderSanitizer s, Value number) {
        Builder b = s.l.b;
        List<CheckedElement> own = new ArrayList<>();
        Value kept = b.bool(true);
        for (Instruction variable : CheckedElement.outputs(s.l)) {
            if (InterfaceSlot.isPerPrimitive(s.l, variable)) {
                own.add(new CheckedElement(s, variable, number));
                for (CheckedElement.Scalar flag : own.getLast().scalars) {
                    if (flag.slot().builtIn() == SpvBuiltInCullPrimitiveEXT && flag.value().type == Type.BOOL) {
                        kept = b.not(flag.value());
                    }
                }
            }
        }
        for (CheckedElement output : own) {
            output.report(kept);
            for (CheckedElement.Scalar index : output.scalars) {
                if (InterfaceSlot.areIndices(index.slot().builtIn()) && index.value().type == Type.I32) {
                    corner(s, output, index.value(), b.and(kept, b.not(index.unwritten())));
                }
            }
        }
    }

    private static void corner(ShaderSanitizer s, CheckedElement indices, Value vertex, Value when) {
        Builder b = s.l.b;
        Value count = s.stage.outputCount(0);
        s.outOfBounds(
                indices.store,
                indices.name,
                b.and(when, b.ule(count, vertex)),
                "a primitive names vertex ",
                MessageValue.unsigned(vertex),
                ", where the workgroup makes ",
                MessageValue.unsigned(count));
        for (Instruction variable : CheckedElement.outputs(s.l)) {
            if (!InterfaceSlot.isPerPrimitive(s.l, variable)) {
                new CheckedElement(s, variable, vertex).report(b.and(when, b.ult(vertex, count)));
            }
        }
    }
}
