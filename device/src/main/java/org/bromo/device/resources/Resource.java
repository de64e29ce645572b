package org.bromo.device.resources;

import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_DEVICE_MEMORY;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.sparse.SparseSpace.Reserved;
import org.jspecify.annotations.Nullable;

/** A buffer or an image: a range of bytes that lies wholly inside the memory that it is bound to. */
public abstract class Resource extends VulkanObject {
    private final long size;
    private @Nullable DeviceMemory memory;
    private long offset;
    private int number;
    private @Nullable Reserved reserved;

    Resource(long size) {
        if (Long.compareUnsigned(size, DeviceLimits.ALLOCATION_BYTES) > 0) {
            throw new VulkanException(
                    VK_ERROR_OUT_OF_DEVICE_MEMORY,
                    "a resource of " + Long.toUnsignedString(size) + " bytes is too large: the limit is "
                            + DeviceLimits.ALLOCATION_BYTES);
        }
        this.size = size;
    }

    public final long size() {
        return size;
    }

    public void bind(DeviceMemory newMemory, long newOffset) {
        if (reserved != null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "a sparse resource is bound by vkQueueBindSparse");
        }
        if (newOffset < 0 || newOffset > newMemory.size() - size) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    size + " bytes at offset " + Long.toUnsignedString(newOffset) + " do not fit in an allocation of "
                            + newMemory.size());
        }
        memory = newMemory;
        offset = newOffset;
        number = newMemory.countBinding();
    }

    /** Tells the resource from the device's others. Unlike a handle, it does not depend on other objects or devices. */
    public final int number() {
        return number;
    }

    /** Makes the resource sparse, at addresses of its own. */
    public final void place(Reserved addresses) {
        bind(addresses.cover(), 0);
        reserved = addresses;
    }

    /** Returns the addresses of a sparse resource, and null for any other. */
    public final @Nullable Reserved reserved() {
        return reserved;
    }

    /** Lets shaders ask which of a view's texels are resident, given the view's written record. */
    final void describeResidency(long record) {
        if (reserved != null) {
            reserved.range().describeResidency(record);
        }
    }

    public final boolean isBound() {
        return memory != null;
    }

    public final DeviceMemory memory() {
        if (memory == null) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    "no memory is bound to the Vk" + getClass().getSimpleName());
        }
        return memory;
    }

    public final long deviceAddress() {
        return memory().deviceAddress() + offset;
    }

    /** The host address of the first byte. */
    public final long address() {
        return memory().address() + offset;
    }
}
