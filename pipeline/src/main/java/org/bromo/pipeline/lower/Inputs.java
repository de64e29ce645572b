package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bromo.pipeline.abi.Interpolation;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.Stage;

/** A stage's inputs. All are read before the code starts; the passes drop those that it does not need. */
final class Inputs {
    /** A fragment shader's input variable, which {@code InterpolateAt*} may take at another position. */
    record Source(Inputs inputs, List<InterfaceSlot> slots) {}

    private final Lowering l;
    private final Builder b;
    private final BatchLayout batch;
    private final Map<Port, Varying> varyings = new LinkedHashMap<>();
    private final Set<Port> reinterpolated = new HashSet<>();
    private final List<Integer> cornerWords = new ArrayList<>();

    Inputs(Lowering l, BatchLayout batch) {
        this.l = l;
        this.b = l.b;
        this.batch = batch;
    }

    List<Varying> varyings() {
        return List.copyOf(varyings.values());
    }

    Set<Port> reinterpolated() {
        return Set.copyOf(reinterpolated);
    }

    /** The words that a geometry shader reads of each vertex, once all of its code is lowered. */
    List<Integer> cornerWords() {
        return List.copyOf(cornerWords);
    }

    Pointer declare(Instruction variable) {
        DataType type = l.pointee(l.type(variable.type));
        int builtIn = l.decorations.get(variable.result, SpvDecorationBuiltIn);
        if (l.stage == Stage.GEOMETRY && PerVertexInputPointer.fits(builtIn)) {
            return new PerVertexInputPointer(l, type, variable, cornerWords);
        }
        List<InterfaceSlot> slots = InterfaceSlot.of(l, variable, type);
        if (builtIn == SpvBuiltInHelperInvocation) {
            return RegisterPointer.of(l, type.require(DataType.Kind.BOOL), new Variable[] {l.fragment.helper});
        }
        Value[] value = new Value[slots.size()];
        for (int i = 0; i < value.length; i++) {
            value[i] = read(slots.get(i));
        }
        return RegisterPointer.of(l, type, value, l.stage == Stage.FRAGMENT ? new Source(this, slots) : null);
    }

    /** Reads through a pointer to an input, as interpolated at another position. */
    static Value[] interpolate(Pointer pointer, Interpolation position) {
        if (!(pointer instanceof RegisterPointer input) || input.registers.source == null) {
            throw pointer.cannot("interpolated");
        }
        Source source = input.registers.source;
        Value[] whole = input.registers.fixed.clone();
        for (int i = 0; i < whole.length; i++) {
            InterfaceSlot slot = source.slots.get(i);
            if (isInterpolated(slot) && word(slot) >= 0) {
                Varying varying = new Varying(word(slot), slot.mode(), slot.place());
                source.inputs.reinterpolated.add(varying.port());
                Value value = position.varying(varying.word(), slot.mode() == Varying.Mode.PERSPECTIVE);
                whole[i] = Numbers.narrow(pointer.b, slot.type(), value);
            }
        }
        return input.within(whole).load(false);
    }

    private static boolean isInterpolated(InterfaceSlot slot) {
        return slot.mode() != Varying.Mode.FLAT && slot.type().scalar() == Type.F32;
    }

    /** The word of the vertex record that a fragment shader finds it in, or -1. */
    private static int word(InterfaceSlot slot) {
        boolean stored = slot.builtIn() == -1
                || slot.builtIn() == SpvBuiltInViewportIndex
                || slot.builtIn() == SpvBuiltInClipDistance
                || slot.builtIn() == SpvBuiltInCullDistance;
        return stored ? Outputs.vertexWord(slot) : -1;
    }

    private Value read(InterfaceSlot slot) {
        int word = word(slot);
        if (slot.builtIn() >= 0 && (word < 0 || l.stage != Stage.FRAGMENT)) {
            Value value = BuiltIns.read(l, batch, slot.builtIn(), slot.index());
            boolean resized = value.type == Type.I32 && slot.type().kind == DataType.Kind.INTEGER;
            return resized
                    ? Numbers.narrow(
                            b, slot.type(), b.convertUnsigned(slot.type().scalar(), value))
                    : value;
        }
        if (l.stage == Stage.COMPUTE) {
            throw SpirvException.malformed("a compute shader has only built-in inputs");
        }
        if (l.stage == Stage.FRAGMENT && isInterpolated(slot)) {
            return Numbers.narrow(b, slot.type(), varying(new Varying(word, slot.mode(), slot.place())));
        }
        return fromBits(
                b, slot, slot.type().scalar().isWide() ? Numbers.join(b, bits(word), bits(word + 1)) : bits(word));
    }

    /** Between stages, a half float travels as a whole one. */
    static Value fromBits(Builder b, InterfaceSlot slot, Value bits) {
        return slot.type().scalar().isFloat()
                ? Numbers.narrow(b, slot.type(), b.fromBits(bits))
                : Numbers.fromBits(b, slot.type(), bits);
    }

    private Value bits(int word) {
        if (l.stage == Stage.FRAGMENT) {
            return varying(new Varying(word, Varying.Mode.FLAT, Varying.Place.CENTRE));
        }
        return b.input(Ports.attribute((word - VertexRecord.LOCATIONS) / 4, word % 4));
    }

    private Value varying(Varying varying) {
        varyings.put(varying.port(), varying);
        return b.input(varying.port());
    }
}
