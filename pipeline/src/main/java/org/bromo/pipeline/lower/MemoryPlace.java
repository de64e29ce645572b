package org.bromo.pipeline.lower;

import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * The place in memory that a {@link MemoryPointer} names. Whatever its indices are, an access stays within the
 * pointer's own memory.
 */
public sealed interface MemoryPlace {
    /** No buffer range is larger, so an offset from here on is out of range, and three such offsets add up safely. */
    int FAR = 1 << 30;

    /** The operands of a load or a store in the IR. */
    record Address(Memory memory, Value offset) {}

    MemoryPlace plus(Builder b, long bytes);

    /** Moves to an element of an array, a matrix or a vector. */
    MemoryPlace element(Builder b, DataType array, Value index, long stride);

    /** Moves by a signed {@code I64} number of bytes, as {@code OpPtrAccessChain} does. */
    MemoryPlace move(Builder b, Value bytes);

    Address address(Builder b);

    /** Returns the pointer as a value, in the form that {@link DataType} describes. */
    Value[] scalars(Builder b);

    /**
     * A place in a buffer. An index may pass its array's end, but never wraps around to the buffer's start.
     *
     * @param reach the most that the offset can be
     */
    record Ranged(Memory memory, Value offset, long reach) implements MemoryPlace {
        @Override
        public MemoryPlace plus(Builder b, long bytes) {
            long near = Math.min(bytes, FAR);
            return add(b, b.i32((int) near), near);
        }

        @Override
        public MemoryPlace element(Builder b, DataType array, Value index, long stride) {
            long near = Math.clamp(stride, 1, FAR);
            long largest = Math.ceilDiv(FAR, near);
            Value bytes = b.mul(Numbers.atMost(b, index, largest), b.i32((int) near));
            return add(b, bytes, bytes.isConstant() ? bytes.immediate & 0xffffffffL : largest * near);
        }

        private MemoryPlace add(Builder b, Value bytes, long most) {
            if (reach + most < 1L << 32) {
                return new Ranged(memory, b.add(offset, bytes), reach + most);
            }
            return new Ranged(memory, b.add(b.umin(offset, b.i32(FAR)), bytes), FAR + most);
        }

        @Override
        public MemoryPlace move(Builder b, Value bytes) {
            Value moved = b.add(b.convertUnsigned(Type.I64, offset), bytes);
            return new Ranged(memory, Numbers.atMost(b, moved, FAR), FAR);
        }

        @Override
        public Address address(Builder b) {
            return new Address(memory, offset);
        }

        @Override
        public Value[] scalars(Builder b) {
            return new Value[] {memory.base(), memory.limit(), reach > FAR ? b.umin(offset, b.i32(FAR)) : offset};
        }
    }

    /**
     * A place in shared or private memory, or in a table. An index is clamped to its array.
     *
     * @param origin the offset of the lane's or the workgroup's part, which is {@code size} bytes long if it is shared
     * @param scale the factor of all further offsets, because in private memory the same word of all lanes lies
     *     together
     */
    record Clamped(Memory memory, Value origin, int size, Value offset, int scale) implements MemoryPlace {
        @Override
        public MemoryPlace plus(Builder b, long bytes) {
            return new Clamped(memory, origin, size, b.add(offset, b.i32((int) (bytes * scale))), scale);
        }

        @Override
        public MemoryPlace element(Builder b, DataType array, Value index, long stride) {
            Value bytes = b.mul(Numbers.atMost(b, index, array.length - 1), b.i32((int) (stride * scale)));
            return new Clamped(memory, origin, size, b.add(offset, bytes), scale);
        }

        @Override
        public MemoryPlace move(Builder b, Value bytes) {
            return ranged(b).move(b, bytes);
        }

        @Override
        public Address address(Builder b) {
            return new Address(memory, b.add(origin, offset));
        }

        @Override
        public Value[] scalars(Builder b) {
            return ranged(b).scalars(b);
        }

        private MemoryPlace ranged(Builder b) {
            if (memory.space() != Space.SHARED) {
                throw SpirvException.malformed("a variable pointer must point to a buffer or to shared memory");
            }
            Value base = b.add(memory.base(), b.convertUnsigned(Type.I64, origin));
            return new Ranged(new Memory(Space.SHARED, base, b.i32(size)), offset, size);
        }
    }

