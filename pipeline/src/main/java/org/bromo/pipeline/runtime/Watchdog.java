package org.bromo.pipeline.runtime;

import java.util.concurrent.TimeUnit;

/** Stops the shaders of one device. They poll it at each batch and at the end of each iteration of a loop. */
public final class Watchdog {
    /** The watchdog of work that nothing can stop. */
    public static final Watchdog NONE = new Watchdog();

    /** The nesting of a poll that is in no loop. */
    public static final int NO_LOOP = Integer.MAX_VALUE;

    /** Late work goes on for so long, which tells an endless loop from the finite ones inside and around it. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private volatile boolean alarmed;
    private boolean cancelled;
    private long deadline;
    private boolean late;
    private String culprit = "";
    private int culpritNesting;

    /** A thread whose jobs a watchdog can stop. */
    public interface Keeper {
        Watchdog watchdog();
    }

    /** Thrown by a poll. The message says where the work was. */
    public static final class StoppedException extends RuntimeException {
        private static final long serialVersionUID = 1;

        StoppedException(String place) {
            super(place, null, false, false);
        }
    }

    public static Watchdog ofThisThread() {
        return Thread.currentThread() instanceof Keeper keeper ? keeper.watchdog() : NONE;
    }

    /**
     * Throws {@link StoppedException} if the work must stop.
     *
     * @param nesting how many loops are around the one that polls
     */
    public void poll(String place, int nesting) {
        if (alarmed) {
            answer("shader ".concat(place), nesting);
        }
    }

    /** Polls in work that is no shader's own code. A loop of a shader around it takes the blame if it polls too. */
    public void pollIn(String work) {
        if (alarmed) {
            answer(work, NO_LOOP);
        }
    }

    /** Handles a poll after an alarm. It blames the outermost loop that still iterates during the grace period. */
    private synchronized void answer(String place, int nesting) {
        if (cancelled) {
            throw new StoppedException(place);
        }
        long now = System.nanoTime();
        if (!late && now - deadline < 0) {
            // The alarm was for earlier work.
            alarmed = false;
            return;
        }
        if (!late || nesting <= culpritNesting) {
            culprit = place;
            culpritNesting = nesting;
        }
        if (!late) {
            late = true;
            deadline = now + GRACE_NANOS;
        } else if (now - deadline >= 0) {
            throw new StoppedException(culprit);
        }
    }

    /** Gives the coming work its time. Polls read no clock, so someone must {@link #alarm} once that has passed. */
    public synchronized void allow(long nanoseconds) {
        deadline = System.nanoTime() + nanoseconds;
        late = false;
    }

    public synchronized void alarm() {
        alarmed = true;
    }

    /** Stops all work, now and in the future. */
    public synchronized void cancel() {
        cancelled = true;
        alarmed = true;
    }
}
