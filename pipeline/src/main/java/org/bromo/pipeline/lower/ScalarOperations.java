package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.maths.Common;
import org.bromo.pipeline.maths.Rounding;
import org.bromo.pipeline.spirv.Instruction;

/** Lowers the arithmetic, bit, relational and logical instructions that treat each component on its own. */
public final class ScalarOperations {
    private ScalarOperations() {}

    static Value[] lower(Lowering l, Instruction instruction) {
        Builder b = l.b;
        int opcode = instruction.opcode;
        Kind kind = operandKind(instruction);
        DataType type = l.typeOf(instruction.operand(0)).of(kind);
        Value[] x = l.scalars(instruction.operand(0));
        Value[] y = x;
        if (opcode >= SpvOpShiftRightLogical && opcode <= SpvOpShiftLeftLogical) {
            y = l.components(instruction.operand(1), Kind.INTEGER, x.length);
        } else if (!isUnary(opcode)) {
            y = l.scalars(instruction.operand(1), type);
        }
        Value[] result = new Value[x.length];
        boolean old = b.setContracting(kind == Kind.FLOAT && contracts(l, instruction));
        for (int i = 0; i < result.length; i++) {
            if (opcode == SpvOpFmaKHR) {
                result[i] = Conversions.fma(b, type, x[i], y[i], l.scalars(instruction.operand(2), type)[i]);
            } else if (opcode >= SpvOpBitFieldInsert && opcode <= SpvOpBitFieldUExtract) {
                result[i] = Numbers.narrow(b, type, bitField(l, instruction, x[i], y[i]));
            } else if (opcode == SpvOpBitCount) {
                result[i] = b.convert(l.type(instruction.type).of(Kind.INTEGER).scalar(), b.bitCount(x[i]));
            } else if (kind == Kind.FLOAT) {
                result[i] = floating(b, opcode, type, x[i], y[i]);
            } else {
                result[i] = kind == Kind.BOOL ? logical(b, opcode, x[i], y[i]) : integer(b, opcode, type, x[i], y[i]);
            }
        }
        b.setContracting(old);
        return result;
    }

    /**
     * Whether the module uses float controls here. Without them either zero may stand for the other (Vulkan, "Precision
     * and Operation of SPIR-V Instructions").
     */
    public static boolean keepsSignedZeros(Lowering l, Instruction instruction) {
        return l.decorations.has(instruction.result, SpvDecorationFPFastMathMode)
                || l.analysis.entry().mode(SpvExecutionModeFPFastMathDefault) != null
                || l.analysis.entry().mode(SpvExecutionModeSignedZeroInfNanPreserve) != null;
    }

    /** Whether this instruction's products and sums may contract with others into fused multiply-adds. */
    static boolean contracts(Lowering l, Instruction instruction) {
        int fastMath = l.decorations.get(instruction.result, SpvDecorationFPFastMathMode);
        boolean allowed = fastMath == -1
                ? l.analysis.entry().mode(SpvExecutionModeFPFastMathDefault) == null
                : (fastMath & SpvFPFastMathModeAllowContractMask) != 0;
        return allowed && !l.decorations.has(instruction.result, SpvDecorationNoContraction);
    }

    private static Kind operandKind(Instruction instruction) {
        int opcode = instruction.opcode;
        if (opcode >= SpvOpLogicalEqual && opcode <= SpvOpLogicalNot) {
            return Kind.BOOL;
        }
        if (opcode >= SpvOpFOrdEqual && opcode <= SpvOpFUnordGreaterThanEqual) {
            return Kind.FLOAT;
        }
        if ((opcode >= SpvOpIEqual && opcode <= SpvOpSLessThanEqual)
                || (opcode >= SpvOpShiftRightLogical && opcode <= SpvOpBitCount)) {
            return Kind.INTEGER;
        }
        return switch (opcode) {
            case SpvOpFNegate, SpvOpFAdd, SpvOpFSub, SpvOpFMul, SpvOpFDiv, SpvOpFRem, SpvOpFMod -> Kind.FLOAT;
            case SpvOpIsNan, SpvOpIsInf, SpvOpFmaKHR -> Kind.FLOAT;
            case SpvOpSNegate, SpvOpIAdd, SpvOpISub, SpvOpIMul -> Kind.INTEGER;
            case SpvOpUDiv, SpvOpSDiv, SpvOpUMod, SpvOpSRem, SpvOpSMod -> Kind.INTEGER;
            default -> throw Operations.unknown(instruction);
        };
    }

    private static boolean isUnary(int opcode) {
        return switch (opcode) {
            case SpvOpSNegate, SpvOpFNegate, SpvOpNot, SpvOpLogicalNot, SpvOpIsNan, SpvOpIsInf -> true;
            case SpvOpBitFieldSExtract, SpvOpBitFieldUExtract, SpvOpBitReverse, SpvOpBitCount -> true;
            default -> false;
        };
    }

    private static Value logical(Builder b, int opcode, Value x, Value y) {
        return switch (opcode) {
            case SpvOpLogicalEqual -> b.eq(x, y);
            case SpvOpLogicalNotEqual -> b.ne(x, y);
            case SpvOpLogicalOr -> b.or(x, y);
            case SpvOpLogicalAnd -> b.and(x, y);
            default -> b.not(x);
        };
    }

