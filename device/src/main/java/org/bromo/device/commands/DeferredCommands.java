package org.bromo.device.commands;

import org.bromo.device.handles.DeferredOperation;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.jspecify.annotations.Nullable;

/** The commands for deferred operations, of which none ever has work left (Vulkan, "Deferred Host Operations"). */
public final class DeferredCommands {
    private DeferredCommands() {}

    public static void vkCreateDeferredOperationKHR(Device device, long allocator, long pOperation) {
        Handles.publish(new DeferredOperation(), pOperation);
    }

    public static void vkDestroyDeferredOperationKHR(
            Device device, @Nullable DeferredOperation operation, long allocator) {
        VulkanObject.destroyIfAny(operation);
    }

    public static int vkGetDeferredOperationMaxConcurrencyKHR(Device device, DeferredOperation operation) {
        return 0;
    }

    public static void vkDeferredOperationJoinKHR(Device device, DeferredOperation operation) {}

    public static void vkGetDeferredOperationResultKHR(Device device, DeferredOperation operation) {}
}
