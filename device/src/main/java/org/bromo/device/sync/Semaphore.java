package org.bromo.device.sync;

/**
 * A timeline semaphore, or a binary one, whose signals are numbered as they are submitted. A wait for a binary
 * semaphore is for its latest signal, so a program that waits without one goes on instead of hanging.
 */
public final class Semaphore extends Timeline {
    private final boolean binary;

    public Semaphore(Monitor monitor, boolean binary, long initialValue, boolean exportable) {
        super(monitor, binary ? 0 : initialValue, exportable);
        this.binary = binary;
    }

    /** Returns the point for a signal that is being submitted. A binary semaphore ignores the value. */
    public TimePoint signalPoint(long value) {
        return at(binary ? payload().countSignals(1) : value);
    }

    /** Returns the point for a wait that is being submitted. A binary semaphore ignores the value. */
    public TimePoint waitPoint(long value) {
        TimePoint point = at(binary ? payload().countSignals(0) : value);
        restorePayload();
        return point;
    }
}
