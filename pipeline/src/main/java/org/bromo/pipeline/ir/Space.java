package org.bromo.pipeline.ir;

/** Accesses in different spaces never alias. */
public enum Space {
    /** Nothing writes it while a routine runs: records, uniform buffers, sampled images. */
    CONSTANT,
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
