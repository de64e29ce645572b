package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.PrivateDataSlot;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** The commands that keep the application's private data with objects. */
public final class PrivateDataCommands {
    private PrivateDataCommands() {}

    public static void vkCreatePrivateDataSlot(Device device, long pCreateInfo, long allocator, long pSlot) {
        Handles.publish(new PrivateDataSlot(), pSlot);
    }

    public static void vkDestroyPrivateDataSlot(Device device, @Nullable PrivateDataSlot slot, long allocator) {
        VulkanObject.destroyIfAny(slot);
    }

    public static void vkSetPrivateData(Device device, int type, long handle, PrivateDataSlot slot, long value) {
        slot.set(object(handle), value);
    }

    public static void vkGetPrivateData(Device device, int type, long handle, PrivateDataSlot slot, long pValue) {
        Native.putLong(pValue, slot.get(object(handle)));
    }

    private static VulkanObject object(long handle) {
        VulkanObject object = Handles.find(handle, VulkanObject.class);
        if (object == null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "0x" + Long.toHexString(handle) + " is not a live object");
        }
        return object;
    }
}
