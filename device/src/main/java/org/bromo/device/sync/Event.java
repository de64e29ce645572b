package org.bromo.device.sync;

/** A {@code VkEvent}, as a timeline that is 1 when set and 0 when reset. */
public final class Event extends Timeline {
    public Event(Monitor monitor) {
        super(monitor, 0, false);
    }
}
