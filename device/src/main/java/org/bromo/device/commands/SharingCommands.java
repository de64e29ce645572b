package org.bromo.device.commands;

import static org.lwjgl.vulkan.EXTExternalMemoryHost.VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
import static org.lwjgl.vulkan.VK11.*;

import org.bromo.device.handles.VulkanException;
import org.bromo.device.logical.Device;
import org.bromo.device.memory.Allocation;
import org.bromo.device.structs.VkExternalBufferProperties;
import org.bromo.device.structs.VkExternalFenceProperties;
import org.bromo.device.structs.VkExternalSemaphoreProperties;
import org.bromo.device.structs.VkMemoryHostPointerPropertiesEXT;
import org.bromo.device.structs.VkPhysicalDeviceExternalBufferInfo;

/** Answers what can be shared with other APIs, which is only the host's own memory, for buffers. */
public final class SharingCommands {
    private static final int HOST_ALLOCATION = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;

    private SharingCommands() {}

    public static void vkGetMemoryHostPointerPropertiesEXT(
            Device device, int type, long pointer, VkMemoryHostPointerPropertiesEXT out) {
        out.memoryTypeBits(type == HOST_ALLOCATION ? 1 : 0);
    }

    /** Returns the pointer if it can be imported, and refuses the command otherwise. */
    static long importable(int type, long pointer) {
        if (type != HOST_ALLOCATION || pointer == 0 || pointer % Allocation.ALIGNMENT != 0) {
            throw new VulkanException(
                    VK_ERROR_INVALID_EXTERNAL_HANDLE, "only an aligned host allocation can be imported");
        }
        return pointer;
    }

    public static void vkGetPhysicalDeviceExternalBufferProperties(
            long physicalDevice, VkPhysicalDeviceExternalBufferInfo info, VkExternalBufferProperties out) {
        out.externalMemoryProperties().clear();
        // Vulkan requires a handle type to be compatible with itself.
        out.externalMemoryProperties().compatibleHandleTypes(info.handleType());
        if (info.handleType() == HOST_ALLOCATION && info.flags() == 0) {
            out.externalMemoryProperties().externalMemoryFeatures(VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT);
        }
    }

    public static void vkGetPhysicalDeviceExternalFenceProperties(
            long physicalDevice, long pInfo, VkExternalFenceProperties out) {
        out.exportFromImportedHandleTypes(0);
        out.compatibleHandleTypes(0);
        out.externalFenceFeatures(0);
    }

    public static void vkGetPhysicalDeviceExternalSemaphoreProperties(
            long physicalDevice, long pInfo, VkExternalSemaphoreProperties out) {
        out.exportFromImportedHandleTypes(0);
        out.compatibleHandleTypes(0);
        out.externalSemaphoreFeatures(0);
    }
}
