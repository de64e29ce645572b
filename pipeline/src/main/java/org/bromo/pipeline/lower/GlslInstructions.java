package org.bromo.pipeline.lower;

import java.util.Arrays;
import org.bromo.pipeline.abi.Interpolation;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.format.SmallFloats;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.maths.Common;
import org.bromo.pipeline.maths.Exponentials;
import org.bromo.pipeline.maths.Hyperbolics;
import org.bromo.pipeline.maths.Rounding;
import org.bromo.pipeline.maths.Trigonometry;
import org.bromo.pipeline.spirv.GlslOp;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * Lowers the extended instructions of {@code GLSL.std.450}. Half floats are computed as 32-bit floats, and rounded at
 * the end.
 */
public final class GlslInstructions {
    private GlslInstructions() {}

    static Value[] lower(Lowering l, Instruction instruction) {
        GlslOp function = GlslOp.of(instruction);
        return switch (function) {
            case LENGTH, DISTANCE, CROSS, NORMALIZE, FACE_FORWARD, REFLECT, REFRACT, DETERMINANT, MATRIX_INVERSE ->
                GlslVectorMaths.lower(l, instruction, function);
            case PACK_SNORM_4X8, PACK_UNORM_4X8, PACK_SNORM_2X16, PACK_UNORM_2X16, PACK_HALF_2X16 ->
                new Value[] {pack(l, function, instruction.argument(0))};
            case UNPACK_SNORM_4X8, UNPACK_UNORM_4X8, UNPACK_SNORM_2X16, UNPACK_UNORM_2X16, UNPACK_HALF_2X16 ->
                unpack(l.b, function, l.unsigned(instruction.argument(0)));
            case PACK_DOUBLE_2X32, UNPACK_DOUBLE_2X32 ->
                Conversions.bitcast(
                        l.b,
                        l.typeOf(instruction.argument(0)),
                        l.type(instruction.type),
                        l.scalars(instruction.argument(0)));
            case MODF, MODF_STRUCT, FREXP, FREXP_STRUCT -> split(l, instruction, function);
            case INTERPOLATE_AT_CENTROID, INTERPOLATE_AT_SAMPLE, INTERPOLATE_AT_OFFSET ->
                l.pointer(instruction.argument(0)).interpolate(position(l, instruction, function));
            case S_ABS, S_SIGN, S_MIN, S_MAX, S_CLAMP, U_MIN, U_MAX, U_CLAMP, FIND_I_LSB, FIND_S_MSB, FIND_U_MSB ->
                eachComponent(l, instruction, function, Kind.INTEGER);
            default -> eachComponent(l, instruction, function, Kind.FLOAT);
        };
    }

    public static int arity(GlslOp function) {
        return switch (function) {
            case F_CLAMP, N_CLAMP, S_CLAMP, U_CLAMP, F_MIX, SMOOTH_STEP, FMA -> 3;
            case F_MIN, N_MIN, S_MIN, U_MIN, F_MAX, N_MAX, S_MAX, U_MAX, ATAN2, POW, STEP -> 2;
            default -> 1;
        };
    }

    private static Value[] eachComponent(Lowering l, Instruction instruction, GlslOp function, Kind kind) {
        Builder b = l.b;
        DataType type = l.type(instruction.type).of(kind);
        Value[] x = l.scalars(instruction.argument(0), type);
        Value[] y = arity(function) > 1 ? l.scalars(instruction.argument(1), type) : x;
        Value[] z = arity(function) > 2 ? l.scalars(instruction.argument(2), type) : x;
        Value[] result = new Value[x.length];
        for (int i = 0; i < result.length; i++) {
            if (kind == Kind.INTEGER) {
                result[i] = integer(b, function, type.width(), x[i], y[i], z[i]);
            } else if (function == GlslOp.FMA) {
                result[i] = Conversions.fma(b, type, x[i], y[i], z[i]);
            } else if (function == GlslOp.RADIANS || function == GlslOp.DEGREES) {
                // Vulkan's "Precision of Individual Operations" defines these as products with a constant, which has
                // the operand's own precision.
                Value factor = b.number(x[i].type, function == GlslOp.RADIANS ? Math.PI / 180 : 180 / Math.PI);
                result[i] = b.mul(x[i], Numbers.narrow(b, type, factor));
            } else if (function == GlslOp.LDEXP) {
                result[i] = Common.ldexp(b, x[i], exponent(l, instruction.argument(1), x.length, i));
            } else {
                result[i] = floating(b, function, x[i], y[i], z[i], ScalarOperations.keepsSignedZeros(l, instruction));
            }
        }
        return Numbers.narrow(b, type, result);
    }

