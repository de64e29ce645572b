package org.bromo.device.queue;

/**
 * Notices a host that asks one question again and again without a break, as Dawn asks about a fence. Such a loop takes
 * a core from the workers in each process, so the answers are then held back until something changes.
 */
final class BusyWaits {
    /** A host that takes longer than this between two polls is doing other work. */
    private static final long MOST_GAP_NANOS = 250_000;

    /** A host that has polled for less than this may only be going through a list. */
    private static final long LEAST_SPELL_NANOS = 1_000_000;

    private long subject;
    private long first;
    private long last;

    /** Notes a poll, and returns whether it belongs to a busy wait. A loop over several subjects counts by one of them. */
    boolean isBusy(long polled, long now) {
        if (now - last > MOST_GAP_NANOS) {
            subject = polled;
            first = now;
        } else if (polled != subject) {
            return false;
        }
        last = now;
        return now - first >= LEAST_SPELL_NANOS;
    }

    /** Notes that the host has its answer only now. */
    void heldBackUntil(long now) {
        last = now;
    }
}
