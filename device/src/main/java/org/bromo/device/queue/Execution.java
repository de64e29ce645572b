package org.bromo.device.queue;

import org.bromo.device.sync.Monitor;

/** What commands share while the queue's thread runs them. */
public final class Execution {
    private final Monitor monitor;

    Execution(Monitor monitor) {
        this.monitor = monitor;
    }

    /** Blocks the queue until the condition holds, or the device is lost. */
    public void await(Monitor.Condition condition) {
        monitor.await(condition, Monitor.FOREVER);
    }

    public boolean isLost() {
        return monitor.isLost();
    }

    /** Returns once all earlier commands have taken effect in memory. */
    public void finish() {}
}
