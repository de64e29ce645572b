package org.bromo.pipeline.lower;

import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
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
     * that sum decides what an access reaches. But lanes gather fastest from one allocation, so {@link #address} names
     * the allocation nearest the start. A lane for which that is the wrong one <em>strays</em>, and goes through
     * {@link #exact}.
     *
     * @param displacement the part that is not constant
     * @param ahead a constant of at most {@link #FAR}
     */
    record Physical(Value start, Value displacement, long ahead) implements MemoryPlace {
        /**
         * Allocations begin at multiples of this, and fill at most half of it. Each one's window begins {@link #FAR}
         * before it, so {@code ahead} never leads from one window into the allocation of the next.
         */
        private static final long WINDOW = 1L << 32;

        @Override
        public MemoryPlace plus(Builder b, long bytes) {
            return bytes >= -ahead && bytes <= FAR - ahead
                    ? new Physical(start, displacement, ahead + bytes)
                    : new Physical(b.add(start, b.i64(ahead + bytes)), displacement, 0);
        }

        @Override
        public MemoryPlace element(Builder b, DataType array, Value index, long stride) {
            return move(b, b.mul(b.convert(Type.I64, index), b.i64(stride)));
        }

        @Override
        public MemoryPlace move(Builder b, Value bytes) {
            return bytes.isConstant()
                    ? plus(b, bytes.immediate)
                    : new Physical(start, b.add(displacement, bytes), ahead);
        }

        /** The offset of a lane that strays lies outside the memory. */
        @Override
        public Address address(Builder b) {
            Memory table =
                    Range.read(b, Space.CONSTANT, DescriptorPointer.resources(b), b.i32(BindingBlock.ALLOCATIONS));
            Value window = b.shr(b.add(start, b.i64(FAR)), 32);
            Value entry = b.mul(Numbers.atMost(b, window, FAR / Range.BYTES), Range.BYTES);
            return new Address(Range.read(b, Space.GLOBAL, table, entry), b.add(inWindow(b), b.i32((int) ahead - FAR)));
        }

        private Value inWindow(Builder b) {
            if (displacement.is(0)) {
                return b.add(Numbers.low(b, start), FAR);
            }
            Value from = b.and(b.add(start, b.i64(FAR)), b.i64(WINDOW - 1));
            return Numbers.atMost(b, b.add(from, displacement), WINDOW - 1);
        }

        /** Whether the displacement leads out of the start's window. */
        Value strays(Builder b) {
            return b.eq(inWindow(b), b.i32(-1));
        }

        /** Returns the same place in a form from which no lane strays. */
        Physical exact(Builder b) {
            return new Physical(b.add(start, displacement), b.i64(0), ahead);
        }

        @Override
        public Value[] scalars(Builder b) {
            return new Value[] {b.add(b.add(start, displacement), b.i64(ahead))};
        }
    }
}
