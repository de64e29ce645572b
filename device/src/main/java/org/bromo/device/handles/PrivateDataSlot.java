package org.bromo.device.handles;

import java.util.Map;
import java.util.WeakHashMap;

/** A number that the application keeps with any object. It goes when the object does. */
public final class PrivateDataSlot extends VulkanObject {
    private final Map<VulkanObject, Long> values = new WeakHashMap<>();

    public synchronized void set(VulkanObject object, long value) {
        values.put(object, value);
    }

    public synchronized long get(VulkanObject object) {
        return values.getOrDefault(object, 0L);
    }
}
