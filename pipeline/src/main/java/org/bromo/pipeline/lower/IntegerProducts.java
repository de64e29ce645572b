package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * Lowers integer arithmetic whose exact result is wider than its operands: carries, extended products and dot products.
 */
final class IntegerProducts {
    private IntegerProducts() {}

    /** Returns the low parts of all components, followed by their high parts. */
    static Value[] extended(Lowering l, Instruction instruction) {
        Builder b = l.b;
        DataType type = l.typeOf(instruction.operand(0)).of(Kind.INTEGER);
        Value[] xs = l.scalars(instruction.operand(0));
        Value[] ys = l.scalars(instruction.operand(1), type);
        Value one = b.constant(type.scalar(), 1);
        Value zero = b.constant(type.scalar(), 0);
        Value[] result = new Value[2 * xs.length];
        for (int i = 0; i < xs.length; i++) {
            Value x = xs[i];
            Value y = ys[i];
            if (instruction.opcode == SpvOpIAddCarry) {
                result[i] = Numbers.narrow(b, type, b.add(x, y));
                result[xs.length + i] = b.select(b.ult(result[i], x), one, zero);
            } else if (instruction.opcode == SpvOpISubBorrow) {
                result[i] = Numbers.narrow(b, type, b.sub(x, y));
                result[xs.length + i] = b.select(b.ult(x, y), one, zero);
            } else {
                boolean signed = instruction.opcode == SpvOpSMulExtended;
                result[i] = Numbers.narrow(b, type, b.mul(x, y));
                result[xs.length + i] = Numbers.narrow(b, type, high(b, type.width(), signed, x, y));
            }
        }
        return result;
    }

    private static Value high(Builder b, int width, boolean signed, Value x, Value y) {
        if (width < 64) {
            Value product = b.mul(extend(b, Type.I64, width, signed, x), extend(b, Type.I64, width, signed, y));
            return b.convert(Type.I32, b.shr(product, width));
        }
        Value half = b.i64(0xffffffffL);
        Value lowest = b.mul(b.and(x, half), b.and(y, half));
        Value middle = b.add(b.mul(b.shr(x, 32), b.and(y, half)), b.shr(lowest, 32));
        Value other = b.add(b.mul(b.and(x, half), b.shr(y, 32)), b.and(middle, half));
        Value high = b.add(b.mul(b.shr(x, 32), b.shr(y, 32)), b.add(b.shr(middle, 32), b.shr(other, 32)));
        return signed ? b.sub(high, b.add(b.and(b.sar(x, 63), y), b.and(b.sar(y, 63), x))) : high;
    }

    private static Value extend(Builder b, Type to, int width, boolean signed, Value x) {
        return signed ? b.convert(to, Numbers.signed(b, width, x)) : b.convertUnsigned(to, x);
    }

    static Value dot(Lowering l, Instruction instruction) {
        Builder b = l.b;
        int opcode = instruction.opcode;
        boolean accumulates = opcode >= SpvOpSDotAccSat;
        int plain = accumulates ? opcode - (SpvOpSDotAccSat - SpvOpSDot) : opcode;
        DataType type = l.type(instruction.type).require(Kind.INTEGER);
        Value[] x = factors(l, instruction.operand(0), type.scalar(), plain != SpvOpUDot);
        Value[] y = factors(l, instruction.operand(1), type.scalar(), plain == SpvOpSDot);
        if (x.length != y.length) {
            throw SpirvException.malformed("the vectors differ in length");
        }
        Value sum = b.constant(type.scalar(), 0);
        for (int i = 0; i < x.length; i++) {
            sum = b.add(sum, b.mul(x[i], y[i]));
        }
        sum = Numbers.narrow(b, type, sum);
        return accumulates
                ? saturatingAdd(b, type, plain != SpvOpUDot, sum, l.scalars(instruction.operand(2), type)[0])
                : sum;
    }

    /** Returns the extended components of a dot product's operand. A scalar operand holds four packed bytes. */
    private static Value[] factors(Lowering l, int id, Type to, boolean signed) {
        Builder b = l.b;
        Value[] given = l.components(id, Kind.INTEGER);
        boolean packed = given.length == 1;
        Value[] factors = new Value[packed ? 4 : given.length];
        for (int i = 0; i < factors.length; i++) {
            factors[i] = packed
                    ? extend(b, to, 8, signed, b.and(b.shr(b.convert(Type.I32, given[0]), 8 * i), 0xff))
                    : extend(b, to, l.typeOf(id).width(), signed, given[i]);
        }
        return factors;
    }

    private static Value saturatingAdd(Builder b, DataType type, boolean signed, Value x, Value y) {
        long ones = -1L >>> (64 - type.width());
        Value sum = Numbers.narrow(b, type, b.add(x, y));
        if (!signed) {
            return b.select(b.ult(sum, x), b.constant(x.type, ones), sum);
        }
        int sign = type.width() - 1;
        Value overflowed = b.shr(b.and(b.xor(sum, x), b.xor(sum, y)), sign);
        Value extreme = b.add(b.shr(x, sign), b.constant(x.type, ones >>> 1));
        return b.select(b.eq(overflowed, b.constant(x.type, 0)), sum, extreme);
    }
}
