package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK11.*;

import org.bromo.device.capabilities.Interop;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.logical.Device;
import org.bromo.device.memory.Allocation;
import org.bromo.device.structs.VkMemoryHostPointerPropertiesEXT;

/** The commands that import the host's own memory, which is all that can be shared with other APIs. */
public final class SharingCommands {
    private SharingCommands() {}

    public static void vkGetMemoryHostPointerPropertiesEXT(
            Device device, int type, long pointer, VkMemoryHostPointerPropertiesEXT out) {
        out.memoryTypeBits(type == Interop.IMPORTABLE_HANDLE_TYPE ? 1 : 0);
    }

    /** Returns the pointer if it can be imported, and refuses the command otherwise. */
    static long importable(int type, long pointer) {
        if (type != Interop.IMPORTABLE_HANDLE_TYPE || pointer == 0 || pointer % Allocation.ALIGNMENT != 0) {
            throw new VulkanException(
                    VK_ERROR_INVALID_EXTERNAL_HANDLE, "only an aligned host allocation can be imported");
        }
        return pointer;
    }
}
