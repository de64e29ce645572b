package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DescriptorPointer;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.shadow.AccessProbe;
import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.spirv.Instruction;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link ShaderSanitizer} knows of how a pointer was made. An access checks it, since making a bad pointer is
 * no fault.
 */
final class PointerOrigin {
    /** One index of an access chain, and the length of what it indexes. */
    record Index(MessageValue value, int length) {}

    /** The variable that the pointer leads into, or null for a pointer that came from a value. */
    final @Nullable Instruction variable;

    /** What messages call the pointee, such as "shared variable 'tile'". */
    final String name;

    final List<Index> indices = new ArrayList<>();

    /** Whether the last of those indices chose the pointee itself. */
    boolean endsInArray;

    /** The joined taint of all values on which the address depends. */
    Value taint;

    /** The descriptor that the pointer leads through, or the array of descriptors that it has not yet indexed. */
    @Nullable
    DescriptorPointer descriptor;

    /** The index of that descriptor in its array, as the shader gave it. */
    @Nullable
    MessageValue element;

    boolean nonUniform;

    /** The pointer's index into a runtime array, whose stride is in the next field. */
    @Nullable
    MessageValue unbounded;

    int stride;

    /** The pointer's index into an input with an element for each control point. */
    @Nullable
    MessageValue controlPoint;

    /**
     * If the variable is kept as scalars, this points to the same place in its taints, and the next field to the same
     * place in flags that are set while a scalar is unwritten.
     */
    @Nullable
    Pointer taints;

    @Nullable
    Pointer unwritten;

    /** An address in the buffer that the pointer leads into, once an access has checked it. */
    @Nullable
    Value resource;

    /** The texel that the pointer names for an atomic operation. */
    AccessProbe.@Nullable Target texel;

    /** The locations of an input variable. */
    int[] locations = {};

    /** The latest load from a buffer through the pointer. */
    @Nullable
    AccessSite site;

    PointerOrigin(@Nullable Instruction variable, String name, Value taint) {
        this.variable = variable;
        this.name = name;
        this.taint = taint;
    }

    PointerOrigin copy() {
        PointerOrigin copy = new PointerOrigin(variable, name, taint);
        copy.indices.addAll(indices);
        copy.endsInArray = endsInArray;
        copy.descriptor = descriptor;
        copy.element = element;
        copy.nonUniform = nonUniform;
        copy.unbounded = unbounded;
        copy.stride = stride;
        copy.controlPoint = controlPoint;
        copy.taints = taints;
        copy.unwritten = unwritten;
        copy.texel = texel;
        copy.locations = locations;
        return copy;
    }

    boolean isUniformBuffer(Lowering l) {
        return variable != null
                && variable.storageClass() == SpvStorageClassUniform
                && !l.decorations.has(l.module.elementType(variable).result, SpvDecorationBufferBlock);
    }
}
