package org.bromo.pipeline.stage;

import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Numbers;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.lower.RegisterPointer;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * A pointer to an input that has an element for each vertex of a primitive. Indexing it loads the whole element, and
 * the passes drop the loads that nothing needs.
 */
final class PerVertexInputPointer extends Pointer {
    private final List<InterfaceSlot> slots;

    /** The words of the vertex record that an input vertex holds, in order. All such inputs share the list. */
    private final List<Integer> words;

    PerVertexInputPointer(Lowering l, DataType type, Instruction variable, List<Integer> words) {
        super(l, type.require(DataType.Kind.ARRAY));
        this.words = words;
        slots = InterfaceSlot.of(l, variable, type.part(0));
    }

    @Override
    public Pointer element(Value index) {
        Memory inputs = new Memory(Space.CONSTANT, b.input(Ports.INPUTS), b.input(Ports.INPUT_BYTES));
        Value corner = Numbers.atMost(b, index, Math.min(type.length, GeometryInterface.inputVertices(l)) - 1);
        Value vertex = b.load(Type.I32, inputs, b.add(b.input(Ports.CORNERS), b.shl(corner, 2)));
        Value[] value = new Value[slots.size()];
        l.spend(value.length);
        for (int i = 0; i < value.length; i++) {
            InterfaceSlot slot = slots.get(i);
            int word = slot.vertexWord();
            boolean isWide = slot.isWide();
            if (word < 0 || (isWide && slot.builtIn() >= 0)) {
                throw SpirvException.unsupported("built-in " + slot.builtIn() + " as an input of each vertex");
            }
            Value low = bits(inputs, vertex, word);
            value[i] = slot.fromBits(b, isWide ? Numbers.join(b, low, bits(inputs, vertex, word + 1)) : low);
        }
        return RegisterPointer.fixed(l, type.part(0), value);
    }

    private Value bits(Memory inputs, Value vertex, int word) {
        if (!words.contains(word)) {
            words.add(word);
        }
        return b.load(Type.I32, inputs, b.add(vertex, Integer.BYTES * words.indexOf(word)));
    }

    @Override
    public Value[] load(boolean isVolatile) {
        Value[] value = new Value[type.size()];
        for (int first = 0; first < value.length; first += slots.size()) {
            System.arraycopy(element(b.i32(first / slots.size())).load(), 0, value, first, slots.size());
        }
        return value;
    }
}
