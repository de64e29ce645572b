package org.bromo.device.commands;

import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_CREATE_SPARSE_BINDING_BIT;
import static org.lwjgl.vulkan.VK10.VK_WHOLE_SIZE;

import org.bromo.device.acceleration.AccelerationStructure;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.logical.Device;
import org.bromo.device.memory.Allocation;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.resources.Buffer;
import org.bromo.device.resources.BufferView;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkBufferCopy;
import org.bromo.device.structs.VkBufferCreateInfo;
import org.bromo.device.structs.VkBufferDeviceAddressInfo;
import org.bromo.device.structs.VkBufferMemoryRequirementsInfo2;
import org.bromo.device.structs.VkBufferUsageFlags2CreateInfo;
import org.bromo.device.structs.VkBufferViewCreateInfo;
import org.bromo.device.structs.VkCopyBufferInfo2;
import org.bromo.device.structs.VkDeviceBufferMemoryRequirements;
import org.bromo.device.structs.VkMemoryRequirements;
import org.bromo.device.structs.VkMemoryRequirements2;
import org.bromo.device.transfer.BufferTransfers;
import org.jspecify.annotations.Nullable;

/** The commands for buffers, their views, and transfers between buffers. */
public final class BufferCommands {
    private BufferCommands() {}

    public static void vkCreateBuffer(Device device, VkBufferCreateInfo info, long allocator, long pBuffer) {
        Buffer buffer = new Buffer(device.records(), info.size(), alignment(info));
        if (isSparse(info)) {
            try {
                buffer.place(device.sparse().reserve(info.size(), null, false));
            } catch (VulkanException refusal) {
                buffer.record().release();
                throw refusal;
            }
            if (device.directory() != null) {
                device.directory().addSparse(buffer);
            }
        }
        Handles.publish(buffer, pBuffer);
    }

    private static int alignment(VkBufferCreateInfo info) {
        VkBufferUsageFlags2CreateInfo wide = VkBufferUsageFlags2CreateInfo.find(info);
        long usage = wide != null ? wide.usage() : info.usage();
        return (usage & VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR) != 0
                ? AccelerationStructure.ALIGNMENT
                : Allocation.ALIGNMENT;
    }

    private static boolean isSparse(VkBufferCreateInfo info) {
        return (info.flags() & VK_BUFFER_CREATE_SPARSE_BINDING_BIT) != 0;
    }

    public static void vkDestroyBuffer(Device device, @Nullable Buffer buffer, long allocator) {
        MemoryCommands.retire(device, buffer);
        SparseCommands.retire(device, buffer);
    }

    public static void vkGetBufferMemoryRequirements(Device device, Buffer buffer, VkMemoryRequirements requirements) {
        MemoryCommands.require(buffer.size(), requirements);
        requirements.alignment(buffer.alignment());
        if (buffer.reserved() != null) {
            MemoryCommands.requireBlocks(buffer.size(), requirements);
        }
    }

    public static void vkGetBufferMemoryRequirements2(
            Device device, VkBufferMemoryRequirementsInfo2 info, VkMemoryRequirements2 requirements) {
        Buffer buffer = Handles.get(info.buffer(), Buffer.class);
        MemoryCommands.require(buffer.size(), requirements);
        vkGetBufferMemoryRequirements(device, buffer, requirements.memoryRequirements());
    }

    public static void vkGetDeviceBufferMemoryRequirements(
            Device device, VkDeviceBufferMemoryRequirements info, VkMemoryRequirements2 requirements) {
        MemoryCommands.require(info.pCreateInfo().size(), requirements);
        requirements.memoryRequirements().alignment(alignment(info.pCreateInfo()));
        if (isSparse(info.pCreateInfo())) {
            MemoryCommands.requireBlocks(info.pCreateInfo().size(), requirements.memoryRequirements());
        }
    }

    public static void vkBindBufferMemory(Device device, Buffer buffer, DeviceMemory memory, long offset) {
        buffer.bind(memory, offset);
        device.queues().host().bound(buffer);
    }

    public static long vkGetBufferDeviceAddress(Device device, VkBufferDeviceAddressInfo info) {
        return Handles.get(info.buffer(), Buffer.class).deviceAddress();
    }

    /** Returns zero, because Bromo does not support capture and replay of addresses. */
    public static long vkGetBufferOpaqueCaptureAddress(Device device, long pInfo) {
        return 0;
    }

    public static void vkCreateBufferView(Device device, VkBufferViewCreateInfo info, long allocator, long pView) {
        Handles.publish(new BufferView(device.records(), info), pView);
    }

    public static void vkDestroyBufferView(Device device, @Nullable BufferView view, long allocator) {
        MemoryCommands.retire(device, view);
    }

    public static void vkCmdCopyBuffer(
            CommandBuffer commands, Buffer from, Buffer to, int count, VkBufferCopy regions) {
        commands.beginTransfer("vkCmdCopyBuffer", from, to);
        for (int i = 0; i < count; i++) {
            copy(commands, from, to, regions.at(i));
        }
    }

    private static void copy(CommandBuffer commands, Buffer from, Buffer to, VkBufferCopy region) {
        long size = region.size();
        commands.addRegion(new BufferTransfers.Copy(
                commands.address(from, region.srcOffset(), size),
                commands.address(to, region.dstOffset(), size),
                size));
    }

    public static void vkCmdCopyBuffer2(CommandBuffer commands, VkCopyBufferInfo2 info) {
        Buffer from = Handles.get(info.srcBuffer(), Buffer.class);
        Buffer to = Handles.get(info.dstBuffer(), Buffer.class);
        commands.beginTransfer("vkCmdCopyBuffer2", from, to);
        for (int i = 0; i < info.regionCount(); i++) {
            copy(commands, from, to, new VkBufferCopy(info.pRegions(i).afterHeader()));
        }
    }

    public static void vkCmdUpdateBuffer(CommandBuffer commands, Buffer buffer, long offset, long size, long pData) {
        long to = commands.address(buffer, offset, size);
        commands.beginTransfer("vkCmdUpdateBuffer", null, buffer);
        commands.addRegion(new BufferTransfers.Update(Struct.bytes(pData, (int) size), to));
    }

    public static void vkCmdFillBuffer(CommandBuffer commands, Buffer buffer, long offset, long size, int word) {
        long bytes = (size == VK_WHOLE_SIZE ? buffer.clamp(offset, size) : size) & -Integer.BYTES;
        commands.beginTransfer("vkCmdFillBuffer", null, buffer);
        commands.addRegion(new BufferTransfers.Fill(commands.address(buffer, offset, bytes), bytes, word));
    }
}
