package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.Arrays;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.sampling.TexelRange;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * Specialises each type and constant when it is first needed (SPIR-V, "Specialization"), so one that only debug
 * information names leaves no trace in the IR. The parser has bounded the depth of this recursion.
 */
final class Declarations {
    private static final int MAX_COMPONENTS = 4;

    private Declarations() {}

    static DataType type(Lowering l, Instruction type) {
        return switch (type.opcode) {
            case SpvOpTypeVoid -> new DataType(Kind.VOID, type);
            case SpvOpTypeBool -> new DataType(Kind.BOOL, type, Type.BOOL);
            case SpvOpTypeInt -> new DataType(Kind.INTEGER, type, width(type, 8) == 64 ? Type.I64 : Type.I32);
            case SpvOpTypeFloat -> new DataType(Kind.FLOAT, type, width(type, 16) == 64 ? Type.F64 : Type.F32);
            case SpvOpTypeVector, SpvOpTypeMatrix -> vector(type, l.type(type.elementType()));
            case SpvOpTypeArray ->
                new DataType(Kind.ARRAY, type, l.type(type.elementType()), length(l, type.arrayLength()));
            case SpvOpTypeRuntimeArray -> new DataType(Kind.ARRAY, type, l.type(type.elementType()), Integer.MAX_VALUE);
            case SpvOpTypeStruct -> structure(l, type);
            case SpvOpTypeCooperativeMatrixKHR -> CooperativeMatrices.type(l, type);
            case SpvOpTypeAccelerationStructureKHR -> new DataType(Kind.STRUCTURE, type, Type.I64);
            case SpvOpTypeRayQueryKHR -> RayQuery.type(type);
            case SpvOpTypeImage -> image(l, Kind.IMAGE, type, type);
            case SpvOpTypeSampler -> new DataType(Kind.SAMPLER, type, Type.I64);
            case SpvOpTypeSampledImage -> image(l, Kind.SAMPLED_IMAGE, type, l.module.definition(type.imageType()));
            case SpvOpTypePointer ->
                type.storageClass() == SpvStorageClassPhysicalStorageBuffer
                        ? new DataType(Kind.POINTER, type, Type.I64)
                        : new DataType(Kind.POINTER, type, Type.I64, Type.I32, Type.I32);
            default -> throw SpirvException.malformed("%" + type.result + " is not the type of a value");
        };
    }

    /** An image's value is its view, then its sampler if it has one, and then any {@link TexelRange}. */
    private static DataType image(Lowering l, Kind kind, Instruction type, Instruction image) {
        boolean ranged = l.usesDescriptorBuffers && image.opcode == SpvOpTypeImage && image.dimension() == SpvDimBuffer;
        Type[] scalars = new Type[(kind == Kind.IMAGE ? 1 : 2) + (ranged ? TexelRange.SCALARS : 0)];
        Arrays.fill(scalars, Type.I64);
        return new DataType(kind, type, scalars);
    }

    private static int width(Instruction type, int narrowest) {
        int width = type.width();
        if (width < narrowest || width > 64 || Integer.bitCount(width) != 1) {
            throw SpirvException.unsupported("numbers of " + Integer.toUnsignedString(width) + " bits");
        }
        return width;
    }

    private static DataType vector(Instruction type, DataType element) {
        boolean matrix = type.opcode == SpvOpTypeMatrix;
        if (matrix) {
            element.require(Kind.VECTOR).of(Kind.FLOAT);
        } else if (element.kind != Kind.BOOL && element.kind != Kind.FLOAT) {
            element.require(Kind.INTEGER);
        }
        if (type.componentCount() < 2 || type.componentCount() > MAX_COMPONENTS) {
            throw SpirvException.malformed("type %" + type.result + " must have 2, 3 or 4 components");
        }
        return new DataType(matrix ? Kind.MATRIX : Kind.VECTOR, type, element, type.componentCount());
    }

    private static int length(Lowering l, int id) {
        long length = l.constant(id);
        if (length == 0) {
            throw SpirvException.malformed("an array's length, %" + id + ", is 0");
        }
        return length < 0 ? Integer.MAX_VALUE : (int) Math.min(length, Integer.MAX_VALUE);
    }

    private static DataType structure(Lowering l, Instruction type) {
        DataType[] members = new DataType[type.memberCount()];
        for (int i = 0; i < members.length; i++) {
            members[i] = l.type(type.memberType(i));
        }
        return new DataType(type, members);
    }

    static Value[] constant(Lowering l, Instruction constant) {
        Builder b = l.b;
        DataType type = l.type(constant.type);
        Long given = l.specialization(constant);
        return switch (constant.opcode) {
            case SpvOpConstantTrue, SpvOpSpecConstantTrue -> new Value[] {b.bool(given == null || given != 0)};
            case SpvOpConstantFalse, SpvOpSpecConstantFalse -> new Value[] {b.bool(given != null && given != 0)};
            case SpvOpConstant, SpvOpSpecConstant ->
                new Value[] {number(b, type, given != null ? given : literal(constant, 3, type))};
            case SpvOpConstantComposite, SpvOpSpecConstantComposite -> Composites.construct(l, constant);
            case SpvOpConstantCompositeReplicateEXT, SpvOpSpecConstantCompositeReplicateEXT ->
                Composites.replicate(l, constant);
            case SpvOpConstantNull, SpvOpUndef -> blank(b, type, constant.opcode == SpvOpUndef);
            case SpvOpSpecConstantOp -> Operations.compute(l, constant.operation());
            default -> throw SpirvException.malformed("%" + constant.result + " is used before it is computed");
        };
    }

    /** Returns the literal number that begins at a word. */
    static long literal(Instruction instruction, int word, DataType type) {
        long low = Integer.toUnsignedLong(instruction.word(word));
        return type.width() == 64 ? low | (long) instruction.word(word + 1) << 32 : low;
    }

    static Value number(Builder b, DataType type, long bits) {
        return Numbers.fromBits(b, type, b.constant(type.scalar().integer(), bits));
    }

    static Value[] blank(Builder b, DataType type, boolean undefined) {
        Type[] scalars = type.scalars();
        Value[] value = new Value[scalars.length];
        for (int i = 0; i < value.length; i++) {
            value[i] = undefined ? b.undefined(scalars[i]) : b.constant(scalars[i], 0);
        }
        return value;
    }
}
