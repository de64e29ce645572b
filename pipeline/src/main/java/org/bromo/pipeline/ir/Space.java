package org.bromo.pipeline.ir;

/** The address spaces of memory. Accesses in different spaces never alias. */
public enum Space {
    /** Memory that nothing writes while a routine runs, such as records, uniform buffers and sampled images. */
    CONSTANT,
    /** The arrays of invocations. A word that one lane accesses in a row of words is no other lane's. */
    PRIVATE,
    SHARED,
    /** The vertices that a geometry shader emits. */
    EMITTED,
    /** Storage buffers, storage images and attachments. */
    GLOBAL;

    public int bit() {
        return 1 << ordinal();
    }
}
