package org.bromo.pipeline.jdk;

import jdk.internal.vm.vector.VectorSupport;

/**
 * The lanewise operations of vector loops, with the numbers by which C2 knows them. Each has the name of its IR
 * operation and of its {@link IntrinsicFallback}.
 */
public enum Intrinsic {
    ADD(VectorSupport.VECTOR_OP_ADD),
    SUB(VectorSupport.VECTOR_OP_SUB),
    MUL(VectorSupport.VECTOR_OP_MUL),
    DIV(VectorSupport.VECTOR_OP_DIV),
    NEG(VectorSupport.VECTOR_OP_NEG),
    ABS(VectorSupport.VECTOR_OP_ABS),
    FMA(VectorSupport.VECTOR_OP_FMA),
    SQRT(VectorSupport.VECTOR_OP_SQRT),
    MIN(VectorSupport.VECTOR_OP_MIN),
    MAX(VectorSupport.VECTOR_OP_MAX),
    UMIN(VectorSupport.VECTOR_OP_UMIN),
    UMAX(VectorSupport.VECTOR_OP_UMAX),
    AND(VectorSupport.VECTOR_OP_AND),
    OR(VectorSupport.VECTOR_OP_OR),
    XOR(VectorSupport.VECTOR_OP_XOR),
    SHL(VectorSupport.VECTOR_OP_LSHIFT),
    SHR(VectorSupport.VECTOR_OP_URSHIFT),
    SAR(VectorSupport.VECTOR_OP_RSHIFT),
    BIT_COUNT(VectorSupport.VECTOR_OP_BIT_COUNT),
    LEADING_ZEROS(VectorSupport.VECTOR_OP_LZ_COUNT),
    REVERSE_BITS(VectorSupport.VECTOR_OP_REVERSE),
    EQ(VectorSupport.BT_eq),
    NE(VectorSupport.BT_ne),
    LT(VectorSupport.BT_lt),
    LE(VectorSupport.BT_le),
    ULT(VectorSupport.BT_ult),
    ULE(VectorSupport.BT_ule),
    CONVERT(VectorSupport.VECTOR_OP_CAST),
    BITCAST(VectorSupport.VECTOR_OP_REINTERPRET);

    final int number;

    Intrinsic(int number) {
        this.number = number;
    }
}
