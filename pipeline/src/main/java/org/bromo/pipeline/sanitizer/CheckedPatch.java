package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInTessLevelOuter;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.stage.InterfaceSlot;

/**
 * Checks the outputs of a tessellation control shader when it ends. Each invocation checks its own control point, and the
 * first also checks what belongs to the whole patch. A patch that the shader discards may hold anything.
 */
final class CheckedPatch {
    private CheckedPatch() {}

    static void check(ShaderSanitizer s) {
        Builder b = s.l.b;
        // In a batch that was split, other invocations may not have written their part yet.
        b.workgroupBarrier(false);
        Value invocation = b.input(Ports.INVOCATION_ID);
        List<CheckedElement> ofPatch = new ArrayList<>();
        List<CheckedElement> ofPoint = new ArrayList<>();
        for (Instruction variable : CheckedElement.outputs(s.l)) {
            boolean perPatch = InterfaceSlot.isPerPatch(s.l, variable);
            (perPatch ? ofPatch : ofPoint).add(new CheckedElement(s, variable, perPatch ? null : invocation));
        }
        Value kept = b.not(isDiscarded(b, ofPatch));
        ofPatch.forEach(output -> output.report(b.and(kept, b.eq(invocation, b.i32(0)))));
        ofPoint.forEach(output -> output.report(kept));
    }

    /** Whether the shader has written an outer level that discards the patch (Vulkan, "Tessellator Patch Discard"). */
    private static Value isDiscarded(Builder b, List<CheckedElement> outputs) {
        Value discarded = b.bool(false);
        for (CheckedElement output : outputs) {
            for (CheckedElement.Scalar level : output.scalars) {
                if (level.slot().builtIn() == SpvBuiltInTessLevelOuter && level.value().type == Type.F32) {
                    Value meant = b.and(b.not(level.unwritten()), b.eq(level.taint(), b.i32(0)));
                    discarded =
                            b.or(discarded, b.and(b.and(level.used(), meant), b.not(b.gt(level.value(), b.f32(0)))));
                }
            }
        }
        return discarded;
    }
}
