package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInTessLevelOuter;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.abi.PatchRecord;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.stage.InterfaceSlot;

/**
 * Checks the outputs of a tessellation control shader when it ends. Each invocation checks its own control point, and the
 * first also checks what belongs to the whole patch. A patch that the shader discards may hold anything. This class also
 * follows reads past a patch, in both tessellation stages.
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
        Value kept = b.not(isDiscarded(s, ofPatch));
        Value first = b.and(kept, b.eq(invocation, b.i32(0)));
        ofPatch.forEach(output -> output.report(first));
        requireLevels(s, ofPatch, PatchRecord.OUTER_WORD, "outer", first);
        requireLevels(s, ofPatch, PatchRecord.INNER_WORD, "inner", first);
        ofPoint.forEach(output -> output.report(kept));
    }

    /** Reports an array of levels that the tessellator reads and that the shader does not even have. */
    private static void requireLevels(
            ShaderSanitizer s, List<CheckedElement> outputs, int word, String kind, Value when) {
        if (outputs.stream()
                .flatMap(output -> output.scalars.stream())
                .anyMatch(each -> each.slot().patchWord() == word)) {
            return;
        }
        Instruction at = outputs.isEmpty() ? s.l.analysis.entry().function().definition() : outputs.getLast().store;
        s.reporter.report(
                s.reporter.fault(Category.UNINITIALISED, at, kind),
                s.l.b.and(when, s.facts.has(DrawFacts.USED_PATCH_OUTPUTS, word)),
                new MessageTemplate("the shader never writes its " + kind + " tessellation levels"));
    }

    /**
     * Returns the taint of an input that is read from a control point which the patch lacks. The read alone is no fault,
     * since the array is declared for the largest patch, and Mesa loads neighbouring elements before it selects one.
     */
    static Value pastPatch(ShaderSanitizer s, Instruction at, String input, MessageValue index, Value when) {
        Builder b = s.l.b;
        Value size = b.input(Ports.PATCH_VERTICES);
        return s.taints.origin(
                s.reporter.fault(Category.UNINITIALISED, at, "a control point of " + input),
                b.and(when, b.ule(b.convertUnsigned(index.value().type, size), index.value())),
                new MessageTemplate(
                        input + " is read at control point ",
                        index,
                        " of a patch that has ",
                        MessageValue.unsigned(size)));
    }

    /** Whether the shader has written an outer level that discards the patch (Vulkan, "Tessellator Patch Discard"). */
    private static Value isDiscarded(ShaderSanitizer s, List<CheckedElement> outputs) {
        Builder b = s.l.b;
        Value discarded = b.bool(false);
        for (CheckedElement output : outputs) {
            for (CheckedElement.Scalar level : output.scalars) {
                if (level.slot().builtIn() == SpvBuiltInTessLevelOuter && level.value().type == Type.F32) {
                    Value meant = b.and(b.not(level.unwritten()), b.not(s.taints.isUndefined(level.taint())));
                    discarded =
                            b.or(discarded, b.and(b.and(level.used(), meant), b.not(b.gt(level.value(), b.f32(0)))));
                }
            }
        }
        return discarded;
    }
}
