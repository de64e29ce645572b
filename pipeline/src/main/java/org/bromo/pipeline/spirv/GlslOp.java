package org.bromo.pipeline.spirv;

/** The instructions of {@code GLSL.std.450}, in the order of their numbers. */
public enum GlslOp {
    BAD,
    ROUND,
    ROUND_EVEN,
    TRUNC,
    F_ABS,
    S_ABS,
    F_SIGN,
    S_SIGN,
    FLOOR,
    CEIL,
    FRACT,
    RADIANS,
    DEGREES,
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    SINH,
    COSH,
    TANH,
    ASINH,
    ACOSH,
    ATANH,
    ATAN2,
    POW,
    EXP,
    LOG,
    EXP2,
    LOG2,
    SQRT,
    INVERSE_SQRT,
    DETERMINANT,
    MATRIX_INVERSE,
    MODF,
    MODF_STRUCT,
    F_MIN,
    U_MIN,
    S_MIN,
    F_MAX,
    U_MAX,
    S_MAX,
    F_CLAMP,
    U_CLAMP,
    S_CLAMP,
    F_MIX,
    I_MIX,
    STEP,
    SMOOTH_STEP,
    FMA,
    FREXP,
    FREXP_STRUCT,
    LDEXP,
    PACK_SNORM_4X8,
    PACK_UNORM_4X8,
    PACK_SNORM_2X16,
    PACK_UNORM_2X16,
    PACK_HALF_2X16,
    PACK_DOUBLE_2X32,
    UNPACK_SNORM_2X16,
    UNPACK_UNORM_2X16,
    UNPACK_HALF_2X16,
    UNPACK_SNORM_4X8,
    UNPACK_UNORM_4X8,
    UNPACK_DOUBLE_2X32,
    LENGTH,
    DISTANCE,
    CROSS,
    NORMALIZE,
    FACE_FORWARD,
    REFLECT,
    REFRACT,
    FIND_I_LSB,
    FIND_S_MSB,
    FIND_U_MSB,
    INTERPOLATE_AT_CENTROID,
    INTERPOLATE_AT_SAMPLE,
    INTERPOLATE_AT_OFFSET,
    N_MIN,
    N_MAX,
    N_CLAMP;

    private static final GlslOp[] ALL = values();

    /** Returns what an {@code OpExtInst} does. The parser leaves instructions of no other set. */
    public static GlslOp of(Instruction instruction) {
        int number = instruction.extendedOpcode();
        if (number <= 0 || number >= ALL.length) {
            throw instruction.malformed("GLSL.std.450 has no instruction " + Integer.toUnsignedString(number));
        }
        return ALL[number];
    }

    /** Whether it writes through the pointer that is its second operand. */
    public boolean writes() {
        return this == MODF || this == FREXP;
    }
}
