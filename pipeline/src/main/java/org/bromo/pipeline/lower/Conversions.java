package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * Lowers conversions between number types, and bit casts (SPIR-V, "Conversion Instructions"). Each conversion rounds
 * once.
 */
final class Conversions {
    private static final float SMALLEST_NORMAL_HALF = 0x1p-14f;

    private Conversions() {}

    static Value[] lower(Lowering l, Instruction instruction) {
        Builder b = l.b;
        int opcode = instruction.opcode;
        DataType to = l.type(instruction.type);
        DataType from = l.typeOf(instruction.operand(0));
        Value[] source = l.scalars(instruction.operand(0));
        if (opcode == SpvOpBitcast) {
            return bitcast(b, from, to, source);
        }
        checkKinds(instruction, from, to);
        Type scalar = to.scalar();
        Value[] result = new Value[source.length];
        for (int i = 0; i < result.length; i++) {
            Value x = source[i];
            result[i] = switch (opcode) {
                case SpvOpConvertFToS -> Numbers.narrow(b, to, b.convert(scalar, x));
                case SpvOpConvertSToF, SpvOpSConvert ->
                    Numbers.narrow(b, to, b.convert(scalar, Numbers.signed(b, from.width(), x)));
                case SpvOpFConvert ->
                    round(b, to, x, l.decorations.get(instruction.result, SpvDecorationFPRoundingMode));
                case SpvOpQuantizeToF16 -> quantize(b, b.convert(Type.F32, x));
                default -> Numbers.narrow(b, to, b.convertUnsigned(scalar, x));
            };
        }
        return result;
    }

    private static void checkKinds(Instruction instruction, DataType from, DataType to) {
        int opcode = instruction.opcode;
        from.of(
                switch (opcode) {
                    case SpvOpConvertFToU, SpvOpConvertFToS, SpvOpFConvert, SpvOpQuantizeToF16 -> Kind.FLOAT;
                    case SpvOpConvertSToF, SpvOpConvertUToF, SpvOpUConvert, SpvOpSConvert, SpvOpConvertUToPtr ->
                        Kind.INTEGER;
                    case SpvOpConvertPtrToU -> Kind.POINTER;
                    default -> throw Operations.unknown(instruction);
                });
        to.of(
                switch (opcode) {
                    case SpvOpConvertSToF, SpvOpConvertUToF, SpvOpFConvert, SpvOpQuantizeToF16 -> Kind.FLOAT;
                    case SpvOpConvertUToPtr -> Kind.POINTER;
                    default -> Kind.INTEGER;
                });
    }

    /** Lowers {@code OpQuantizeToF16}. A result that is too small for a normal half float becomes a zero. */
    private static Value quantize(Builder b, Value x) {
        Value rounded = b.fromHalf(b.toHalf(x));
        Value zero = b.fromBits(b.and(b.rawBits(x), Integer.MIN_VALUE));
        return b.select(b.lt(b.abs(rounded), b.f32(SMALLEST_NORMAL_HALF)), zero, rounded);
    }

    /**
     * Converts a float to another width. It rounds as an {@code FPRoundingMode} says, or to nearest if the mode is -1.
     */
    private static Value round(Builder b, DataType to, Value x, int mode) {
        boolean half = to.width() == 16;
        if (mode <= SpvFPRoundingModeRTE || to.width() == 64) {
            return half ? b.fromHalf(b.toHalf(toOdd(b, x))) : b.convert(to.scalar(), x);
        }
        Value bits = half ? b.toHalf(toOdd(b, x)) : b.bits(b.convert(Type.F32, x));
        Value nearest = b.abs(b.convert(x.type, Numbers.fromBits(b, to, bits)));
        Value negative = b.lt(x, b.number(x.type, 0));
        Value away =
                mode == SpvFPRoundingModeRTZ ? b.bool(false) : b.xor(negative, b.bool(mode == SpvFPRoundingModeRTP));
        Value up = b.select(b.lt(nearest, b.abs(x)), b.i32(1), b.i32(0));
        Value down = b.select(b.gt(nearest, b.abs(x)), b.i32(-1), b.i32(0));
        return Numbers.fromBits(b, to, b.add(bits, b.select(away, up, down)));
    }

    /**
     * Rounds to odd: the {@code F32} has its last bit set if it is inexact, so rounding it again gives the right
     * result.
     */
    private static Value toOdd(Builder b, Value x) {
        if (x.type == Type.F32) {
            return x;
        }
        Value nearest = b.convert(Type.F32, x);
        Value magnitude = b.abs(b.convert(Type.F64, nearest));
        Value above = b.gt(magnitude, b.abs(x));
        Value truncated = b.add(b.rawBits(nearest), b.select(above, b.i32(-1), b.i32(0)));
        return b.select(b.or(above, b.lt(magnitude, b.abs(x))), b.fromBits(b.or(truncated, b.i32(1))), nearest);
    }

    /**
     * Builds a fused multiply-add that rounds once, for half floats too: a double holds every such sum that lies near a
     * tie.
     */
    static Value fma(Builder b, DataType type, Value x, Value y, Value z) {
        if (type.width() != 16) {
            return b.fma(x, y, z);
        }
        Value sum = b.fma(b.convert(Type.F64, x), b.convert(Type.F64, y), b.convert(Type.F64, z));
        return round(b, type, sum, SpvFPRoundingModeRTE);
    }

    /** Regroups the bits of a value into another type's components. The first component holds the lowest bits. */
    static Value[] bitcast(Builder b, DataType from, DataType to, Value[] source) {
        int fromWidth = from.width();
        int toWidth = to.width();
        Type integer = to.scalar().integer();
        if (from.scalar() == Type.BOOL
                || to.scalar() == Type.BOOL
                || source.length * fromWidth != to.size() * toWidth) {
            throw SpirvException.malformed("types %" + from.id() + " and %" + to.id() + " do not have the same bits");
        }
        requirePlain(from);
        requirePlain(to);
        Value[] result = new Value[to.size()];
        for (int i = 0; i < result.length; i++) {
            int first = i * toWidth / fromWidth;
            Value lowest = b.shr(Numbers.bits(b, from, source[first]), i * toWidth % fromWidth);
            Value bits = b.convertUnsigned(integer, lowest);
            for (int j = 1; j < toWidth / fromWidth; j++) {
                Value part = b.convertUnsigned(integer, Numbers.bits(b, from, source[first + j]));
                bits = b.or(bits, b.shl(part, j * fromWidth));
            }
            result[i] = Numbers.fromBits(b, to, bits);
        }
        return result;
    }

    /** An image or a sampler is a host address, which no shader may see or make up. */
    private static void requirePlain(DataType type) {
        if (type.kind != Kind.POINTER && type.component().kind != Kind.FLOAT) {
            type.of(Kind.INTEGER);
        }
    }
}
