package org.bromo.device.handles;

import java.util.Map;
import java.util.WeakHashMap;

/**
 * A {@code VkPrivateDataSlot}, in which the application keeps a number for any object. The number goes when the object
 * does.
 */
public final class PrivateDataSlot extends VulkanObject {
    private final Map<VulkanObject, Long> values = new WeakHashMap<>();

    public synchronized void set(VulkanObject object, long value) {
        values.put(object, value);
    }

    public synchronized long get(VulkanObject object) {
        return values.getOrDefault(object, 0L);
    }
}
