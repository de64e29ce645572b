package org.bromo.pipeline.sanitizer;

import java.util.Arrays;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Pointer;

/** A pointer to an array whose elements are all one and the same, as the shadows of a primitive's input vertices are. */
final class RepeatedPointer extends Pointer {
    private final Pointer element;

    RepeatedPointer(Lowering l, DataType array, Pointer element) {
        super(l, array);
        this.element = element;
    }

    @Override
    public Pointer element(Value index) {
        return element;
    }

    @Override
    public Value[] load(boolean isVolatile) {
        Value[] one = element.load();
        Value[] all = new Value[type.size()];
        Arrays.setAll(all, i -> one[i % one.length]);
        return all;
    }
}
