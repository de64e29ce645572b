package org.bromo.device.handles;

/**
 * A device, queue or command buffer. The library wraps its handle in the structure that the Vulkan loader expects, so
 * here it is a handle like any other.
 */
public abstract class DispatchableObject extends VulkanObject {
    private final long physicalDevice;

    protected DispatchableObject(long physicalDevice) {
        this.physicalDevice = physicalDevice;
    }

    /** The library's {@code VkPhysicalDevice}, by which it finds the instance. */
    public final long physicalDevice() {
        return physicalDevice;
    }

    /** Takes note that a command on this object failed and had no {@code VkResult} to say so with. */
    protected abstract void commandFailed(int result);
}
