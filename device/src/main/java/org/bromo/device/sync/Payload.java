package org.bromo.device.sync;

/** The state of a fence, a semaphore or an event: an unsigned 64-bit counter that can be set and waited for. */
public class Payload {
    final Monitor monitor;
    private volatile long value;
    private long submittedSignals;

    Payload(Monitor monitor, long value) {
        this.monitor = monitor;
        this.value = value;
    }

    long value() {
        return value;
    }

    void set(long newValue) {
        value = newValue;
        monitor.wake();
    }

    /** Adds to the number of signals that have been submitted for a binary semaphore, and returns the sum. */
    long countSignals(int more) {
        return submittedSignals += more;
    }

    /** Makes sure that the monitor is woken at the next change. The caller holds it, and is about to sleep on it. */
    void watch() {}
}
