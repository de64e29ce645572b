package org.bromo.pipeline.lower;

import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.DescriptorRecord;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.sampling.TexelRange;

/** Reads {@link DescriptorRecord}s. Only the device writes those, so their pointers need no check. */
final class SetDescriptors extends Descriptors {
    SetDescriptors(Builder b, Bindings.Binding binding, Memory set) {
        super(b, binding, set, DescriptorRecord.BYTES);
    }

    @Override
    Value view(Value index, boolean isStorage) {
        return field(index, Type.I64, DescriptorRecord.VIEW);
    }

    @Override
    Value sampler(Value index) {
        return field(index, Type.I64, DescriptorRecord.SAMPLER);
    }

    @Override
    Texels texels(Value index) {
        Value view = view(index, false);
        return new Texels(view, TexelRange.ofView(b, view));
    }

    @Override
    Value structure(Value index) {
        return field(index, Type.I64, DescriptorRecord.STRUCTURE);
    }

    @Override
    Memory buffer(Value index, Space space) {
        Value record = bufferName(index);
        Value recordBytes = b.select(b.eq(record, b.i64(0)), b.i32(0), b.i32(Range.BYTES));
        Memory whole = Range.read(b, space, new Memory(Space.CONSTANT, record, recordBytes), b.i32(0));
        Value offset = field(index, Type.I32, DescriptorRecord.BUFFER_OFFSET);
        if (binding.dynamicIndex() >= 0) {
            int first = BindingBlock.dynamicOffsets(binding.set()) + 4 * binding.dynamicIndex();
            Value entry = b.add(b.shl(index, 2), first);
            Memory offsets = new Memory(Space.CONSTANT, b.input(Ports.RESOURCES), b.i32(first + 4 * binding.count()));
            offset = b.add(offset, b.load(Type.I32, offsets, entry));
        }
        Value range = field(index, Type.I32, DescriptorRecord.BUFFER_RANGE);
        return Range.part(b, whole, offset, b.umin(range, b.i32(MemoryPlace.FAR)));
    }

    @Override
    Value bufferName(Value index) {
        return field(index, Type.I64, DescriptorRecord.BUFFER);
    }
}
