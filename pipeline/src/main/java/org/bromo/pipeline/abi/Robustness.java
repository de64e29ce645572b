package org.bromo.pipeline.abi;

/** The kinds of out-of-bounds access that a program has asked Vulkan to define, and that are therefore no findings. */
public record Robustness(
        boolean storageBuffers, boolean uniformBuffers, boolean vertexInputs, boolean images, boolean nullDescriptors) {
    public static final Robustness NONE = new Robustness(false, false, false, false, false);

    /** Sets the robustness of storage buffers, uniform buffers and vertex inputs together. */
    public Robustness withBuffers(boolean robust) {
        return new Robustness(robust, robust, robust, images, nullDescriptors);
    }

    public Robustness withImages(boolean robust) {
        return new Robustness(storageBuffers, uniformBuffers, vertexInputs, robust, nullDescriptors);
    }

    public Robustness withNullDescriptors(boolean allowed) {
        return new Robustness(storageBuffers, uniformBuffers, vertexInputs, images, allowed);
    }
}