    /**
     * A place at a device address, which is the sum of three parts (Vulkan, "Physical Storage Buffer Access"). Only
     * that sum decides what an access reaches. But lanes gather fastest from one allocation, so an access first tries
     * the {@link #nearby} place, and only the lanes that stray from it look up their own {@link #address}.
     *
     * @param displacement the part that is not constant
     * @param near the displacement as an {@code I32}, which is right unless it is {@code far}
     * @param ahead a constant of at most {@link #FAR}
     */
    record Physical(Value start, Value displacement, Value near, Value far, long ahead) implements MemoryPlace {
        /** A displacement of less than this many bytes, in either direction, is near. */
        private static final int REACH = FAR / 2;

        /** A place in the allocation of the first lane, and whether a lane needs another and so is out of range there. */
        record Nearby(MemoryPlace place, Value strays) {}

        /** Where an address adds a widened number to a uniform one, the widened one is surely the displacement. */
        static Physical at(Builder b, Value address) {
            for (int i = 0; address.op == Op.ADD && address.varying && i < 2; i++) {
                Value bytes = address.operand(i);
                Value start = address.operand(1 - i);
                boolean widened = bytes.op == Op.CONVERT || bytes.op == Op.UCONVERT;
                if (widened && bytes.operand(0).type == Type.I32 && !start.varying) {
                    Value near = bytes.operand(0);
                    Value far = bytes.op == Op.CONVERT ? exceeds(b, near, REACH) : b.ule(b.i32(REACH), near);
                    return new Physical(start, bytes, near, far, 0);
                }
            }
            return new Physical(address, b.i64(0), b.i32(0), b.bool(false), 0);
        }

        @Override
        public MemoryPlace plus(Builder b, long bytes) {
            return bytes >= -ahead && bytes <= FAR - ahead
                    ? new Physical(start, displacement, near, far, ahead + bytes)
                    : new Physical(b.add(start, b.i64(ahead + bytes)), displacement, near, far, 0);
        }

        @Override
        public MemoryPlace element(Builder b, DataType array, Value index, long stride) {
            return move(b, index, stride);
        }

        @Override
        public MemoryPlace move(Builder b, Value bytes) {
            return move(b, bytes, 1);
        }

        private MemoryPlace move(Builder b, Value index, long stride) {
            Value bytes = b.mul(b.convert(Type.I64, index), b.i64(stride));
            if (bytes.isConstant()) {
                return plus(b, bytes.immediate);
            }
            Value sum = b.add(near, b.mul(Numbers.low(b, index), b.i32((int) stride)));
            Value beyond = b.or(far, exceeds(b, index, REACH / stride));
            Value sumBeyond = displacement.is(0) ? beyond : b.or(beyond, exceeds(b, sum, REACH));
            return new Physical(start, b.add(displacement, bytes), sum, sumBeyond, ahead);
        }

        private static Value exceeds(Builder b, Value signed, long bound) {
            return b.ule(b.constant(signed.type, 2 * bound), b.add(signed, b.constant(signed.type, bound)));
        }

        /**
         * Allocations begin at multiples of 2<sup>32</sup>, and fill at most half of that. Each one's window begins
         * {@link #FAR} before it, so {@code ahead} never leads from one window into the allocation of the next.
         */
        @Override
        public Address address(Builder b) {
            Value sum = b.add(start, displacement);
            Memory memory = allocation(b, Numbers.high(b, b.add(sum, b.i64(FAR))));
            return new Address(memory, b.add(Numbers.low(b, sum), b.i32((int) ahead)));
        }

        private static Memory allocation(Builder b, Value window) {
            Memory table =
                    Range.read(b, Space.CONSTANT, DescriptorPointer.resources(b), b.i32(BindingBlock.ALLOCATIONS));
            return Range.read(b, Space.GLOBAL, table, b.mul(Numbers.atMost(b, window, FAR / Range.BYTES), Range.BYTES));
        }

        boolean isUniform() {
            return !start.varying && !displacement.varying;
        }

        /**
         * From a start in the lower half of its 2<sup>32</sup> bytes, a near displacement and {@link #FAR} more reach
         * no other allocation, so the offset needs only 32 bits.
         */
        Nearby nearby(Builder b) {
            Value low = Numbers.low(b, start);
            Value high = Numbers.high(b, start);
            Value chosen = b.first(high);
            Value strays = b.or(b.or(b.ne(high, chosen), b.lt(low, b.i32(0))), far);
            Value offset = b.select(strays, b.i32(Integer.MIN_VALUE), b.add(low, near));
            return new Nearby(new Ranged(allocation(b, chosen), b.add(offset, b.i32((int) ahead)), 0), strays);
        }

        @Override
        public Value[] scalars(Builder b) {
            return new Value[] {b.add(b.add(start, displacement), b.i64(ahead))};
        }
    }
}
