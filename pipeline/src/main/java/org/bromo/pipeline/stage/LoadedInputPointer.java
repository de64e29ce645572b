package org.bromo.pipeline.stage;

import java.util.List;
import java.util.function.Function;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Numbers;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.lower.RegisterPointer;

/**
 * A pointer into an input that lies in a record in memory. Only what the code names is loaded, so the stage before need
 * not pass on the rest.
 */
final class LoadedInputPointer extends Pointer {
    private final List<InterfaceSlot> slots;
    private final Function<InterfaceSlot, Value> loader;

    /** Points to a value whose scalars have these slots. */
    LoadedInputPointer(Lowering l, DataType type, List<InterfaceSlot> slots, Function<InterfaceSlot, Value> loader) {
        super(l, type);
        this.slots = slots;
        this.loader = loader;
    }

    @Override
    public Pointer member(int index) {
        DataType part = type.part(index);
        int first = (int) type.firstScalar(index);
        return new LoadedInputPointer(l, part, slots.subList(first, first + part.size()), loader);
    }

    @Override
    public Pointer element(Value index) {
        Value clamped = Numbers.atMost(b, index, type.length - 1);
        return clamped.isConstant()
                ? member((int) clamped.immediate)
                : RegisterPointer.fixed(l, type, load()).element(index);
    }

    @Override
    public Value[] load(boolean isVolatile) {
        Value[] value = new Value[slots.size()];
        l.spend(value.length);
        for (int i = 0; i < value.length; i++) {
            value[i] = loader.apply(slots.get(i));
        }
        return value;
    }
}
