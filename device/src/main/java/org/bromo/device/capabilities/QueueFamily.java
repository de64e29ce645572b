package org.bromo.device.capabilities;

import static org.lwjgl.vulkan.VK10.VK_QUEUE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUEUE_GRAPHICS_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUEUE_SPARSE_BINDING_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUEUE_TRANSFER_BIT;

/** The queue families, in the order of their indices. They differ only in what they advertise. */
public enum QueueFamily {
    UNIVERSAL(VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT),
    COMPUTE(VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT),
    TRANSFER(VK_QUEUE_TRANSFER_BIT);

    public static final int COUNT = 3;
    public static final int QUEUES_IN_EACH = 4;

    private final int flags;

    QueueFamily(int flags) {
        this.flags = flags;
    }

    StructValues properties() {
        return StructValues.of("VkQueueFamilyProperties")
                .with("queueFlags", flags | VK_QUEUE_SPARSE_BINDING_BIT)
                .with("queueCount", QUEUES_IN_EACH)
                .with("timestampValidBits", 64)
                .with("minImageTransferGranularity.width", 1)
                .with("minImageTransferGranularity.height", 1)
                .with("minImageTransferGranularity.depth", 1);
    }
}
