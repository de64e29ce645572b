package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.Locale;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;
import org.jspecify.annotations.Nullable;

/**
 * A SPIR-V type with its specialisation constants applied. A value of any type is a row of scalars. An image or a
 * sampler is the address of its record, a physical pointer is its device address, and a variable pointer is a base, a
 * limit and an offset.
 */
public final class DataType {
    /** Sizes stop growing here, far above every limit. */
    private static final long HUGE = 1L << 40;

    /** The kinds of type. Only those from {@code IMAGE} on can be host addresses. */
    public enum Kind {
        VOID,
        BOOL,
        INTEGER,
        FLOAT,
        VECTOR,
        MATRIX,
        ARRAY,
        STRUCT,
        /** An acceleration structure, as its device address. */
        STRUCTURE,
        /** One scalar of a {@link RayQuery}. */
        QUERY_STATE,
        IMAGE,
        SAMPLER,
        SAMPLED_IMAGE,
        POINTER
    }

    public final Kind kind;
    public final Instruction declaration;

    /** The members of a structure, or the one type of all parts of a vector, a matrix or an array. */
    private final DataType[] parts;

    /** The number of parts. A runtime array has {@link Integer#MAX_VALUE}. */
    public final int length;

    public final long scalarCount;

    /** The type's size where Bromo chooses the layout: four bytes for each scalar, or eight for a 64-bit one. */
    public final long bytes;

    final int alignment;

    /** Whether the type contains an image, a sampler or a variable pointer. No shader may make one of those up. */
    public final boolean holdsHostAddress;

    /** A hash of the kinds of all the type's parts. Types that differ only in decorations have the same one. */
    private final long shape;

    private final long[] firstScalars;
    private final long[] offsets;
    private Type @Nullable [] scalars;

    /** Makes a type without parts. */
    DataType(Kind kind, Instruction declaration, Type... scalars) {
        this.kind = kind;
        this.declaration = declaration;
        this.scalars = scalars;
        parts = new DataType[0];
        firstScalars = offsets = new long[0];
        length = 0;
        scalarCount = scalars.length;
        long size = 0;
        for (Type scalar : scalars) {
            size += scalar.bytes();
        }
        bytes = size;
        alignment = size > 4 ? 8 : 4;
        holdsHostAddress = kind == Kind.POINTER ? scalars.length > 1 : kind.compareTo(Kind.IMAGE) >= 0;
        shape = mix(kind.ordinal() + 1, size);
    }

    DataType(Kind kind, Instruction declaration, DataType element, int length) {
        this.kind = kind;
        this.declaration = declaration;
        this.length = length;
        parts = new DataType[] {element};
        firstScalars = offsets = new long[0];
        scalarCount = (long) Math.min((double) element.scalarCount * length, (double) HUGE);
        bytes = (long) Math.min((double) element.bytes * length, (double) HUGE);
        alignment = element.alignment;
        holdsHostAddress = element.holdsHostAddress;
        shape = mix(element.shape, length);
    }

    DataType(Instruction declaration, DataType[] members) {
        this.kind = Kind.STRUCT;
        this.declaration = declaration;
        parts = members;
        length = members.length;
        firstScalars = new long[length];
        offsets = new long[length];
        long count = 0;
        long size = 0;
        int widest = 4;
        boolean host = false;
        long hash = 0;
        for (int i = 0; i < length; i++) {
            firstScalars[i] = count;
            offsets[i] = align(size, members[i].alignment);
            count = Math.min(count + members[i].scalarCount, HUGE);
            size = Math.min(offsets[i] + members[i].bytes, HUGE);
            widest = Math.max(widest, members[i].alignment);
            host |= members[i].holdsHostAddress;
            hash = mix(hash, members[i].shape);
        }
        holdsHostAddress = host;
        shape = hash;
        scalarCount = count;
        bytes = align(size, widest);
        alignment = widest;
    }

    private static long mix(long hash, long next) {
        return Long.rotateLeft(hash * 0x9e3779b97f4a7c15L, 31) + next;
    }

    static long align(long offset, int alignment) {
        return (offset + alignment - 1) & -alignment;
    }

    public int id() {
        return declaration.result;
    }

