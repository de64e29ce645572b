package org.bromo.pipeline.spirv;

/** A parsed module. Modules of equal words are equal. */
public final class SpirvModule {
    private SpirvModule() {}

    /** Takes ownership of the words; throws {@link SpirvException}. */
    public static SpirvModule parse(int[] words) {
        throw SpirvException.unsupported("modules of " + words.length + " words");
    }
}
