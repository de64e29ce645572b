package org.bromo.device.commands;

import static org.lwjgl.vulkan.EXTExternalMemoryHost.VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
import static org.lwjgl.vulkan.VK11.*;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.logical.Device;
import org.bromo.device.memory.Allocation;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.ExternalFile;
import org.bromo.device.structs.VkFenceGetFdInfoKHR;
import org.bromo.device.structs.VkImportFenceFdInfoKHR;
import org.bromo.device.structs.VkImportMemoryFdInfoKHR;
import org.bromo.device.structs.VkImportMemoryHostPointerInfoEXT;
import org.bromo.device.structs.VkImportSemaphoreFdInfoKHR;
import org.bromo.device.structs.VkMemoryAllocateInfo;
import org.bromo.device.structs.VkMemoryGetFdInfoKHR;
import org.bromo.device.structs.VkMemoryHostPointerPropertiesEXT;
import org.bromo.device.structs.VkSemaphoreGetFdInfoKHR;
import org.bromo.device.sync.Fence;
import org.bromo.device.sync.Semaphore;
import org.bromo.device.sync.Timeline;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * The commands that import the host's own memory, and that share memory, semaphores and fences through opaque file
 * descriptors. The library closes a descriptor once it has been imported.
 */
public final class SharingCommands {
    /** The bit is the same for memory, semaphores and fences. */
    static final int OPAQUE_FD = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

    private static final int HOST_ALLOCATION = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;

    private SharingCommands() {}

    public static void vkGetMemoryHostPointerPropertiesEXT(
            Device device, int type, long pointer, VkMemoryHostPointerPropertiesEXT out) {
        out.memoryTypeBits(type == HOST_ALLOCATION ? 1 : 0);
    }

    /** Vulkan allows this query only for the kinds of descriptor that are not opaque. */
    @SuppressWarnings("DoNotCallSuggester")
    public static void vkGetMemoryFdPropertiesKHR(Device device, int type, int descriptor, long pProperties) {
        throw invalid("Bromo has only opaque file descriptors, which have no properties");
    }

    /** Returns the memory that an allocation imports, or null if it imports none. */
    static @Nullable DeviceMemory imported(Device device, VkMemoryAllocateInfo info) {
        var own = VkImportMemoryHostPointerInfoEXT.find(info);
        if (own != null && own.handleType() != 0) {
            long pointer = own.pHostPointer();
            if (own.handleType() != HOST_ALLOCATION || pointer == 0 || pointer % Allocation.ALIGNMENT != 0) {
                throw invalid("only an aligned host allocation can be imported");
            }
            return device.heap().adopt(pointer, info.allocationSize());
        }
        var file = VkImportMemoryFdInfoKHR.find(info);
        if (file == null || file.handleType() == 0) {
            return null;
        }
        requireOpaque(file.handleType());
        return device.heap().open(file.fd(), info.allocationSize());
    }

    public static void vkGetMemoryFdKHR(Device device, VkMemoryGetFdInfoKHR info, long pDescriptor) {
        export(Handles.get(info.memory(), DeviceMemory.class).file(), info.handleType(), pDescriptor);
    }

    public static void vkGetSemaphoreFdKHR(Device device, VkSemaphoreGetFdInfoKHR info, long pDescriptor) {
        export(Handles.get(info.semaphore(), Semaphore.class).file(), info.handleType(), pDescriptor);
    }

    public static void vkGetFenceFdKHR(Device device, VkFenceGetFdInfoKHR info, long pDescriptor) {
        export(Handles.get(info.fence(), Fence.class).file(), info.handleType(), pDescriptor);
    }

    public static void vkImportSemaphoreFdKHR(Device device, VkImportSemaphoreFdInfoKHR info) {
        requireOpaque(info.handleType());
        Semaphore semaphore = Handles.get(info.semaphore(), Semaphore.class);
        semaphore.importPayload(info.fd(), (info.flags() & VK_SEMAPHORE_IMPORT_TEMPORARY_BIT) != 0);
        releaseSpent(device, semaphore);
    }

    public static void vkImportFenceFdKHR(Device device, VkImportFenceFdInfoKHR info) {
        requireOpaque(info.handleType());
        Fence fence = Handles.get(info.fence(), Fence.class);
        fence.importPayload(info.fd(), (info.flags() & VK_FENCE_IMPORT_TEMPORARY_BIT) != 0);
        releaseSpent(device, fence);
    }

    /** Submitted work may still wait for a payload that its object has let go of, or signal it. */
    static void releaseSpent(Device device, Timeline object) {
        for (var payload : object.takeSpentPayloads()) {
            device.queues().releaseWhenIdle(payload);
        }
    }

    private static void export(@Nullable ExternalFile file, int type, long pDescriptor) {
        requireOpaque(type);
        if (file == null) {
            throw invalid("the object was not created for export");
        }
        Native.putInt(pDescriptor, file.export());
    }

    private static void requireOpaque(int type) {
        if (type != OPAQUE_FD) {
            throw invalid("Bromo has only opaque file descriptors, and not handle type " + type);
        }
    }

    private static VulkanException invalid(String cause) {
        return new VulkanException(VK_ERROR_INVALID_EXTERNAL_HANDLE, cause);
    }
}
