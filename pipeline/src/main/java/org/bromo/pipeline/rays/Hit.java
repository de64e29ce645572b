package org.bromo.pipeline.rays;

/** A ray's candidate, or its closest hit so far. */
public final class Hit {
    /** The types are numbered as SPIR-V's "Ray Query Committed Type". */
    public static final int NONE = 0;

    public static final int TRIANGLE = 1;
    public static final int BOX = 2;

    public int type;
    public float t;

    /** The weights of a triangle's second and third vertex. */
    public float u;

    public float v;
    public boolean front;
    public boolean opaque;
    public int primitiveIndex;
    public int geometryIndex;

    /** The instance's offset into the table of hit groups. */
    public int bindingTableOffset;

    /** The offset of the instance's leaf in the top structure. {@link HitValues} reads the instance from there. */
    public int instance;

    /** The offset of the primitive's leaf in the bottom structure, plus its place in that leaf. */
    public int primitive;

    void clear() {
        type = NONE;
        instance = 0;
        primitive = 0;
    }

    void copy(Hit other) {
        type = other.type;
        t = other.t;
        u = other.u;
        v = other.v;
        front = other.front;
        opaque = other.opaque;
        primitiveIndex = other.primitiveIndex;
        geometryIndex = other.geometryIndex;
        bindingTableOffset = other.bindingTableOffset;
        instance = other.instance;
        primitive = other.primitive;
    }
}
