package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.PrivateDataSlot;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.jspecify.annotations.Nullable;

/** The commands that give private data slots their handles. The library keeps the data. */
public final class PrivateDataCommands {
    private PrivateDataCommands() {}

    public static void vkCreatePrivateDataSlot(Device device, long pCreateInfo, long allocator, long pSlot) {
        Handles.publish(new PrivateDataSlot(), pSlot);
    }

    public static void vkDestroyPrivateDataSlot(Device device, @Nullable PrivateDataSlot slot, long allocator) {
        VulkanObject.destroyIfAny(slot);
    }
}