    private static Value floating(Builder b, int opcode, DataType type, Value x, Value y) {
        return switch (opcode) {
            case SpvOpFNegate -> b.neg(x);
            case SpvOpFAdd -> Numbers.narrow(b, type, b.add(x, y));
            case SpvOpFSub -> Numbers.narrow(b, type, b.sub(x, y));
            case SpvOpFMul -> Numbers.narrow(b, type, b.mul(x, y));
            case SpvOpFDiv -> Numbers.narrow(b, type, b.div(x, y));
            case SpvOpFRem -> b.rem(x, y);
            case SpvOpFMod -> Numbers.narrow(b, type, Rounding.mod(b, x, y));
            case SpvOpIsNan -> Common.isNan(b, x);
            case SpvOpIsInf -> Common.isInf(b, x);
            case SpvOpFOrdEqual -> b.eq(x, y);
            case SpvOpFUnordNotEqual -> b.ne(x, y);
            case SpvOpFOrdNotEqual -> b.or(b.lt(x, y), b.gt(x, y));
            case SpvOpFUnordEqual -> b.not(b.or(b.lt(x, y), b.gt(x, y)));
            case SpvOpFOrdLessThan -> b.lt(x, y);
            case SpvOpFOrdGreaterThan -> b.gt(x, y);
            case SpvOpFOrdLessThanEqual -> b.le(x, y);
            case SpvOpFOrdGreaterThanEqual -> b.ge(x, y);
            case SpvOpFUnordLessThan -> b.not(b.ge(x, y));
            case SpvOpFUnordGreaterThan -> b.not(b.le(x, y));
            case SpvOpFUnordLessThanEqual -> b.not(b.gt(x, y));
            default -> b.not(b.lt(x, y));
        };
    }

    private static Value integer(Builder b, int opcode, DataType type, Value x, Value y) {
        int width = type.width();
        return switch (opcode) {
            case SpvOpIEqual -> b.eq(x, y);
            case SpvOpINotEqual -> b.ne(x, y);
            case SpvOpULessThan -> b.ult(x, y);
            case SpvOpUGreaterThan -> b.ult(y, x);
            case SpvOpULessThanEqual -> b.ule(x, y);
            case SpvOpUGreaterThanEqual -> b.ule(y, x);
            case SpvOpSLessThan -> b.lt(Numbers.signed(b, width, x), Numbers.signed(b, width, y));
            case SpvOpSGreaterThan -> b.gt(Numbers.signed(b, width, x), Numbers.signed(b, width, y));
            case SpvOpSLessThanEqual -> b.le(Numbers.signed(b, width, x), Numbers.signed(b, width, y));
            case SpvOpSGreaterThanEqual -> b.ge(Numbers.signed(b, width, x), Numbers.signed(b, width, y));
            case SpvOpBitwiseOr -> b.or(x, y);
            case SpvOpBitwiseXor -> b.xor(x, y);
            case SpvOpBitwiseAnd -> b.and(x, y);
            case SpvOpShiftRightLogical -> b.shr(x, b.convert(Type.I32, y));
            case SpvOpBitReverse -> b.shr(b.reverseBits(x), x.type.bytes() * 8 - width);
            default -> Numbers.narrow(b, type, wrapping(b, opcode, width, x, y));
        };
    }

    private static Value wrapping(Builder b, int opcode, int width, Value x, Value y) {
        return switch (opcode) {
            case SpvOpSNegate -> b.neg(x);
            case SpvOpNot -> b.not(x);
            case SpvOpIAdd -> b.add(x, y);
            case SpvOpISub -> b.sub(x, y);
            case SpvOpIMul -> b.mul(x, y);
            case SpvOpUDiv -> b.udiv(x, y);
            case SpvOpUMod -> b.urem(x, y);
            case SpvOpSDiv -> b.div(Numbers.signed(b, width, x), Numbers.signed(b, width, y));
            case SpvOpSRem -> b.rem(Numbers.signed(b, width, x), Numbers.signed(b, width, y));
            case SpvOpSMod -> modulo(b, Numbers.signed(b, width, x), Numbers.signed(b, width, y));
            case SpvOpShiftLeftLogical -> b.shl(x, b.convert(Type.I32, y));
            default -> b.sar(Numbers.signed(b, width, x), b.convert(Type.I32, y));
        };
    }

    /** Returns the remainder with the divisor's sign, as {@code OpSMod} defines it. */
    private static Value modulo(Builder b, Value x, Value y) {
        if (y.isConstant() && y.immediate > 0 && Long.bitCount(y.immediate) == 1) {
            return b.and(x, b.add(y, -1));
        }
        Value zero = b.constant(x.type, 0);
        Value remainder = b.rem(x, y);
        Value differs = b.and(b.ne(remainder, zero), b.lt(b.xor(remainder, y), zero));
        return b.select(differs, b.add(remainder, y), remainder);
    }

    private static Value bitField(Lowering l, Instruction instruction, Value base, Value inserted) {
        Builder b = l.b;
        int offsetAt = instruction.opcode == SpvOpBitFieldInsert ? 2 : 1;
        Value offset = l.unsigned(instruction.operand(offsetAt));
        Value count = l.unsigned(instruction.operand(offsetAt + 1));
        Value spare = b.sub(b.i32(base.type.bytes() * 8), count);
        Value zero = b.constant(base.type, 0);
        // A shift takes its count modulo the width, so an empty field is a case of its own.
        Value empty = b.eq(count, b.i32(0));
        if (instruction.opcode == SpvOpBitFieldSExtract) {
            return b.select(empty, zero, b.sar(b.shl(base, b.sub(spare, offset)), spare));
        }
        Value ones = b.select(empty, zero, b.shr(b.not(zero), spare));
        if (instruction.opcode == SpvOpBitFieldUExtract) {
            return b.and(b.shr(base, offset), ones);
        }
        return b.xor(base, b.and(b.xor(base, b.shl(inserted, offset)), b.shl(ones, offset)));
    }
}