    public boolean isComposite() {
        return kind == Kind.VECTOR || kind == Kind.MATRIX || kind == Kind.ARRAY || kind == Kind.STRUCT;
    }

    public boolean isRuntimeArray() {
        return declaration.opcode == SpvOpTypeRuntimeArray;
    }

    /** Whether this image or sampled image is a texel buffer whose value ends with the range of its texels. */
    boolean hasTexelRange() {
        return (kind == Kind.IMAGE || kind == Kind.SAMPLED_IMAGE) && scalarCount > 2;
    }

    /** Whether this vector is an invocation's share of a {@linkplain CooperativeMatrices cooperative matrix}. */
    public boolean isCooperative() {
        return declaration.opcode == SpvOpTypeCooperativeMatrixKHR;
    }

    public DataType part(int index) {
        if (index < 0 || index >= length) {
            throw SpirvException.malformed("type %" + id() + " has no member " + Integer.toUnsignedString(index));
        }
        return parts[kind == Kind.STRUCT ? index : 0];
    }

    /** Returns the index of a part's first scalar. */
    public long firstScalar(int index) {
        return kind == Kind.STRUCT ? firstScalars[index] : part(index).scalarCount * index;
    }

    /** Returns the byte offset of a part where Bromo chooses the layout. */
    public long offset(int index) {
        return kind == Kind.STRUCT ? offsets[index] : part(index).bytes * index;
    }

    /** Returns the scalar type of a scalar, a vector or a matrix. */
    public DataType component() {
        return kind == Kind.VECTOR || kind == Kind.MATRIX ? parts[0].component() : this;
    }

    /** Returns the bits of a component. A Boolean or a physical pointer has those of its IR type. */
    public int width() {
        DataType component = component();
        boolean number = component.kind == Kind.INTEGER || component.kind == Kind.FLOAT;
        return number ? component.declaration.width() : (int) component.bytes * 8;
    }

    public boolean isSigned() {
        return component().kind == Kind.INTEGER && component().declaration.isSigned();
    }

    /** Returns the IR type of a component. */
    public Type scalar() {
        Type[] all = component().scalars();
        if (all.length != 1) {
            throw SpirvException.malformed("type %" + id() + " is no number, vector or matrix");
        }
        return all[0];
    }

    /** Returns the number of scalars, and refuses a type that is too large to be handled as one value. */
    public int size() {
        ShaderLimits.check(scalarCount, ShaderLimits.VALUE_SCALARS, "scalars in one value");
        return (int) scalarCount;
    }

    /** Returns the IR type of each scalar. The caller must not change the array. */
    Type[] scalars() {
        if (scalars == null) {
            Type[] all = new Type[size()];
            for (int i = 0; i < length && all.length > 0; i++) {
                Type[] part = part(i).scalars();
                System.arraycopy(part, 0, all, (int) firstScalar(i), part.length);
            }
            scalars = all;
        }
        return scalars;
    }

    /** Checks that the scalars are a value of this type, and returns them. */
    Value[] check(Value[] value) {
        Type[] expected = scalars();
        boolean fits = value.length == expected.length;
        for (int i = 0; fits && i < expected.length; i++) {
            fits = value[i].type == expected[i];
        }
        if (!fits) {
            throw SpirvException.malformed("a value does not have type %" + id());
        }
        return value;
    }

    /** Checks that a value of another type cannot pass a number off as a host address of this one. */
    void accept(DataType other) {
        if ((holdsHostAddress || other.holdsHostAddress) && shape != other.shape) {
            throw SpirvException.malformed("type %" + other.id() + " stands where %" + id() + " must");
        }
    }

    /** Checks the kind of the type itself, and returns the type. */
    public DataType require(Kind expected) {
        if (kind != expected) {
            String name = expected.name().toLowerCase(Locale.ROOT).replace('_', ' ');
            throw SpirvException.malformed("type %" + id() + " is no " + name + " type");
        }
        return this;
    }

    /** Checks the kind of its components, and returns the type. */
    DataType of(Kind expected) {
        component().require(expected);
        return this;
    }

    int storageClass() {
        return require(Kind.POINTER).declaration.storageClass();
    }
}
