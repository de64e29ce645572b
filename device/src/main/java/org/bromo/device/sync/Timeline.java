package org.bromo.device.sync;

import org.bromo.device.handles.VulkanObject;

/** An unsigned 64-bit counter that the host and the queue can set and wait for. */
public abstract class Timeline extends VulkanObject {
    private final Monitor monitor;
    private volatile long value;

    Timeline(Monitor monitor, long value) {
        this.monitor = monitor;
        this.value = value;
    }

    public final long value() {
        return value;
    }

    public final void set(long newValue) {
        value = newValue;
        monitor.wake();
    }

    public final TimePoint at(long point) {
        return new TimePoint(this, point);
    }
}
