package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_SUCCESS;
import static org.lwjgl.vulkan.VK11.VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

import org.bromo.device.capabilities.SparseBlock;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.memory.Allocation;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.MemoryBudget;
import org.bromo.device.resources.Buffer;
import org.bromo.device.resources.Describable;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkBindBufferMemoryInfo;
import org.bromo.device.structs.VkBindImageMemoryInfo;
import org.bromo.device.structs.VkBindMemoryStatus;
import org.bromo.device.structs.VkExportMemoryAllocateInfo;
import org.bromo.device.structs.VkMemoryAllocateInfo;
import org.bromo.device.structs.VkMemoryDedicatedRequirements;
import org.bromo.device.structs.VkMemoryRequirements;
import org.bromo.device.structs.VkMemoryRequirements2;
import org.bromo.device.structs.VkPhysicalDeviceMemoryBudgetPropertiesEXT;
import org.bromo.device.structs.VkPhysicalDeviceMemoryProperties2;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.jit.KernelWarmup;
import org.jspecify.annotations.Nullable;

/** The commands for device memory. Unmapping, flushing and invalidating are left to the library. */
public final class MemoryCommands {
    private MemoryCommands() {}

    public static void vkAllocateMemory(Device device, VkMemoryAllocateInfo info, long allocator, long pMemory) {
        KernelWarmup.expectWorkOn(info.allocationSize());
        DeviceMemory imported = SharingCommands.imported(device, info);
        var export = VkExportMemoryAllocateInfo.find(info);
        boolean exportable =
                export != null && (export.handleTypes() & VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT) != 0;
        Handles.publish(imported != null ? imported : device.allocate(info.allocationSize(), exportable), pMemory);
    }

    public static void vkFreeMemory(Device device, @Nullable DeviceMemory memory, long allocator) {
        if (memory != null) {
            memory.destroy();
            device.queues().releaseWhenUnused(memory);
        }
    }

    /** Gives the library the position in the shared file, which it then maps. */
    public static void vkMapMemory(Device device, DeviceMemory memory, long offset, long size, int flags, long ppData) {
        Native.putLong(ppData, memory.map(offset));
    }

    /** A priority is a hint. The operating system pages this memory, by its use. */
    public static void vkSetDeviceMemoryPriorityEXT(Device device, DeviceMemory memory, float priority) {}

    /** Fills in the heap's usage, and what the renderer's limits allow. The library gives the rest of the answer. */
    public static void vkGetPhysicalDeviceMemoryProperties2(
            long physicalDevice, VkPhysicalDeviceMemoryProperties2 out) {
        var budget = VkPhysicalDeviceMemoryBudgetPropertiesEXT.find(out);
        if (budget != null) {
            Native.putLong(budget.heapUsage(), MemoryBudget.used());
            Native.putLong(budget.heapBudget(), MemoryBudget.used() + MemoryBudget.room());
        }
    }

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
            device.queues().releaseWhenUnused(object.record());
        }
    }

    public static void vkBindBufferMemory2(Device device, int count, VkBindBufferMemoryInfo infos) {
        bindAll(device, count, infos);
    }

    public static void vkBindImageMemory2(Device device, int count, VkBindImageMemoryInfo infos) {
        bindAll(device, count, infos);
    }

    /**
     * Binds each resource even if another fails, and gives each its own result if it chains a {@code
     * VkBindMemoryStatus}.
     */
    private static void bindAll(Device device, int count, Struct infos) {
        VulkanException failure = null;
        for (int i = 0; i < count; i++) {
            Struct info = infos instanceof VkBindImageMemoryInfo images
                    ? images.at(i)
                    : ((VkBindBufferMemoryInfo) infos).at(i);
            int result = VK_SUCCESS;
            try {
                bind(device, info);
            } catch (VulkanException refusal) {
                failure = refusal;
                result = refusal.result();
            }
            VkBindMemoryStatus status = VkBindMemoryStatus.find(info);
            if (status != null) {
                Native.putInt(status.pResult(), result);
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private static void bind(Device device, Struct info) {
        if (info instanceof VkBindBufferMemoryInfo buffer) {
            BufferCommands.vkBindBufferMemory(
                    device,
                    Handles.get(buffer.buffer(), Buffer.class),
                    Handles.get(buffer.memory(), DeviceMemory.class),
                    buffer.memoryOffset());
        } else {
            ImageCommands.bind(device, (VkBindImageMemoryInfo) info);
        }
    }

    static void require(long size, VkMemoryRequirements requirements) {
        requirements.size(size);
        requirements.alignment(Allocation.ALIGNMENT);
        requirements.memoryTypeBits(1);
    }

    /** Changes the requirements to those of a sparse resource. */
    static void requireBlocks(long size, VkMemoryRequirements requirements) {
        requirements.size(Allocation.align(size, SparseBlock.BYTES));
        requirements.alignment(SparseBlock.BYTES);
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
