package org.bromo.device.sync;

/** A {@code VkFence}, as a timeline that is 1 when signalled and 0 when reset. */
public final class Fence extends Timeline {
    public Fence(Monitor monitor, boolean signalled, boolean exportable) {
        super(monitor, signalled ? 1 : 0, exportable);
    }

    public void reset() {
        restorePayload();
        set(0);
    }

    public TimePoint signalled() {
        return at(1);
    }
}
