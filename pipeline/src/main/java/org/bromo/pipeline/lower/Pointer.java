package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.spirv.SpirvException;

/** A pointer as the compiler knows it. Only a variable or a physical one ever becomes a value. */
abstract sealed class Pointer
        permits RegisterPointer, MemoryPointer, DescriptorPointer, BindingChoice, PerVertexInputPointer, TexelPointer {
    final Lowering l;
    final Builder b;

    /** What it points to. */
    final DataType type;

    Pointer(Lowering l, DataType type) {
        this.l = l;
        this.b = l.b;
        this.type = type;
    }

    /** Points to a member of a structure. */
    Pointer member(int index) {
        throw cannot("indexed");
    }

    /** Points into an array, a matrix or a vector. The index is an {@code I32} or an {@code I64}. */
    Pointer element(Value index) {
        throw cannot("indexed");
    }

    Value[] load(boolean isVolatile) {
        throw cannot("loaded from");
    }

    /** The value has been checked against the type. */
    void store(Value[] value) {
        throw cannot("stored to");
    }

    /** Stores zeros. */
    void clear() {
        store(Declarations.blank(b, type, false));
    }

    /** Stores the value of an ID. WGSL and HLSL compilers clear whole arrays with a null constant. */
    final void store(int id) {
        if (l.module.definition(id).opcode == SpvOpConstantNull) {
            clear();
        } else {
            store(l.scalars(id, type));
        }
    }

    /** The scalar that it points to, for an atomic operation. */
    Place.Address address() {
        throw cannot("used atomically");
    }

    /** The pointer as a value. */
    Value[] scalars() {
        throw cannot("a variable pointer");
    }

    final SpirvException cannot(String what) {
        return SpirvException.malformed("this pointer to type %" + type.id() + " cannot be " + what);
    }
}
