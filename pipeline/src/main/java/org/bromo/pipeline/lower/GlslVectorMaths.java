package org.bromo.pipeline.lower;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.maths.Common;
import org.bromo.pipeline.spirv.GlslOp;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/** Lowers the functions of {@code GLSL.std.450} on whole vectors and matrices, by the formulas of its specification. */
final class GlslVectorMaths {
    private GlslVectorMaths() {}

    static Value[] lower(Lowering l, Instruction instruction, GlslOp function) {
        Builder b = l.b;
        DataType type = l.typeOf(instruction.argument(0)).of(Kind.FLOAT);
        Value[] x = l.scalars(instruction.argument(0));
        Value[] y = instruction.argumentCount() > 1 ? l.scalars(instruction.argument(1), type) : x;
        // The two products of a cross product or a determinant must cancel exactly when they are equal.
        boolean cancels = function == GlslOp.CROSS || type.kind == Kind.MATRIX;
        boolean old = b.setContracting(!cancels && ScalarOperations.contracts(l, instruction));
        Value[] result =
                switch (function) {
                    case LENGTH -> new Value[] {length(b, x)};
                    case DISTANCE -> new Value[] {length(b, difference(b, x, y))};
                    case NORMALIZE -> scale(b, x, Common.inverseSqrt(b, Matrices.dot(b, x, x)));
                    case CROSS -> cross(b, l.components(instruction.argument(0), Kind.FLOAT, 3), y);
                    case FACE_FORWARD ->
                        faceForward(b, x, Matrices.dot(b, l.scalars(instruction.argument(2), type), y));
                    case REFLECT -> difference(b, x, scale(b, y, b.mul(Matrices.dot(b, y, x), 2)));
                    case REFRACT ->
                        refract(b, x, y, b.convert(type.scalar(), l.scalar(instruction.argument(2), Kind.FLOAT)));
                    case DETERMINANT -> new Value[] {Matrices.determinant(b, x, side(type))};
                    default -> Matrices.inverse(b, x, side(type));
                };
        b.setContracting(old);
        return Numbers.narrow(b, type, result);
    }

    private static int side(DataType matrix) {
        if (matrix.require(Kind.MATRIX).part(0).length != matrix.length) {
            throw SpirvException.malformed("matrix type %" + matrix.id() + " is not square");
        }
        return matrix.length;
    }

    private static Value length(Builder b, Value[] x) {
        return x.length == 1 ? b.abs(x[0]) : b.sqrt(Matrices.dot(b, x, x));
    }

    private static Value[] difference(Builder b, Value[] x, Value[] y) {
        Value[] result = new Value[x.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = b.sub(x[i], y[i]);
        }
        return result;
    }

    private static Value[] scale(Builder b, Value[] x, Value factor) {
        Value[] result = new Value[x.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = b.mul(x[i], factor);
        }
        return result;
    }

    private static Value[] cross(Builder b, Value[] x, Value[] y) {
        Value[] result = new Value[3];
        for (int i = 0; i < 3; i++) {
            result[i] = b.sub(b.mul(x[(i + 1) % 3], y[(i + 2) % 3]), b.mul(y[(i + 1) % 3], x[(i + 2) % 3]));
        }
        return result;
    }

    private static Value[] faceForward(Builder b, Value[] normal, Value facing) {
        Value[] result = new Value[normal.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = b.select(b.lt(facing, b.number(facing.type, 0)), normal[i], b.neg(normal[i]));
        }
        return result;
    }

    private static Value[] refract(Builder b, Value[] incident, Value[] normal, Value eta) {
        Value zero = b.number(eta.type, 0);
        Value one = b.number(eta.type, 1);
        Value cosine = Matrices.dot(b, normal, incident);
        Value k = b.sub(one, b.mul(b.mul(eta, eta), b.sub(one, b.mul(cosine, cosine))));
        Value[] result = difference(b, scale(b, incident, eta), scale(b, normal, b.add(b.mul(eta, cosine), b.sqrt(k))));
        for (int i = 0; i < result.length; i++) {
            result[i] = b.select(b.lt(k, zero), zero, result[i]);
        }
        return result;
    }
}
