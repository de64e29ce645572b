package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Instruction;

/**
 * Lowers the instructions that make pointers, and those that load and store through them (SPIR-V, "Memory
 * Instructions").
 */
final class MemoryInstructions {
    private static final int VISIBLE = SpvMemoryAccessVolatileMask | SpvMemoryAccessMakePointerVisibleMask;

    private MemoryInstructions() {}

    static Pointer chain(Lowering l, Instruction chain) {
        Pointer pointer = l.pointer(chain.base());
        int word = 4;
        if (chain.opcode == SpvOpPtrAccessChain) {
            pointer = neighbour(l, pointer, l.typeOf(chain.base()), chain.word(word++));
        }
        for (; word < chain.length; word++) {
            if (pointer.type.kind == Kind.STRUCT) {
                pointer = pointer.member((int) l.constant(chain.word(word)));
            } else if (pointer.type.isComposite()) {
                pointer = pointer.element(index(l, chain.word(word)));
            } else {
                throw pointer.cannot("indexed");
            }
        }
        return pointer;
    }

    /** A negative index leads back from a device address, so a narrow one must keep its sign. */
    private static Value index(Lowering l, int id) {
        Value index = l.scalar(id, Kind.INTEGER);
        return l.typeOf(id).isSigned() ? Numbers.signed(l.b, l.typeOf(id).width(), index) : index;
    }

    private static Pointer neighbour(Lowering l, Pointer base, DataType pointerType, int element) {
        Builder b = l.b;
        Value index = Numbers.signed(b, l.typeOf(element).width(), l.scalar(element, Kind.INTEGER));
        if (index.is(0)) {
            return base;
        }
        MemoryPointer pointer = inMemory(base);
        Value bytes = b.mul(b.convert(Type.I64, index), b.i64(pointer.pointerStride(pointerType)));
        return new MemoryPointer(l, pointer.type, pointer.place.move(b, bytes), pointer.layout);
    }

    private static MemoryPointer inMemory(Pointer pointer) {
        if (pointer instanceof MemoryPointer inMemory) {
            return inMemory;
        }
        throw pointer.cannot("a variable pointer");
    }

    static Value[] load(Lowering l, Instruction load) {
        Pointer pointer = l.pointer(load.pointer());
        l.type(load.type).accept(pointer.type);
        return pointer.load((load.memoryOperands() & VISIBLE) != 0);
    }

    static void store(Lowering l, Instruction store) {
        Pointer pointer = l.pointer(store.pointer());
        if (!l.storage().isFixed(store.pointer())) {
            pointer.store(store.storedObject());
        }
    }

    /**
     * The source may have memory operands of its own, after the target's. Any of them but an alignment makes the load
     * volatile.
     */
    static void copy(Lowering l, Instruction copy) {
        Pointer target = l.pointer(copy.pointer());
        Pointer source = l.pointer(copy.sourcePointer());
        target.type.accept(source.type);
        boolean visible = (copy.memoryOperands() & ~SpvMemoryAccessAlignedMask) != 0 || copy.length > 5;
        target.store(target.type.check(source.load(visible)));
    }

    static Value arrayLength(Lowering l, Instruction instruction) {
        Builder b = l.b;
        MemoryPointer structure = inMemory(l.pointer(instruction.operand(0)));
        structure.type.require(Kind.STRUCT);
        MemoryPointer array = structure.member(instruction.operand(1));
        array.type.require(Kind.ARRAY);
        MemoryPlace.Address start = array.address();
        Value limit = start.memory().limit();
        Value stride = b.i32(Math.clamp(array.stride(), 1, MemoryPlace.FAR));
        return b.udiv(b.sub(limit, b.umin(limit, start.offset())), stride);
    }

    static Value compare(Lowering l, Instruction instruction) {
        Builder b = l.b;
        Value[] x = l.pointer(instruction.operand(0)).scalars();
        Value[] y = l.typeOf(instruction.operand(0))
                .check(l.pointer(instruction.operand(1)).scalars());
        l.typeOf(instruction.operand(0)).check(x);
        boolean physical = x.length == 1;
        if (instruction.opcode != SpvOpPtrDiff) {
            Value same = b.and(b.eq(x[0], y[0]), physical ? b.bool(true) : b.eq(x[2], y[2]));
            return instruction.opcode == SpvOpPtrEqual ? same : b.not(same);
        }
        Value bytes = physical ? b.sub(x[0], y[0]) : b.convert(Type.I64, b.sub(x[2], y[2]));
        long stride = inMemory(l.pointer(instruction.operand(0))).pointerStride(l.typeOf(instruction.operand(0)));
        DataType result = l.type(instruction.type).require(Kind.INTEGER);
        return Numbers.narrow(b, result, b.convert(result.scalar(), b.div(bytes, b.i64(stride))));
    }
}
