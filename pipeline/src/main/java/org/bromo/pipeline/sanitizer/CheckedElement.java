package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.SpvStorageClassOutput;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.MemoryPointer;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.stage.InterfaceSlot;
import org.jspecify.annotations.Nullable;

/** One vertex's, primitive's or patch's part of an output in shared memory, read with its shadows when the shader ends. */
final class CheckedElement {
    /** One scalar of the output, and whether a later stage reads it. */
    record Scalar(InterfaceSlot slot, Value value, Value taint, Value unwritten, Value used) {}

    final List<Scalar> scalars = new ArrayList<>();
    final String name;

    /** The store at which findings about the output are placed. */
    final Instruction store;

    private final ShaderSanitizer s;
    private final Builder b;

    /** Reads the element with an index, or without one the whole of a patch's own output. */
    CheckedElement(ShaderSanitizer s, Instruction variable, @Nullable Value index) {
        this.s = s;
        b = s.l.b;
        name = s.pointers.of(variable.result, variable).name;
        store = s.memory.lastStore(variable);
        MemoryPointer whole = (MemoryPointer) s.l.pointer(variable.result);
        MemoryPointer pointer = index == null ? whole : whole.element(index);
        List<InterfaceSlot> slots = InterfaceSlot.of(s.l, variable, pointer.type);
        Value[] values = pointer.load();
        Value[] taints = new Value[values.length];
        Value[] unwritten = new Value[values.length];
        s.memory.readShadow(variable, pointer, taints, unwritten);
        int field = index == null ? DrawFacts.USED_PATCH_OUTPUTS : DrawFacts.usedOutputs(s.l.stage);
        for (int i = 0; i < values.length; i++) {
            InterfaceSlot slot = slots.get(i);
            int word = index == null ? slot.patchWord() : slot.vertexWord();
            Value used = word < 0 ? b.bool(InterfaceSlot.areIndices(slot.builtIn())) : s.facts.has(field, word);
            scalars.add(new Scalar(slot, values[i], taints[i], unwritten[i], used));
        }
    }

    static List<Instruction> outputs(Lowering l) {
        return l.analysis.variables().globals().stream()
                .filter(variable -> variable.storageClass() == SpvStorageClassOutput)
                .toList();
    }

    /** Reports the scalars that a later stage reads and that are unwritten or undefined, in the lanes that meet a condition. */
    void report(Value when) {
        Value taint = b.i32(0);
        for (int i = 0; i < scalars.size(); i++) {
            Scalar scalar = scalars.get(i);
            Value used = b.and(when, scalar.used);
            s.notFinite.output(store, scalar.slot, scalar.value, scalar.taint, used);
            taint = s.taints.join(taint, b.select(used, s.taints.remaining(scalar.taint, scalar.value), b.i32(0)));
            s.reporter.report(
                    s.reporter.fault(Category.UNINITIALISED, store, name),
                    b.and(used, isMissed(scalar)),
                    new MessageTemplate("the shader ends without writing component " + i + " of " + name));
        }
        s.taints.sink(taint, name + " at " + s.reporter.place(store));
    }

    /**
     * An evaluation shader often loads a whole vector and uses a part. So a control shader's scalar with a location counts
     * only if all of that location is unwritten.
     */
    private Value isMissed(Scalar scalar) {
        Value missed = scalar.unwritten;
        for (Scalar other : scalars) {
            if (s.l.stage.shadesPatches()
                    && scalar.slot.builtIn() < 0
                    && other.slot.builtIn() < 0
                    && other.slot.location() == scalar.slot.location()) {
                missed = b.and(missed, other.unwritten);
            }
        }
        return missed;
    }
}