    private static Value exponent(Lowering l, int id, int count, int component) {
        Builder b = l.b;
        Value exponent = Numbers.signed(b, l.typeOf(id).width(), l.components(id, Kind.INTEGER, count)[component]);
        return exponent.type.isWide()
                ? b.convert(Type.I32, b.clamp(exponent, b.i64(Integer.MIN_VALUE), b.i64(Integer.MAX_VALUE)))
                : exponent;
    }

    private static Value floating(Builder b, GlslOp function, Value x, Value y, Value z, boolean signedZeros) {
        return switch (function) {
            case ROUND, ROUND_EVEN -> Rounding.roundEven(b, x);
            case TRUNC -> Rounding.trunc(b, x);
            case FLOOR -> Rounding.floor(b, x);
            case CEIL -> Rounding.ceil(b, x);
            case FRACT -> Rounding.fract(b, x);
            case F_ABS -> b.abs(x);
            case F_SIGN -> Common.sign(b, x);

            case SQRT -> b.sqrt(x);
            case INVERSE_SQRT -> Common.inverseSqrt(b, x);
            case F_MIN, N_MIN -> signedZeros ? Common.ordered(b, true, x, y) : Common.min(b, x, y);
            case F_MAX, N_MAX -> signedZeros ? Common.ordered(b, false, x, y) : Common.max(b, x, y);
            case F_CLAMP, N_CLAMP ->
                signedZeros ? Common.ordered(b, true, Common.ordered(b, false, x, y), z) : Common.clamp(b, x, y, z);
            case F_MIX -> Common.mix(b, x, y, z);
            case STEP -> Common.step(b, x, y);
            case SMOOTH_STEP -> Common.smoothStep(b, x, y, z);
            default -> transcendental(b, function, x, y);
        };
    }

    private static Value transcendental(Builder b, GlslOp function, Value x, Value y) {
        if (x.type != Type.F32) {
            throw SpirvException.malformed(function + " takes no 64-bit operand");
        }
        return switch (function) {
            case SIN -> Trigonometry.sin(b, x);
            case COS -> Trigonometry.cos(b, x);
            case TAN -> Trigonometry.tan(b, x);
            case ASIN -> Trigonometry.asin(b, x);
            case ACOS -> Trigonometry.acos(b, x);
            case ATAN -> Trigonometry.atan(b, x);
            case ATAN2 -> Trigonometry.atan2(b, x, y);
            case SINH -> Hyperbolics.sinh(b, x);
            case COSH -> Hyperbolics.cosh(b, x);
            case TANH -> Hyperbolics.tanh(b, x);
            case ASINH -> Hyperbolics.asinh(b, x);
            case ACOSH -> Hyperbolics.acosh(b, x);
            case ATANH -> Hyperbolics.atanh(b, x);
            case POW -> Exponentials.pow(b, x, y);
            case EXP -> Exponentials.exp(b, x);
            case LOG -> Exponentials.log(b, x);
            case EXP2 -> Exponentials.exp2(b, x);
            case LOG2 -> Exponentials.log2(b, x);
            default -> throw SpirvException.malformed(function + " is reserved in GLSL.std.450");
        };
    }

    private static Value integer(Builder b, GlslOp function, int width, Value x, Value y, Value z) {
        return switch (function) {
            case U_MIN -> b.umin(x, y);
            case U_MAX -> b.umax(x, y);
            case U_CLAMP -> b.umin(b.umax(x, y), z);
            case FIND_U_MSB -> highestBit(b, x);
            case FIND_I_LSB -> highestBit(b, b.and(x, b.neg(x)));
            default ->
                signed(
                        b,
                        function,
                        Numbers.signed(b, width, x),
                        Numbers.signed(b, width, y),
                        Numbers.signed(b, width, z));
        };
    }

