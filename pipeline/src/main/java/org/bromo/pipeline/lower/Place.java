package org.bromo.pipeline.lower;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.records.Range;
import org.bromo.pipeline.records.Resources;
import org.bromo.pipeline.spirv.SpirvException;

/** Where in memory a pointer points. Whatever its indices are, an access stays within the pointer's own memory. */
sealed interface Place {
    /** No buffer range is larger, so an offset from here on is out of range, and three such offsets add up safely. */
    int FAR = 1 << 30;

    /** What an access names. */
    record Address(Memory memory, Value offset) {}

    Place plus(Builder b, long bytes);

    /** Moves to an element of an array, a matrix or a vector. */
    Place element(Builder b, DataType array, Value index, long stride);

    /** Moves by a signed {@code I64} number of bytes, as {@code OpPtrAccessChain} does. */
    Place move(Builder b, Value bytes);

    Address address(Builder b);

    /** The pointer as a value. */
    Value[] scalars(Builder b);

    /**
     * In a buffer. An index may pass its array's end, but never wraps around to the buffer's start.
     *
     * @param reach the most that the offset can be
     */
    record Ranged(Memory memory, Value offset, long reach) implements Place {
        @Override
        public Place plus(Builder b, long bytes) {
            long near = Math.min(bytes, FAR);
            return add(b, b.i32((int) near), near);
        }

        @Override
        public Place element(Builder b, DataType array, Value index, long stride) {
            long near = Math.clamp(stride, 1, FAR);
            long largest = Math.ceilDiv(FAR, near);
            Value bytes = b.mul(Numbers.atMost(b, index, largest), b.i32((int) near));
            return add(b, bytes, bytes.isConstant() ? bytes.immediate & 0xffffffffL : largest * near);
        }

        private Place add(Builder b, Value bytes, long most) {
            if (reach + most < 1L << 32) {
                return new Ranged(memory, b.add(offset, bytes), reach + most);
            }
            return new Ranged(memory, b.add(b.umin(offset, b.i32(FAR)), bytes), FAR + most);
        }

        @Override
        public Place move(Builder b, Value bytes) {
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
     * In shared or private memory, or in a table. An index stays within its array.
     *
     * @param origin the offset of the lane's or the workgroup's part, which is {@code size} bytes long if it is shared
     * @param scale of all further offsets: in private memory the same word of all lanes lies together
     */
    record Clamped(Memory memory, Value origin, int size, Value offset, int scale) implements Place {
        @Override
        public Place plus(Builder b, long bytes) {
            return new Clamped(memory, origin, size, b.add(offset, b.i32((int) (bytes * scale))), scale);
        }

        @Override
        public Place element(Builder b, DataType array, Value index, long stride) {
            Value bytes = b.mul(Numbers.atMost(b, index, array.length - 1), b.i32((int) (stride * scale)));
            return new Clamped(memory, origin, size, b.add(offset, bytes), scale);
        }

        @Override
        public Place move(Builder b, Value bytes) {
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

        private Place ranged(Builder b) {
            if (memory.space() != Space.SHARED) {
                throw SpirvException.malformed("a variable pointer must point to a buffer or to shared memory");
            }
            Value base = b.add(memory.base(), b.convertUnsigned(Type.I64, origin));
            return new Ranged(new Memory(Space.SHARED, base, b.i32(size)), offset, size);
        }
    }

    /** At a device address. The address alone chooses the allocation, so no index leads into another one. */
    record Physical(Value start, Value displacement) implements Place {
        @Override
        public Place plus(Builder b, long bytes) {
            return move(b, b.i64(bytes));
        }

        @Override
        public Place element(Builder b, DataType array, Value index, long stride) {
            return move(b, b.mul(b.convert(Type.I64, index), b.i64(stride)));
        }

        @Override
        public Place move(Builder b, Value bytes) {
            return new Physical(start, b.add(displacement, bytes));
        }

        @Override
        public Address address(Builder b) {
            Memory table = Range.read(b, Space.CONSTANT, DescriptorPointer.resources(b), b.i32(Resources.ALLOCATIONS));
            Value entry = b.mul(Numbers.atMost(b, b.shr(start, 32), FAR / Range.BYTES), Range.BYTES);
            Value offset = b.add(b.and(start, b.i64(0xffffffffL)), displacement);
            return new Address(Range.read(b, Space.GLOBAL, table, entry), Numbers.atMost(b, offset, 3L * FAR));
        }

        @Override
        public Value[] scalars(Builder b) {
            return new Value[] {b.add(start, displacement)};
        }
    }
}
