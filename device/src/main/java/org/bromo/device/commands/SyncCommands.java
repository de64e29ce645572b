package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.*;
import static org.lwjgl.vulkan.VK10.VK_EVENT_RESET;
import static org.lwjgl.vulkan.VK10.VK_EVENT_SET;
import static org.lwjgl.vulkan.VK10.VK_FENCE_CREATE_SIGNALED_BIT;
import static org.lwjgl.vulkan.VK10.VK_NOT_READY;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;
import static org.lwjgl.vulkan.VK10.VK_TIMEOUT;
import static org.lwjgl.vulkan.VK12.VK_SEMAPHORE_TYPE_BINARY;
import static org.lwjgl.vulkan.VK12.VK_SEMAPHORE_WAIT_ANY_BIT;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.structs.VkExportFenceCreateInfo;
import org.bromo.device.structs.VkExportSemaphoreCreateInfo;
import org.bromo.device.structs.VkFenceCreateInfo;
import org.bromo.device.structs.VkSemaphoreCreateInfo;
import org.bromo.device.structs.VkSemaphoreSignalInfo;
import org.bromo.device.structs.VkSemaphoreTypeCreateInfo;
import org.bromo.device.structs.VkSemaphoreWaitInfo;
import org.bromo.device.sync.Event;
import org.bromo.device.sync.Fence;
import org.bromo.device.sync.Monitor;
import org.bromo.device.sync.Semaphore;
import org.bromo.device.sync.TimePoint;
import org.bromo.device.sync.Timeline;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** The commands by which the host creates, signals and waits for fences, semaphores and events. */
public final class SyncCommands {
    private SyncCommands() {}

    public static void vkCreateFence(Device device, VkFenceCreateInfo info, long allocator, long pFence) {
        var export = VkExportFenceCreateInfo.find(info);
        boolean exportable = export != null && (export.handleTypes() & SharingCommands.OPAQUE_FD) != 0;
        boolean signalled = (info.flags() & VK_FENCE_CREATE_SIGNALED_BIT) != 0;
        Handles.publish(new Fence(device.monitor(), signalled, exportable), pFence);
    }

    public static void vkDestroyFence(Device device, @Nullable Fence fence, long allocator) {
        destroy(device, fence);
    }

    private static void destroy(Device device, @Nullable Timeline object) {
        if (object != null) {
            object.destroy();
            SharingCommands.releaseSpent(device, object);
        }
    }

    /** A bad handle does not stop the other resets, since the program may have been told of success already. */
    public static void vkResetFences(Device device, int count, long pFences) {
        VulkanException refusal = null;
        for (int i = 0; i < count; i++) {
            try {
                Handles.element(pFences, i, Fence.class).reset();
            } catch (VulkanException e) {
                refusal = e;
            }
        }
        if (refusal != null) {
            throw refusal;
        }
    }

    public static int vkGetFenceStatus(Device device, Fence fence) {
        return await(device, fence.signalled(), 0, fence.handle()) == VK_TIMEOUT
                ? VK_NOT_READY
                : device.monitor().unlessLost(VK_SUCCESS);
    }

    private static int await(Device device, Monitor.Condition condition, long timeout, long firstHandle) {
        int result = device.monitor().await(condition, timeout);
        if (result == VK_TIMEOUT && timeout == 0) {
            device.queues().polledInVain(firstHandle);
            result = device.monitor().await(condition, 0);
        }
        if (result == VK_SUCCESS) {
            device.queues().host().saw(condition);
        }
        return result;
    }

    public static int vkWaitForFences(Device device, int count, long pFences, int waitAll, long timeout) {
        List<TimePoint> points = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            points.add(Handles.element(pFences, i, Fence.class).signalled());
        }
        return await(
                device, new TimePoint.Several(points, waitAll != 0), timeout, count == 0 ? 0 : Native.getLong(pFences));
    }

    public static void vkCreateSemaphore(Device device, VkSemaphoreCreateInfo info, long allocator, long pSemaphore) {
        VkSemaphoreTypeCreateInfo type = VkSemaphoreTypeCreateInfo.find(info);
        var export = VkExportSemaphoreCreateInfo.find(info);
        boolean exportable = export != null && (export.handleTypes() & SharingCommands.OPAQUE_FD) != 0;
        boolean binary = type == null || type.semaphoreType() == VK_SEMAPHORE_TYPE_BINARY;
        Handles.publish(
                new Semaphore(device.monitor(), binary, type == null ? 0 : type.initialValue(), exportable),
                pSemaphore);
    }

    public static void vkDestroySemaphore(Device device, @Nullable Semaphore semaphore, long allocator) {
        destroy(device, semaphore);
    }

    public static int vkGetSemaphoreCounterValue(Device device, Semaphore semaphore, long pValue) {
        device.queues().polledInVain(semaphore.handle() + (semaphore.value() << 32));
        long value = semaphore.value();
        Native.putLong(pValue, value);
        device.queues().host().saw(semaphore.at(value));
        return device.monitor().unlessLost(VK_SUCCESS);
    }

    public static void vkSignalSemaphore(Device device, VkSemaphoreSignalInfo info) {
        Handles.get(info.semaphore(), Semaphore.class).set(info.value());
        device.queues().hostSignalled();
    }

    public static int vkWaitSemaphores(Device device, VkSemaphoreWaitInfo info, long timeout) {
        List<TimePoint> points = new ArrayList<>();
        for (int i = 0; i < info.semaphoreCount(); i++) {
            points.add(Handles.get(info.pSemaphores(i), Semaphore.class).at(info.pValues(i)));
        }
        boolean all = (info.flags() & VK_SEMAPHORE_WAIT_ANY_BIT) == 0;
        return await(device, new TimePoint.Several(points, all), timeout, points.isEmpty() ? 0 : info.pSemaphores(0));
    }

    public static void vkCreateEvent(Device device, long pCreateInfo, long allocator, long pEvent) {
        Handles.publish(new Event(device.monitor()), pEvent);
    }

    public static void vkDestroyEvent(Device device, @Nullable Event event, long allocator) {
        VulkanObject.destroyIfAny(event);
    }

    public static int vkGetEventStatus(Device device, Event event) {
        if (event.value() == 0) {
            device.queues().polledInVain(event.handle());
        }
        boolean isSet = event.value() != 0;
        if (isSet) {
            device.queues().host().sawEvent();
        }
        return device.monitor().unlessLost(isSet ? VK_EVENT_SET : VK_EVENT_RESET);
    }

    public static void vkSetEvent(Device device, Event event) {
        event.set(1);
    }

    public static void vkResetEvent(Device device, Event event) {
        event.set(0);
    }
}
