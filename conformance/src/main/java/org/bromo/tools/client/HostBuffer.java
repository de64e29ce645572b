package org.bromo.tools.client;

import static org.bromo.tools.client.VulkanResults.check;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK10.*;

import java.nio.ByteBuffer;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.KHRBufferDeviceAddress;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VK12;
import org.lwjgl.vulkan.VkBufferCreateInfo;
import org.lwjgl.vulkan.VkBufferDeviceAddressInfo;
import org.lwjgl.vulkan.VkBufferViewCreateInfo;
import org.lwjgl.vulkan.VkMemoryRequirements;

/** A buffer whose memory stays mapped and coherent. */
public record HostBuffer(long handle, ByteBuffer bytes) {
    public static HostBuffer create(LogicalDevice device, int size, int usage) {
        try (MemoryStack stack = stackPush()) {
            var info =
                    VkBufferCreateInfo.calloc(stack).sType$Default().size(size).usage(usage);
            long buffer = device.create(VK10::vkCreateBuffer, info, VK10::vkDestroyBuffer);
            VkMemoryRequirements requirements = VkMemoryRequirements.calloc(stack);
            vkGetBufferMemoryRequirements(device.handle(), buffer, requirements);
            long memory = device.allocate(
                    requirements,
                    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                    (usage & VK12.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0);
            check(vkBindBufferMemory(device.handle(), buffer, memory, 0), "vkBindBufferMemory");
            PointerBuffer address = stack.mallocPointer(1);
            check(vkMapMemory(device.handle(), memory, 0, VK_WHOLE_SIZE, 0, address), "vkMapMemory");
            return new HostBuffer(buffer, address.getByteBuffer(0, size));
        }
    }

    /** Makes a buffer of at least one byte that has a {@link #deviceAddress}. */
    public static HostBuffer withAddress(LogicalDevice device, long size, int usage) {
        return create(
                device, Math.toIntExact(Math.max(size, 1)), usage | VK12.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    }

    public long deviceAddress(LogicalDevice device) {
        try (MemoryStack stack = stackPush()) {
            var info = VkBufferDeviceAddressInfo.calloc(stack).sType$Default().buffer(handle);
            return device.driver().minorVersion() >= 2
                    ? VK12.vkGetBufferDeviceAddress(device.handle(), info)
                    : KHRBufferDeviceAddress.vkGetBufferDeviceAddressKHR(device.handle(), info);
        }
    }

    /** A view of the whole buffer as texels. */
    public long view(LogicalDevice device, int format) {
        try (MemoryStack stack = stackPush()) {
            var info = VkBufferViewCreateInfo.calloc(stack)
                    .sType$Default()
                    .buffer(handle)
                    .format(format)
                    .range(VK_WHOLE_SIZE);
            return device.create(VK10::vkCreateBufferView, info, VK10::vkDestroyBufferView);
        }
    }
}
