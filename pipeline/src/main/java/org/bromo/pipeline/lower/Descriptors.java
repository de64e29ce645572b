package org.bromo.pipeline.lower;

import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.sampling.TexelRange;

/**
 * Builds the code that reads the descriptors of one binding, given an index. An element that does not exist acts as a
 * null descriptor.
 */
abstract sealed class Descriptors permits SetDescriptors, BufferedDescriptors {
    final Builder b;
    final Bindings.Binding binding;
    /** The set's bytes, of which there are at most {@link MemoryPlace#FAR}. */
    final Memory set;

    private final int stride;

    /** A texel buffer: the record that gives its format, and its texels. */
    record Texels(Value view, TexelRange range) {}

    Descriptors(Builder b, Bindings.Binding binding, Memory set, int stride) {
        this.b = b;
        this.binding = binding;
        this.set = set;
        this.stride = stride;
    }

    /** Returns the address of a view's record, or zero. */
    abstract Value view(Value index, boolean isStorage);

    /** Returns the address of a sampler's record, or zero. */
    abstract Value sampler(Value index);

    abstract Texels texels(Value index);

    /** Returns the device address of an acceleration structure, or zero. */
    abstract Value structure(Value index);

    abstract Memory buffer(Value index, Space space);

    /** Returns an {@code I64} that is zero only for a null descriptor of a buffer. */
    abstract Value bufferName(Value index);

    /** Returns how many descriptors the binding has in the set that is bound. */
    Value available() {
        Value first = b.i32(binding.offset());
        Value inSet = b.udiv(b.sub(b.umax(set.limit(), first), first), b.i32(stride));
        return b.umin(inSet, b.i32(binding.count()));
    }

    final Value field(Value index, Type type, int field) {
        Value offset = b.add(b.mul(index, stride), binding.offset() + field);
        Value exists = b.ult(index, b.i32(binding.count()));
        return b.load(type, set, b.select(exists, offset, b.i32(MemoryPlace.FAR)));
    }
}
