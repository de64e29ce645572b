package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Instruction;

/**
 * A pointer to one of two arrays of storage buffers, as an {@code OpSelect} chose. Such a pointer has no place in
 * memory, so both arrays are indexed, and the choice is made between the two buffers.
 */
final class BindingChoice extends Pointer {
    private final DataType pointerType;
    private final Value condition;
    private final Pointer first;
    private final Pointer second;

    private BindingChoice(Lowering l, DataType pointerType, Value condition, Pointer first, Pointer second) {
        super(l, first.type);
        this.pointerType = pointerType;
        this.condition = condition;
        this.first = first;
        this.second = second;
    }

    /** Lowers an {@code OpSelect} of any type. */
    static void select(Lowering l, Instruction select) {
        DataType type = l.type(select.type);
        if (type.kind == Kind.POINTER && type.storageClass() == SpvStorageClassStorageBuffer) {
            Pointer first = l.pointer(select.operand(1));
            if (!(first instanceof MemoryPointer)) {
                Pointer second = l.pointer(select.operand(2));
                first.type.accept(second.type);
                l.define(
                        select.result,
                        new BindingChoice(l, type, l.scalar(select.condition(), Kind.BOOL), first, second));
                return;
            }
        }
        l.define(select.result, Composites.select(l, select));
    }

    @Override
    public Pointer element(Value index) {
        l.spend(1);
        Pointer one = first.element(index);
        Pointer other = second.element(index);
        if (!(one instanceof MemoryPointer buffer)) {
            return new BindingChoice(l, pointerType, condition, one, other);
        }
        Value[] chosen = pointerType.check(buffer.scalars());
        Value[] rejected = pointerType.check(other.scalars());
        Memory memory = new Memory(
                Space.GLOBAL, b.select(condition, chosen[0], rejected[0]), b.select(condition, chosen[1], rejected[1]));
        return new MemoryPointer(l, buffer.type, new MemoryPlace.Ranged(memory, b.i32(0), 0), buffer.layout);
    }
}
