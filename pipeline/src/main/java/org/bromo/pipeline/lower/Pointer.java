package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.abi.Interpolation;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.spirv.SpirvException;

/** A pointer as the compiler knows it. Only a variable or a physical one ever becomes a value. */
public abstract class Pointer {
    protected final Lowering l;
    protected final Builder b;

    /** What it points to. */
    public final DataType type;

    protected Pointer(Lowering l, DataType type) {
        this.l = l;
        this.b = l.b;
        this.type = type;
    }

    /** Points to a member of a structure. */
    public Pointer member(int index) {
        throw cannot("indexed");
    }

    /** Points into an array, a matrix or a vector. The index is an {@code I32} or an {@code I64}. */
    public Pointer element(Value index) {
        throw cannot("indexed");
    }

    public Value[] load(boolean isVolatile) {
        throw cannot("loaded from");
    }

    /** The value has been checked against the type. */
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

    /** The scalar that it points to, for an atomic operation. */
    MemoryPlace.Address address() {
        throw cannot("used atomically");
    }

    /** Reads a fragment shader's input as it is interpolated at another position. */
    Value[] interpolate(Interpolation position) {
        throw cannot("interpolated");
    }

    /** The pointer as a value. */
    Value[] scalars() {
        throw cannot("a variable pointer");
    }

    public final SpirvException cannot(String what) {
        return SpirvException.malformed("this pointer to type %" + type.id() + " cannot be " + what);
    }
}
