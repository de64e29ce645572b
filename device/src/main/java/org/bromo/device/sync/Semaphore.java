package org.bromo.device.sync;

/**
 * A timeline semaphore, or a binary one, whose signals are numbered as they are submitted. A wait for a binary
 * semaphore is for its latest signal, so a program that waits without one goes on instead of hanging.
 */
public final class Semaphore extends Timeline {
    private final boolean binary;
    private long submittedSignals;

    public Semaphore(Monitor monitor, boolean binary, long initialValue) {
        super(monitor, binary ? 0 : initialValue);
        this.binary = binary;
    }

    /** Returns the point for a signal that is being submitted. A binary semaphore ignores the value. */
    public TimePoint signalPoint(long value) {
        return at(binary ? ++submittedSignals : value);
    }

    /** Returns the point for a wait that is being submitted. A binary semaphore ignores the value. */
    public TimePoint waitPoint(long value) {
        return at(binary ? submittedSignals : value);
    }
}
