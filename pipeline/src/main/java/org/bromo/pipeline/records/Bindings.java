package org.bromo.pipeline.records;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pipeline layout, as the compiler needs it. Equal layouts are {@code equals}, so that pipelines share shaders. */
public record Bindings(List<Binding> all) {
    /**
     * One binding of one set.
     *
     * @param offset of its first {@link Descriptor}, or of an inline block's data, in bytes from the set's start
     * @param count of its descriptors, or of an inline block's bytes
     * @param dynamicIndex its first entry in {@link Resources#DYNAMIC_OFFSETS}, or -1
     */
    public record Binding(int set, int binding, int offset, int count, int dynamicIndex, boolean inline) {}

    public @Nullable Binding find(int set, int binding) {
        for (Binding candidate : all) {
            if (candidate.set == set && candidate.binding == binding) {
                return candidate;
            }
        }
        return null;
    }
}
