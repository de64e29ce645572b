package org.bromo.tools.replay;

import static org.lwjgl.vulkan.VK10.*;

/**
 * One element of a descriptor set. Its members are the program's handles, and zero where its type has none.
 *
 * @param object a buffer, a buffer view or an image view
 */
public record Descriptor(int type, long object, long sampler, long offset, long range) {
    public static boolean isBuffer(int type) {
        return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    }

    public static boolean isTexelBuffer(int type) {
        return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    }

    static boolean isDynamic(int type) {
        return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    }

    public boolean isStorage() {
        return Schema.constant("VkDescriptorType", type).startsWith("STORAGE");
    }
}
