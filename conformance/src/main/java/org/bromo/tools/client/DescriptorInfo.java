package org.bromo.tools.client;

import static org.bromo.tools.client.StateField.*;
import static org.lwjgl.system.MemoryStack.stackPush;

import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkSamplerCreateInfo;

/** What one element of a binding refers to. */
public sealed interface DescriptorInfo {
    record Range(long buffer, long offset, long size, int dynamicOffset) implements DescriptorInfo {}

    record Texels(long bufferView) implements DescriptorInfo {}

    record Structure(long handle) implements DescriptorInfo {}

    /** An image view, a sampler, or both. The handle of an absent one is zero. */
    record Texture(long imageView, long sampler) implements DescriptorInfo {}

    static long sampler(LogicalDevice device, StateValues settings) {
        try (MemoryStack stack = stackPush()) {
            var info = VkSamplerCreateInfo.calloc(stack)
                    .sType$Default()
                    .magFilter(settings.integer(MAG_FILTER))
                    .minFilter(settings.integer(MIN_FILTER))
                    .mipmapMode(settings.integer(MIPMAP_MODE))
                    .addressModeU(settings.integer(ADDRESS_MODE_U))
                    .addressModeV(settings.integer(ADDRESS_MODE_V))
                    .addressModeW(settings.integer(ADDRESS_MODE_W))
                    .borderColor(settings.integer(BORDER_COLOR))
                    .minLod(settings.real(MIN_LOD))
                    .maxLod(settings.real(MAX_LOD))
                    .unnormalizedCoordinates(settings.on(UNNORMALIZED_COORDS))
                    .compareEnable(settings.on(COMPARE))
                    .compareOp(settings.integer(COMPARE_OP));
            return device.create(VK10::vkCreateSampler, info, VK10::vkDestroySampler);
        }
    }
}
