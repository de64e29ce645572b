package org.bromo.pipeline.stage;

import java.util.List;
import java.util.function.UnaryOperator;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Numbers;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.spirv.Instruction;

/** A pointer to an input that has an element for each vertex of a primitive or a patch. */
final class PerVertexInputPointer extends Pointer {
    private final List<InterfaceSlot> slots;
    private final LoadedWords words;
    private final Value vertices;
    private final UnaryOperator<Value> offsets;

    /**
     * Points to a variable.
     *
     * @param words the words that an input vertex holds, which all such inputs share
     * @param vertices how many vertices there are. An index past them reads the last.
     * @param offsets gives the offset of the vertex with an index
     */
    PerVertexInputPointer(
            Lowering l, Instruction variable, LoadedWords words, Value vertices, UnaryOperator<Value> offsets) {
        super(l, l.pointee(l.type(variable.type)).require(DataType.Kind.ARRAY));
        this.words = words;
        this.vertices = vertices;
        this.offsets = offsets;
        slots = InterfaceSlot.of(l, variable, type.part(0));
    }

    @Override
    public Pointer element(Value index) {
        Value vertex = offsets.apply(b.umin(Numbers.atMost(b, index, type.length - 1), b.add(vertices, -1)));
        return new LoadedInputPointer(l, type.part(0), slots, slot -> words.load(vertex, slot, slot.vertexWord()));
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
