package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.abi.Interpolation;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * A pointer as the compiler knows it. Each kind of storage has a subclass, which refuses what its storage cannot do.
 * Only a variable pointer or a device address ever becomes a value in the IR.
 */
public abstract class Pointer {
    protected final Lowering l;
    protected final Builder b;

    /** The type of the pointee. */
    public final DataType type;

    protected Pointer(Lowering l, DataType type) {
        this.l = l;
        this.b = l.b;
        this.type = type;
    }

    /** Returns a pointer to a member of a structure. */
    public Pointer member(int index) {
        throw cannot("indexed");
    }

    /** Returns a pointer into an array, a matrix or a vector. The index is an {@code I32} or an {@code I64}. */
    public Pointer element(Value index) {
        throw cannot("indexed");
    }

    public final Value[] load() {
        return load(false);
    }

    /** A volatile load reads memory anew each time, and so sees other invocations' stores. */
    public Value[] load(boolean isVolatile) {
        throw cannot("loaded from");
    }

    /** Stores a value, which the caller has checked against the type. */
    public void store(Value[] value) {
        throw cannot("stored to");
    }

    /** Stores zeros. */
    void clear() {
        store(Declarations.blank(b, type, false));
    }

    /** Stores the value of an ID. WGSL and HLSL compilers clear whole arrays with a null constant. */
    public final void store(int id) {
        if (l.module.definition(id).opcode == SpvOpConstantNull) {
            clear();
        } else {
            store(l.scalars(id, type));
        }
    }

    /** Returns the address of the pointee, which is a scalar, for an atomic operation. */
    MemoryPlace.Address address() {
        throw cannot("used atomically");
    }

    /** Reads a fragment shader's input as it is interpolated at another position. */
    Value[] interpolate(Interpolation position) {
        throw cannot("interpolated");
    }

    /** Returns the pointer as a value, in the form that {@link DataType} describes. */
    Value[] scalars() {
        throw cannot("a variable pointer");
    }

    public final SpirvException cannot(String what) {
        return SpirvException.malformed("this pointer to type %" + type.id() + " cannot be " + what);
    }
}
