package org.bromo.pipeline.rays;

import org.bromo.pipeline.ir.Type;

/** The scalars in which a shader holds a {@link Hit}. */
public enum HitWord {
    /** The hit's type, with the bits {@link #FRONT} and {@link #OPAQUE}. */
    STATE(Type.I32),
    T(Type.F32),
    U(Type.F32),
    V(Type.F32),
    PRIMITIVE_INDEX(Type.I32),
    GEOMETRY_INDEX(Type.I32),
    INSTANCE(Type.I32),
    PRIMITIVE(Type.I32);

    public static final int TYPE_BITS = 3;
    public static final int FRONT = 4;
    public static final int OPAQUE = 8;
    public static final int COUNT = 8;

    public final Type type;

    HitWord(Type type) {
        this.type = type;
    }
}
