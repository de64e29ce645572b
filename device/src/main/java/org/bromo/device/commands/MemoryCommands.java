package org.bromo.device.commands;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.Allocation;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.queue.Device;
import org.bromo.device.resources.Describable;
import org.bromo.device.structs.VkMemoryAllocateInfo;
import org.bromo.device.structs.VkMemoryDedicatedRequirements;
import org.bromo.device.structs.VkMemoryRequirements;
import org.bromo.device.structs.VkMemoryRequirements2;
import org.bromo.pipeline.host.Native;
import org.jspecify.annotations.Nullable;

/** Device memory. It is the host's own, so unmapping, flushing and invalidating have nothing to do. */
public final class MemoryCommands {
    private MemoryCommands() {}

    public static void vkAllocateMemory(Device device, VkMemoryAllocateInfo info, long allocator, long pMemory) {
        Handles.publish(device.heap().allocate(info.allocationSize()), pMemory);
    }

    public static void vkFreeMemory(Device device, @Nullable DeviceMemory memory, long allocator) {
        if (memory != null) {
            memory.destroy();
            device.queue().releaseWhenUnused(memory);
        }
    }

    public static void vkMapMemory(Device device, DeviceMemory memory, long offset, long size, int flags, long ppData) {
        Native.putLong(ppData, memory.address() + offset);
    }

    public static void vkUnmapMemory(Device device, DeviceMemory memory) {}

    public static void vkFlushMappedMemoryRanges(Device device, int count, long pRanges) {}

    public static void vkInvalidateMappedMemoryRanges(Device device, int count, long pRanges) {}

    public static void vkGetDeviceMemoryCommitment(Device device, DeviceMemory memory, long pBytes) {
        Native.putLong(pBytes, memory.size());
    }

    public static long vkGetDeviceMemoryOpaqueCaptureAddress(Device device, long pInfo) {
        return 0;
    }

    /** Destroys an object that descriptors may point to; submitted work keeps its record. */
    static <T extends VulkanObject & Describable> void retire(Device device, @Nullable T object) {
        if (object != null) {
            object.destroy();
            device.queue().releaseWhenUnused(object.record());
        }
    }

    static void require(long size, VkMemoryRequirements requirements) {
        requirements.size(size);
        requirements.alignment(Allocation.ALIGNMENT);
        requirements.memoryTypeBits(1);
    }

    static void require(long size, VkMemoryRequirements2 requirements) {
        require(size, requirements.memoryRequirements());
        VkMemoryDedicatedRequirements dedicated = VkMemoryDedicatedRequirements.find(requirements);
        if (dedicated != null) {
            dedicated.prefersDedicatedAllocation(false);
            dedicated.requiresDedicatedAllocation(false);
        }
    }
}
