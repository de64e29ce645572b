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

    /** Where a binding lies, and in what form. */
    public enum Storage {
        /** It is an array of {@link DescriptorRecord}s in the device's own memory. */
        SET,
        /** It is an array of {@link BufferedDescriptor}s in a descriptor buffer. */
        BUFFER,
        /** It is the bytes of an inline uniform block, in a descriptor buffer. */
        INLINE_IN_BUFFER
    }

    /**
     * One binding of one set.
     *
     * @param offset the offset of its first descriptor, in bytes from the set's start
     * @param count the number of its descriptors; an inline uniform block counts as one buffer in a set, and by its
     *     bytes in a descriptor buffer
     * @param dynamicIndex its first entry in its set's {@link BindingBlock#dynamicOffsets}, or -1
     */
    public record Binding(int set, int binding, int offset, int count, int dynamicIndex, Storage storage) {
        public Binding(int set, int binding, int offset, int count, int dynamicIndex) {
            this(set, binding, offset, count, dynamicIndex, Storage.SET);
        }
    }

    public boolean usesDescriptorBuffers() {
        for (Binding binding : all) {
            if (binding.storage != Storage.SET) {
                return true;
            }
        }
        return false;
    }

    public @Nullable Binding find(int set, int binding) {
        for (Binding candidate : all) {
            if (candidate.set == set && candidate.binding == binding) {
                return candidate;
            }
        }
        return null;
    }
}
