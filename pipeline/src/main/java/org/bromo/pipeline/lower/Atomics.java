package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * Lowers atomic operations and barriers. The IR's atomics are sequentially consistent, which satisfies every order that
 * a shader can ask for (Vulkan, "Memory Semantics").
 */
final class Atomics {
    private Atomics() {}

    static Value lower(Lowering l, Instruction instruction) {
        Pointer pointer = l.pointer(instruction.pointer());
        return pointer instanceof MemoryPointer inMemory && inMemory.mayStray()
                ? inMemory.withStrays(each -> new Value[] {lower(l, instruction, each)})[0]
                : lower(l, instruction, pointer);
    }

    private static Value lower(Lowering l, Instruction instruction, Pointer pointer) {
        Builder b = l.b;
        int opcode = instruction.opcode;
        MemoryPlace.Address address = address(pointer);
        Type scalar = pointer.type.scalar();
        if (opcode == SpvOpAtomicLoad) {
            Value loaded = b.loadVolatile(scalar, scalar.bytes(), address.memory(), address.offset());
            b.barrier(isOrdered(l, instruction));
            return loaded;
        }
        if (opcode > SpvOpAtomicXor) {
            return floating(l, instruction, address, scalar.floating());
        }
        if (opcode != SpvOpAtomicExchange) {
            pointer.type.require(Kind.INTEGER);
        }
        Value real = l.beginEffect();
        Value old;
        if (opcode == SpvOpAtomicCompareExchange || opcode == SpvOpAtomicCompareExchangeWeak) {
            Value value = l.scalars(instruction.atomicValue(), pointer.type)[0];
            Value comparand = l.scalars(instruction.comparator(), pointer.type)[0];
            old = b.compareExchange(address.memory(), address.offset(), value, comparand);
        } else {
            Value operand =
                    switch (opcode) {
                        case SpvOpAtomicIIncrement -> b.constant(scalar, 1);
                        case SpvOpAtomicIDecrement -> b.constant(scalar, -1);
                        case SpvOpAtomicISub -> b.neg(l.scalars(instruction.atomicValue(), pointer.type)[0]);
                        default -> l.scalars(instruction.atomicValue(), pointer.type)[0];
                    };
            old = b.atomic(kind(opcode), address.memory(), address.offset(), operand);
        }
        b.endIf();
        return b.select(real, old, b.constant(scalar, 0));
    }

    /**
     * Lowers a sum, a minimum or a maximum of floats. SPIR-V wants floats throughout, but zink gives integers as the
     * pointee and the operand, and other drivers take their bits.
     */
    private static Value floating(Lowering l, Instruction instruction, MemoryPlace.Address address, Type scalar) {
        Builder b = l.b;
        int id = instruction.atomicValue();
        Value operand =
                l.typeOf(id).kind == Kind.FLOAT ? l.scalar(id, Kind.FLOAT) : b.fromBits(l.scalar(id, Kind.INTEGER));
        if (operand.type != scalar) {
            throw SpirvException.malformed("%" + id + " must be as wide as the memory that it changes");
        }
        Value real = l.beginEffect();
        Value old = b.atomic(kind(instruction.opcode), address.memory(), address.offset(), operand);
        b.endIf();
        return b.select(real, old, b.constant(scalar, 0));
    }

    static void store(Lowering l, Instruction instruction) {
        Pointer pointer = l.pointer(instruction.pointer());
        if (pointer instanceof MemoryPointer inMemory && inMemory.mayStray()) {
            inMemory.withStrays(each -> store(l, instruction, each));
        } else {
            store(l, instruction, pointer);
        }
    }

    private static Value[] store(Lowering l, Instruction instruction, Pointer pointer) {
        MemoryPlace.Address address = address(pointer);
        Value value = l.scalars(instruction.atomicValue(), pointer.type)[0];
        l.beginEffect();
        l.b.atomic(Atomic.EXCHANGE, address.memory(), address.offset(), value);
        l.b.endIf();
        return new Value[0];
    }

    private static MemoryPlace.Address address(Pointer pointer) {
        if (pointer.type.kind != Kind.FLOAT) {
            pointer.type.require(Kind.INTEGER);
        }
        if (pointer.type.width() < 32) {
            throw SpirvException.unsupported("atomic operations on " + pointer.type.width() + " bits");
        }
        MemoryPlace.Address address = pointer.address();
        if (address.memory().space() != Space.GLOBAL && address.memory().space() != Space.SHARED) {
            throw pointer.cannot("used atomically");
        }
        return address;
    }

    private static Atomic kind(int opcode) {
        return switch (opcode) {
            case SpvOpAtomicExchange -> Atomic.EXCHANGE;
            case SpvOpAtomicSMin, SpvOpAtomicFMinEXT -> Atomic.MIN;
            case SpvOpAtomicSMax, SpvOpAtomicFMaxEXT -> Atomic.MAX;
            case SpvOpAtomicUMin -> Atomic.UMIN;
            case SpvOpAtomicUMax -> Atomic.UMAX;
            case SpvOpAtomicAnd -> Atomic.AND;
            case SpvOpAtomicOr -> Atomic.OR;
            case SpvOpAtomicXor -> Atomic.XOR;
            default -> Atomic.ADD;
        };
    }

    static void barrier(Lowering l, Instruction instruction) {
        if (instruction.opcode != SpvOpControlBarrier) {
            l.b.barrier(isOrdered(l, instruction));
        } else if (l.unsigned(instruction.executionScope()).is(SpvScopeSubgroup)) {
            l.b.barrier(isOrdered(l, instruction));
        } else {
            l.b.workgroupBarrier(isOrdered(l, instruction));
        }
    }

    /**
     * Whether an instruction's scope and semantics order accesses as other workgroups see them. One thread runs a whole
     * workgroup, so a narrower scope needs no fence.
     */
    private static boolean isOrdered(Lowering l, Instruction instruction) {
        Value scope = l.unsigned(instruction.memoryScope());
        boolean oneThread = scope.is(SpvScopeWorkgroup) || scope.is(SpvScopeSubgroup) || scope.is(SpvScopeInvocation);
        return !oneThread && !l.unsigned(instruction.memorySemantics()).is(0);
    }
}
