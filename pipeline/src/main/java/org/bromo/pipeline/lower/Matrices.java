package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * Lowers the products and other operations of vectors and matrices. A matrix is its columns, one after another. Half
 * floats are rounded only at the end.
 */
public final class Matrices {
    private Matrices() {}

    static Value[] lower(Lowering l, Instruction instruction) {
        Builder b = l.b;
        if (instruction.opcode == SpvOpMatrixTimesScalar
                && l.typeOf(instruction.operand(0)).component().kind == Kind.INTEGER) {
            return CooperativeMatrices.scaleIntegers(l, instruction);
        }
        DataType left = l.typeOf(instruction.operand(0)).of(Kind.FLOAT);
        Value[] x = l.scalars(instruction.operand(0));
        int rows = left.kind == Kind.MATRIX ? left.part(0).length : x.length;
        if (instruction.opcode == SpvOpTranspose) {
            return transpose(x, rows);
        }
        Value[] y = l.components(instruction.operand(1), Kind.FLOAT);
        if (y[0].type != x[0].type) {
            throw SpirvException.malformed("the operands differ in width");
        }
        boolean old = b.setContracting(ScalarOperations.contracts(l, instruction));
        Value[] result =
                switch (instruction.opcode) {
                    case SpvOpVectorTimesScalar, SpvOpMatrixTimesScalar, SpvOpOuterProduct ->
                        multiply(b, x, y, x.length);
                    case SpvOpVectorTimesMatrix, SpvOpDot -> multiply(b, x, y, 1);
                    default -> multiply(b, x, y, rows);
                };
        b.setContracting(old);
        return Numbers.narrow(b, left, result);
    }

    public static Value[] transpose(Value[] matrix, int rows) {
        int columns = matrix.length / rows;
        Value[] result = new Value[matrix.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = matrix[i % columns * rows + i / columns];
        }
        return result;
    }

    /** Multiplies a matrix with this many rows by another. A vector counts as one row or one column, whichever fits. */
    private static Value[] multiply(Builder b, Value[] x, Value[] y, int rows) {
        int inner = x.length / rows;
        if (y.length % inner != 0) {
            throw SpirvException.malformed("the operands' sizes do not match");
        }
        Value[] result = new Value[rows * (y.length / inner)];
        for (int i = 0; i < result.length; i++) {
            int column = i / rows * inner;
            Value sum = b.mul(x[i % rows], y[column]);
            for (int k = 1; k < inner; k++) {
                sum = b.add(sum, b.mul(x[k * rows + i % rows], y[column + k]));
            }
            result[i] = sum;
        }
        return result;
    }

    static Value dot(Builder b, Value[] x, Value[] y) {
        return multiply(b, x, y, 1)[0];
    }

    static Value determinant(Builder b, Value[] matrix, int size) {
        return minor(b, matrix, size, (1 << size) - 1, (1 << size) - 1);
    }

    static Value[] inverse(Builder b, Value[] matrix, int size) {
        int all = (1 << size) - 1;
        Value scale = b.div(b.number(matrix[0].type, 1), determinant(b, matrix, size));
        Value[] result = new Value[matrix.length];
        for (int i = 0; i < result.length; i++) {
            int column = i / size;
            int row = i % size;
            Value minor = minor(b, matrix, size, all & ~(1 << row), all & ~(1 << column));
            result[i] = b.mul(minor, (row + column) % 2 == 0 ? scale : b.neg(scale));
        }
        return result;
    }

    /**
     * Returns the determinant of the columns and rows whose bits are set. The builder shares the minors that repeat.
     */
    private static Value minor(Builder b, Value[] matrix, int size, int columns, int rows) {
        int column = Integer.numberOfTrailingZeros(columns);
        Value sum = matrix[column * size + Integer.numberOfTrailingZeros(rows)];
        if (Integer.bitCount(columns) == 1) {
            return sum;
        }
        for (int rest = rows, term = 0; rest != 0; rest &= rest - 1, term++) {
            int row = Integer.numberOfTrailingZeros(rest);
            Value minor = minor(b, matrix, size, columns & ~(1 << column), rows & ~(1 << row));
            Value product = b.mul(matrix[column * size + row], minor);
            sum = term == 0 ? product : term % 2 == 0 ? b.add(sum, product) : b.sub(sum, product);
        }
        return sum;
    }
}
