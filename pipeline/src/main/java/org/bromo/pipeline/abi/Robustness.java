package org.bromo.pipeline.abi;

/** The kinds of out-of-bounds access that a program has asked Vulkan to define, and that are therefore no findings. */
public record Robustness(
        boolean storageBuffers, boolean uniformBuffers, boolean vertexInputs, boolean images, boolean nullDescriptors) {
    public static final Robustness NONE = new Robustness(false, false, false, false, false);
}
