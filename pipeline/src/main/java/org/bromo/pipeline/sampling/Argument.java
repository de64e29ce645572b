package org.bromo.pipeline.sampling;

import org.bromo.pipeline.ir.Type;

/** What a shader may pass to an image routine. The components of a vector are neighbours. */
enum Argument {
    VIEW(Type.I64),
    SAMPLER(Type.I64),
    S(Type.F32),
    T(Type.F32),
    R(Type.F32),
    ELEMENT(Type.F32),
    REFERENCE(Type.F32),
    X(Type.I32),
    Y(Type.I32),
    LAYER(Type.I32),
    RED(Type.I32),
    GREEN(Type.I32),
    BLUE(Type.I32),
    ALPHA(Type.I32),
    DS_DX(Type.F32),
    DT_DX(Type.F32),
    DR_DX(Type.F32),
    DS_DY(Type.F32),
    DT_DY(Type.F32),
    DR_DY(Type.F32),
    LOD(Type.F32),
    BIAS(Type.F32),
    MIN_LOD(Type.F32),
    OFFSET_X(Type.I32),
    OFFSET_Y(Type.I32),
    OFFSET_Z(Type.I32),
    LEVEL(Type.I32),
    SAMPLE(Type.I32),
    /** The coverage of the traced invocation, or zero in lanes that are not traced. See {@link TapTrace}. */
    TRACED(Type.I32),
    /** The residency code so far, to which the routine adds that of its own texels. */
    RESIDENCY(Type.I32),
    /** The address and the size of a {@link TexelRange}. */
    TEXELS(Type.I64),
    TEXEL_BYTES(Type.I32),

    /** In a checked shader, the lane's index in its batch, or -1 in a helper. See {@link TexelWatch}. */
    WATCHED(Type.I32);

    private static final Argument[] ALL = values();

    final Type type;

    Argument(Type type) {
        this.type = type;
    }

    Argument plus(int component) {
        return ALL[ordinal() + component];
    }

    /** Whether a uniform value saves enough work to deserve a routine of its own. */
    boolean mayBeUniform() {
        return this == SAMPLER || (ordinal() >= LOD.ordinal() && this != WATCHED);
    }

    long bit() {
        return 1L << ordinal();
    }
}