    private static Value signed(Builder b, GlslOp function, Value x, Value y, Value z) {
        return switch (function) {
            case S_ABS -> b.abs(x);
            case S_SIGN -> b.clamp(x, b.constant(x.type, -1), b.constant(x.type, 1));
            case S_MIN -> b.min(x, y);
            case S_MAX -> b.max(x, y);
            case S_CLAMP -> b.clamp(x, y, z);
            default -> highestBit(b, b.xor(x, b.sar(x, x.type.bytes() * 8 - 1)));
        };
    }

    /** Returns the index of the highest bit that is set, or -1 for zero. */
    private static Value highestBit(Builder b, Value x) {
        return b.sub(b.constant(x.type, x.type.bytes() * 8L - 1), b.leadingZeros(x));
    }

    private static int fields(GlslOp function) {
        return switch (function) {
            case PACK_SNORM_4X8, PACK_UNORM_4X8, UNPACK_SNORM_4X8, UNPACK_UNORM_4X8 -> 4;
            default -> 2;
        };
    }

    private static Value pack(Lowering l, GlslOp function, int id) {
        Builder b = l.b;
        Value[] components = l.components(id, Kind.FLOAT, fields(function));
        int bits = 32 / components.length;
        Value packed = b.i32(0);
        for (int i = 0; i < components.length; i++) {
            Value component = b.convert(Type.F32, components[i]);
            Value field =
                    switch (function) {
                        case PACK_HALF_2X16 -> SmallFloats.toHalf(b, component);
                        case PACK_SNORM_4X8, PACK_SNORM_2X16 -> Texels.toSnorm(b, component, bits);
                        default -> Texels.toUnorm(b, component, bits);
                    };
            packed = b.or(packed, b.shl(field, i * bits));
        }
        return packed;
    }

    private static Value[] unpack(Builder b, GlslOp function, Value packed) {
        Value[] components = new Value[fields(function)];
        int bits = 32 / components.length;
        for (int i = 0; i < components.length; i++) {
            Value field = b.shr(packed, i * bits);
            components[i] = switch (function) {
                case UNPACK_HALF_2X16 -> SmallFloats.fromHalf(b, field);
                case UNPACK_SNORM_4X8, UNPACK_SNORM_2X16 -> Texels.fromSnorm(b, Numbers.signed(b, bits, field), bits);
                default -> Texels.fromUnorm(b, b.and(field, (1 << bits) - 1), bits);
            };
        }
        return components;
    }

    /**
     * Lowers {@code Modf} or {@code Frexp}. The second result is stored through a pointer, or follows the first in a
     * structure.
     */
    private static Value[] split(Lowering l, Instruction instruction, GlslOp function) {
        Builder b = l.b;
        Value[] x = l.components(instruction.argument(0), Kind.FLOAT);
        Pointer pointer = function.writes() ? l.pointer(instruction.argument(1)) : null;
        DataType second =
                pointer != null ? pointer.type : l.type(instruction.type).part(1);
        Value[] parts = new Value[2 * x.length];
        for (int i = 0; i < x.length; i++) {
            if (function == GlslOp.MODF || function == GlslOp.MODF_STRUCT) {
                parts[i] = Rounding.modfFraction(b, x[i]);
                parts[x.length + i] = Rounding.trunc(b, x[i]);
            } else {
                parts[i] = Common.frexpSignificand(b, x[i]);
                Value exponent = b.convert(second.of(Kind.INTEGER).scalar(), Common.frexpExponent(b, x[i]));
                parts[x.length + i] = Numbers.narrow(b, second, exponent);
            }
        }
        if (pointer == null) {
            return parts;
        }
        pointer.store(second.check(Arrays.copyOfRange(parts, x.length, parts.length)));
        return Arrays.copyOf(parts, x.length);
    }

    private static Interpolation position(Lowering l, Instruction instruction, GlslOp function) {
        Builder b = l.b;
        Value primitive = b.input(Ports.PRIMITIVE);
        if (function == GlslOp.INTERPOLATE_AT_CENTROID) {
            return Interpolation.atCentroid(b, primitive);
        }
        if (function == GlslOp.INTERPOLATE_AT_SAMPLE) {
            return Interpolation.atSample(b, primitive, l.unsigned(instruction.argument(1)));
        }
        Value[] offset = l.components(instruction.argument(1), Kind.FLOAT, 2);
        return new Interpolation(
                b, primitive, b.add(b.convert(Type.F32, offset[0]), 0.5), b.add(b.convert(Type.F32, offset[1]), 0.5));
    }
}
