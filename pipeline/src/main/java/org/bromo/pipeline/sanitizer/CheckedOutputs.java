package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.stage.InterfaceSlot;

/** Checks a stage's outputs where they leave the shader. A component that nothing reads may hold anything. */
final class CheckedOutputs {
    private final ShaderSanitizer s;
    private final Lowering l;
    private final Builder b;

    private CheckedOutputs(ShaderSanitizer s) {
        this.s = s;
        l = s.l;
        b = l.b;
    }

    static void check(ShaderSanitizer s) {
        List<Instruction> outputs = s.l.analysis.variables().globals().stream()
                .filter(variable -> variable.storageClass() == SpvStorageClassOutput)
                .toList();
        CheckedOutputs checks = new CheckedOutputs(s);
        Value shows = s.l.stage.feedsRasterizer() ? checks.isInView(outputs) : s.l.b.bool(true);
        s.l.b.beginIf(s.l.b.not(s.stage.isDiscarded()));
        for (Instruction variable : outputs) {
            checks.variable(variable, shows);
        }
        s.l.b.endIf();
    }

    /**
     * Whether the vertex is in view. Shaders often cull a vertex by moving it out of view, and then return without
     * writing the rest.
     */
    private Value isInView(List<Instruction> outputs) {
        Value[] position = Shadows.filled(4, b.f32(0));
        for (Instruction variable : outputs) {
            List<InterfaceSlot> slots = InterfaceSlot.of(l, variable, l.pointer(variable.result).type);
            Value[] values = l.pointer(variable.result).load();
            for (int i = 0; i < slots.size(); i++) {
                if (slots.get(i).builtIn() == SpvBuiltInPosition && values[i].type == Type.F32) {
                    position[slots.get(i).index() % 4] = values[i];
                }
            }
        }
        Value inside = b.gt(position[3], b.f32(0));
        for (int axis = 0; axis < 3; axis++) {
            inside = b.and(inside, b.le(b.abs(position[axis]), position[3]));
        }
        return inside;
    }

    private void variable(Instruction variable, Value shows) {
        PointerOrigin origin = s.pointers.of(variable.result, variable);
        List<InterfaceSlot> slots = InterfaceSlot.of(l, variable, l.pointer(variable.result).type);
        Value[] values = l.pointer(variable.result).load();
        Value[] shadow = Objects.requireNonNull(origin.taints).load();
        Value[] unwritten = Objects.requireNonNull(origin.unwritten).load();
        Instruction store = s.memory.lastStore(variable);
        Value taint = b.i32(0);
        for (int i = 0; i < slots.size(); i++) {
            InterfaceSlot slot = slots.get(i);
            Value used = isUsed(variable, slot, values[i]);
            taint = s.taints.join(taint, b.select(used, s.taints.remaining(shadow[i], values[i]), b.i32(0)));
            s.notFinite.output(store, slot, values[i], shadow[i], used);
            Value matters = slot.builtIn() == SpvBuiltInPosition ? used : b.and(used, shows);
            s.reporter.report(
                    s.reporter.fault(Category.UNINITIALISED, store, origin.name),
                    b.and(unwritten[i], matters),
                    new MessageTemplate("the shader ends without writing component " + i + " of " + origin.name));
        }
        s.taints.sink(taint, origin.name + " at " + s.reporter.place(store));
        if (l.stage.shadesFragments() && isColor(variable, slots.getFirst())) {
            colors(store, origin.name, slots, values, shadow);
        }
    }

    private boolean isColor(Instruction variable, InterfaceSlot slot) {
        return slot.builtIn() < 0
                && slot.location() < Ports.MAX_COLORS
                && l.decorations.get(variable.result, SpvDecorationIndex) != 1;
    }

    private Value isUsed(Instruction variable, InterfaceSlot slot, Value value) {
        if (l.stage.feedsRasterizer()) {
            int word = slot.vertexWord();
            return word < 0 ? b.bool(false) : s.facts.has(DrawFacts.usedOutputs(l.stage), word);
        }
        if (slot.builtIn() >= 0) {
            return b.bool(value.op != Op.UNDEFINED && slot.index() == 0);
        }
        return isColor(variable, slot) ? s.facts.has(DrawFacts.USED_COLORS, slot.index()) : b.bool(false);
    }

    /** Gives each location its four components. A variable may have several locations, or only a part of one. */
    private void colors(Instruction store, String name, List<InterfaceSlot> slots, Value[] values, Value[] shadow) {
        for (int i = 0; i < slots.size() && slots.get(i).location() < Ports.MAX_COLORS; ) {
            int location = slots.get(i).location();
            Value[] color = Shadows.filled(4, b.f32(1));
            Value[] taints = Shadows.filled(4, b.i32(0));
            for (; i < slots.size() && slots.get(i).location() == location; i++) {
                color[slots.get(i).index() % 4] = values[i];
                taints[slots.get(i).index() % 4] = shadow[i];
            }
            new CheckedColors(s, store, name, location).check(color, taints);
        }
    }
}
