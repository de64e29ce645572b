package org.bromo.pipeline.lower;

import org.bromo.pipeline.abi.Allocations;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.BufferedDescriptor;
import org.bromo.pipeline.abi.DescriptorDirectory;
import org.bromo.pipeline.abi.DescriptorDirectory.Table;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.sampling.TexelRange;

/**
 * Reads {@link BufferedDescriptor}s, and checks all that they name. The shader does so for the elements that it uses, when
 * it uses them, so the size of an array costs nothing and it does not matter who wrote the bytes.
 */
final class BufferedDescriptors extends Descriptors {
    private final DescriptorDirectory directory;
    private final boolean inline;

    /** The last argument is the set's entry in {@link BindingBlock#SETS}. */
    BufferedDescriptors(Builder b, Bindings.Binding binding, Memory bound) {
        super(b, binding, set(b, bound), BufferedDescriptor.BYTES);
        directory = new DescriptorDirectory(b, DescriptorPointer.resources(b));
        inline = binding.storage() == Bindings.Storage.INLINE_IN_BUFFER;
    }

    private static Memory set(Builder b, Memory bound) {
        Value address = b.select(b.eq(bound.limit(), b.i32(0)), bound.base(), b.i64(0));
        return at(b, Space.CONSTANT, address, b.i32(MemoryPlace.FAR));
    }

    /** Returns the bytes from a device address on, as far as its allocation goes. */
    private static Memory at(Builder b, Space space, Value address, Value bytes) {
        return Allocations.from(b, Allocations.table(b, b.input(Ports.RESOURCES)), space, address, bytes);
    }

    @Override
    Value view(Value index, boolean isStorage) {
        int field = isStorage ? DescriptorDirectory.STORAGE_RECORD : DescriptorDirectory.RECORD;
        return record(Table.VIEWS, field(index, Type.I64, BufferedDescriptor.VIEW), field);
    }

    @Override
    Value sampler(Value index) {
        return record(Table.SAMPLERS, field(index, Type.I64, BufferedDescriptor.SAMPLER), DescriptorDirectory.RECORD);
    }

    private Value record(Table table, Value name, int field) {
        Value handle = b.xor(name, b.i64(BufferedDescriptor.HANDLE_SALT));
        return directory.orBlank(directory.find(table, Numbers.low(b, handle), Numbers.high(b, handle), field), name);
    }

    @Override
    Texels texels(Value index) {
        Value address = address(index);
        Memory texels = at(b, Space.CONSTANT, address, field(index, Type.I32, BufferedDescriptor.RANGE));
        Value format = field(index, Type.I32, BufferedDescriptor.FORMAT);
        Value places = b.i32(DescriptorDirectory.FORMAT_PLACES);
        Value place = b.sub(format, b.mul(b.udiv(format, places), places));
        Value view = directory.find(Table.FORMATS, place, format, DescriptorDirectory.RECORD);
        view = b.select(b.eq(texels.base(), b.i64(0)), b.i64(0), view);
        Value allocation = Numbers.high(b, address);
        Value sparse = directory.find(Table.SPARSE_BUFFERS, allocation, allocation, DescriptorDirectory.RECORD);
        return new Texels(
                directory.orBlank(view, bufferName(index)), new TexelRange(texels.base(), texels.limit(), sparse));
    }

    @Override
    Value structure(Value index) {
        return b.select(b.eq(bufferName(index), b.i64(0)), b.i64(0), address(index));
    }

    @Override
    Memory buffer(Value index, Space space) {
        if (inline) {
            Value bytes = b.select(b.eq(index, b.i32(0)), b.i32(binding.count()), b.i32(0));
            return Range.part(b, new Memory(space, set.base(), set.limit()), b.i32(binding.offset()), bytes);
        }
        Value range = field(index, Type.I32, BufferedDescriptor.RANGE);
        return at(b, space, address(index), b.umin(range, b.i32(MemoryPlace.FAR)));
    }

    private Value address(Value index) {
        return b.xor(field(index, Type.I64, BufferedDescriptor.ADDRESS), b.i64(BufferedDescriptor.ADDRESS_SALT));
    }

    @Override
    Value bufferName(Value index) {
        return inline
                ? b.select(b.eq(index, b.i32(0)), set.base(), b.i64(0))
                : field(index, Type.I64, BufferedDescriptor.ADDRESS);
    }

    @Override
    Value available() {
        return inline ? b.select(b.ult(b.i32(binding.offset()), set.limit()), b.i32(1), b.i32(0)) : super.available();
    }
}
