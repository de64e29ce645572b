package org.bromo.pipeline.runtime;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts the work that code has done in its slow form, to tell when C2's time for the fast form is well spent. Threads
 * race on the count harmlessly, as it need not be exact.
 *
 * <p>Code earns its compilation when that would have paid by now, or at the present rate soon will. Code that is merely
 * still in use earns it only while a core has nothing else to do.
 */
public final class Hotness {
    /** Below this many lanes, code is not watched at all. */
    private static final int WARM = 200_000;

    /** The time over which a rate must have held, which is longer than most first frames. */
    private static final long SUSTAINED_MILLIS = 250;

    /** A rate is expected to hold for so much longer. */
    private static final long HORIZON_MILLIS = 1500;

    private static final long STILL_IN_USE_MILLIS = 500;

    /** The cores that no worker is using, apart from the one of the queue's thread. */
    private static final AtomicInteger SPARE_CORES =
            new AtomicInteger(Runtime.getRuntime().availableProcessors() - 1);

    private final long breakEven;
    private long work;
    private long warmSince;
    private long workWhenWarm;
    private boolean earned;

    /**
     * @param breakEven the lanes on which the fast form saves as much time as C2 needs for it
     */
    public Hotness(long breakEven) {
        this.breakEven = breakEven;
    }

    /** Notes that a worker has gone to sleep, with 1, or has begun to run, with -1. */
    public static void addSpareCores(int change) {
        SPARE_CORES.addAndGet(change);
    }

    public long work() {
        return work;
    }

    /** Returns true once, when the code has earned its compilation. */
    public boolean add(int lanes) {
        long before = work;
        work = before + lanes;
        // The clock is read once in 65,536 lanes.
        return !earned
                && work >= WARM
                && (work ^ before) >>> 16 != 0
                && earnsAt(System.nanoTime() / 1_000_000, SPARE_CORES.get() > 0);
    }

    private synchronized boolean earnsAt(long millis, boolean hasSpareCore) {
        if (workWhenWarm == 0) {
            warmSince = millis;
            workWhenWarm = work;
        }
        boolean first = !earned && pays(work, work - workWhenWarm, millis - warmSince, hasSpareCore);
        earned |= first;
        return first;
    }

    /** Judges code that has done so many lanes in all, of which some were in the last milliseconds. */
    boolean pays(long all, long recent, long millis, boolean hasSpareCore) {
        return all >= breakEven
                || (millis >= SUSTAINED_MILLIS && all + recent * HORIZON_MILLIS / millis >= breakEven)
                || (millis >= STILL_IN_USE_MILLIS && hasSpareCore);
    }
}
