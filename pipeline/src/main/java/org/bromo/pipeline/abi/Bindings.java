package org.bromo.pipeline.abi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline layout, as the compiler needs it. Equal layouts are {@code equals}, so that pipelines share shaders.
 *
 * @param manyDraws whether each lane has the push constants of its own {@link Ports#DRAW}
 */
public record Bindings(List<Binding> all, boolean manyDraws) {
    public Bindings(List<Binding> all) {
        this(all, false);
    }

    /**
     * One binding of one set.
     *
     * @param offset the offset of its first {@link DescriptorRecord}, in bytes from the set's start
     * @param count the number of its descriptors; an inline uniform block counts as one buffer
     * @param dynamicIndex its first entry in its set's {@link BindingBlock#dynamicOffsets}, or -1
     */
    public record Binding(int set, int binding, int offset, int count, int dynamicIndex) {}

    public @Nullable Binding find(int set, int binding) {
        for (Binding candidate : all) {
            if (candidate.set == set && candidate.binding == binding) {
                return candidate;
            }
        }
        return null;
    }
}
