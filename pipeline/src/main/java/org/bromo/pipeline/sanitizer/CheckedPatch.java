package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInTessLevelOuter;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassOutput;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.MemoryPointer;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.stage.InterfaceSlot;

/**
 * Checks the outputs of a tessellation control shader when it ends. Each invocation checks its own control point, and the
 * first also checks what belongs to the whole patch. A patch that the shader discards may hold anything.
 */
final class CheckedPatch {
    private final ShaderSanitizer s;
    private final Lowering l;
    private final Builder b;
    private final List<Output> outputs = new ArrayList<>();

    /** One scalar of an output, and whether a later stage reads it. */
    private record Scalar(InterfaceSlot slot, Value value, Value taint, Value unwritten, Value used) {}

    private record Output(Instruction variable, boolean perPatch, List<Scalar> scalars) {}

    private CheckedPatch(ShaderSanitizer s) {
        this.s = s;
        l = s.l;
        b = l.b;
    }

    static void check(ShaderSanitizer s) {
        CheckedPatch patch = new CheckedPatch(s);
        // In a batch that was split, other invocations may not have written their part yet.
        s.l.b.workgroupBarrier(false);
        for (Instruction variable : s.l.analysis.variables().globals()) {
            if (variable.storageClass() == SpvStorageClassOutput) {
                patch.outputs.add(patch.read(variable));
            }
        }
        Value kept = s.l.b.not(patch.isDiscarded());
        for (Output output : patch.outputs) {
            patch.report(output, kept);
        }
    }

    private Output read(Instruction variable) {
        boolean perPatch = InterfaceSlot.isPerPatch(l, variable);
        MemoryPointer whole = (MemoryPointer) l.pointer(variable.result);
        MemoryPointer pointer = perPatch ? whole : whole.element(b.input(Ports.INVOCATION_ID));
        List<InterfaceSlot> slots = InterfaceSlot.of(l, variable, pointer.type);
        Value[] values = pointer.load();
        Value[] taints = new Value[values.length];
        Value[] unwritten = new Value[values.length];
        s.memory.readShadow(variable, pointer, taints, unwritten);
        int field = perPatch ? DrawFacts.USED_PATCH_OUTPUTS : DrawFacts.usedOutputs(l.stage);
        List<Scalar> scalars = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            int word = perPatch ? slots.get(i).patchWord() : slots.get(i).vertexWord();
            Value used = word < 0 ? b.bool(false) : s.facts.has(field, word);
            scalars.add(new Scalar(slots.get(i), values[i], taints[i], unwritten[i], used));
        }
        return new Output(variable, perPatch, scalars);
    }

    /** Whether the shader has written an outer level that discards the patch (Vulkan, "Tessellator Patch Discard"). */
    private Value isDiscarded() {
        Value discarded = b.bool(false);
        for (Output output : outputs) {
            for (Scalar level : output.scalars) {
                if (level.slot.builtIn() == SpvBuiltInTessLevelOuter && level.value.type == Type.F32) {
                    Value meant = b.and(b.not(level.unwritten), b.eq(level.taint, b.i32(0)));
                    discarded = b.or(discarded, b.and(b.and(level.used, meant), b.not(b.gt(level.value, b.f32(0)))));
                }
            }
        }
        return discarded;
    }

    private void report(Output output, Value kept) {
        String name = s.pointers.of(output.variable.result, output.variable).name;
        Instruction store = s.memory.lastStore(output.variable);
        Value checks = output.perPatch ? b.and(kept, b.eq(b.input(Ports.INVOCATION_ID), b.i32(0))) : kept;
        Value taint = b.i32(0);
        for (int i = 0; i < output.scalars.size(); i++) {
            Scalar scalar = output.scalars.get(i);
            Value used = b.and(checks, scalar.used);
            taint = s.taints.join(taint, b.select(used, s.taints.remaining(scalar.taint, scalar.value), b.i32(0)));
            s.reporter.report(
                    s.reporter.fault(Category.UNINITIALISED, store, name),
                    b.and(used, isMissed(output, scalar)),
                    new MessageTemplate("the shader ends without writing component " + i + " of " + name));
        }
        s.taints.sink(taint, name + " at " + s.reporter.place(store));
    }

    /**
     * An evaluation shader often loads a whole vector and uses a part. So a scalar with a location counts only if all of
     * that location is unwritten.
     */
    private Value isMissed(Output output, Scalar scalar) {
        Value missed = scalar.unwritten;
        for (Scalar other : output.scalars) {
            if (scalar.slot.builtIn() < 0
                    && other.slot.builtIn() < 0
                    && other.slot.location() == scalar.slot.location()) {
                missed = b.and(missed, other.unwritten);
            }
        }
        return missed;
    }
}
