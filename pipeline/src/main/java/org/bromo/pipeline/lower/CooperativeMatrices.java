package org.bromo.pipeline.lower;

import static org.bromo.pipeline.runtime.MatrixProduct.SIDE;
import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.runtime.MatrixProduct;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * Lowers the types and products of cooperative matrices (Vulkan, "Cooperative Matrices"). A matrix's elements are dealt
 * out row by row to the invocations of a subgroup, whatever its use. Each invocation's share is a vector, so the
 * instructions that treat each element alone need no code here.
 */
final class CooperativeMatrices {
    private CooperativeMatrices() {}

    static DataType type(Lowering l, Instruction declaration) {
        DataType element = l.type(declaration.elementType());
        if (element.kind != Kind.FLOAT) {
            element.require(Kind.INTEGER);
        }
        if (l.constant(declaration.word(3)) != SpvScopeSubgroup) {
            throw SpirvException.unsupported("cooperative matrices of any scope but the subgroup");
        }
        long rows = l.constant(declaration.word(4));
        long columns = l.constant(declaration.word(5));
        if (rows != SIDE || columns != SIDE) {
            throw SpirvException.unsupported("cooperative matrices of " + rows + " rows and " + columns + " columns");
        }
        return new DataType(Kind.VECTOR, declaration, element, SIDE * SIDE / l.subgroupSize);
    }

    static DataType require(DataType type) {
        if (!type.isCooperative()) {
            throw SpirvException.malformed("type %" + type.id() + " is no cooperative matrix type");
        }
        return type;
    }

    static Value[] length(Lowering l, Instruction instruction) {
        return new Value[] {l.b.i32(require(l.type(instruction.operand(0))).length)};
    }

    /** Lowers {@code OpMatrixTimesScalar} for the only kind of matrix that can hold integers. */
    static Value[] scaleIntegers(Lowering l, Instruction instruction) {
        DataType type = require(l.type(instruction.type));
        Value[] result = l.scalars(instruction.operand(0), type).clone();
        Value factor = l.scalars(instruction.operand(1), type.component())[0];
        for (int i = 0; i < result.length; i++) {
            result[i] = l.b.mul(result[i], factor);
        }
        return Numbers.narrow(l.b, type, result);
    }

    /** Half floats are summed as floats and rounded once. Floats also hold each sum of 8-bit products exactly. */
    static Value[] multiplyAdd(Lowering l, Instruction instruction) {
        Builder b = l.b;
        DataType type = require(l.type(instruction.type));
        boolean floating = type.component().kind == Kind.FLOAT;
        int flags = instruction.word(6, 0);
        List<Value> arguments = new ArrayList<>();
        addFloats(
                l,
                instruction.operand(0),
                type,
                flags & SpvCooperativeMatrixOperandsMatrixASignedComponentsKHRMask,
                arguments);
        addFloats(
                l,
                instruction.operand(1),
                type,
                flags & SpvCooperativeMatrixOperandsMatrixBSignedComponentsKHRMask,
                arguments);
        if (floating) {
            addFloats(l, instruction.operand(2), type, 0, arguments);
        } else {
            arguments.addAll(Collections.nCopies(type.length, b.f32(0)));
        }
        Value[] result = b.call(MatrixProduct.of(l.subgroupSize), false, b.i64(0), b.i64(0), arguments)
                .toArray(new Value[0]);
        for (int i = 0; !floating && i < result.length; i++) {
            Value addend = l.scalars(instruction.operand(2), type)[i];
            result[i] = accumulate(b, type, flags, b.convert(Type.I32, result[i]), addend);
        }
        return Numbers.narrow(b, type, result);
    }

    private static void addFloats(Lowering l, int id, DataType result, int signed, List<Value> arguments) {
        Builder b = l.b;
        DataType type = require(l.typeOf(id)).of(result.component().kind);
        boolean floating = type.component().kind == Kind.FLOAT;
        if (type.width() > (floating ? 32 : 8) || result.width() > 32) {
            throw SpirvException.unsupported("products of cooperative matrices with such wide components");
        }
        for (Value value : l.scalars(id)) {
            arguments.add(floating ? value : b.convert(Type.F32, signed != 0 ? Numbers.signed(b, 8, value) : value));
        }
    }

    private static Value accumulate(Builder b, DataType type, int flags, Value product, Value addend) {
        if ((flags & SpvCooperativeMatrixOperandsSaturatingAccumulationKHRMask) == 0) {
            return b.add(product, addend);
        }
        int width = type.width();
        Value wide = (flags & SpvCooperativeMatrixOperandsMatrixCSignedComponentsKHRMask) != 0
                ? b.convert(Type.I64, Numbers.signed(b, width, addend))
                : b.convertUnsigned(Type.I64, addend);
        long least =
                (flags & SpvCooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask) != 0 ? -1L << (width - 1) : 0;
        Value sum = b.add(wide, b.convert(Type.I64, product));
        return b.convert(Type.I32, b.min(b.max(sum, b.i64(least)), b.i64(least + (1L << width) - 1)));
    }
}
