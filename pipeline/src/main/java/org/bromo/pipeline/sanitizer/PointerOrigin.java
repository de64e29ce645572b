package org.bromo.pipeline.sanitizer;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DescriptorPointer;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.spirv.Instruction;
import org.jspecify.annotations.Nullable;

/** What the {@link ShaderSanitizer} knows of how a pointer was made. An access checks it; making the pointer is no fault. */
final class PointerOrigin {
    /** An index, into something that has so many parts. */
    record Index(MessageValue value, int length) {}

    /** Null for a pointer that was a value. */
    final @Nullable Instruction variable;

    /** For messages, such as "shared variable 'tile'". */
    final String name;

    final List<Index> indices = new ArrayList<>();

    /** Of all that its address depends on. */
    Value taint;

    /** The descriptor that it leads through, or the array of them that it has not yet indexed. */
    @Nullable
    DescriptorPointer descriptor;

    /** The index of that descriptor in its array, as the shader gave it. */
    @Nullable
    MessageValue element;

    boolean nonUniform;

    /** Its index into a runtime array, and that array's stride. */
    @Nullable
    MessageValue unbounded;

    int stride;

    /** For a variable that is kept as scalars: the same place in its taints, and in flags that it is not yet written. */
    @Nullable
    Pointer taints;

    @Nullable
    Pointer unwritten;

    PointerOrigin(@Nullable Instruction variable, String name, Value taint) {
        this.variable = variable;
        this.name = name;
        this.taint = taint;
    }

    PointerOrigin copy() {
        PointerOrigin copy = new PointerOrigin(variable, name, taint);
        copy.indices.addAll(indices);
        copy.descriptor = descriptor;
        copy.element = element;
        copy.nonUniform = nonUniform;
        copy.unbounded = unbounded;
        copy.stride = stride;
        copy.taints = taints;
        copy.unwritten = unwritten;
        return copy;
    }
}
