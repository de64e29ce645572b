package org.bromo.pipeline.runtime;

/**
 * Counts the work that code has done in its slow form, to tell when C2's time for the fast form is well spent. Threads
 * race on the count harmlessly, as it need not be exact.
 */
public final class Hotness {
    /** Code that has done this many lanes, and is still in use some time later, will probably go on. */
    private static final int WARM = 200_000;

    private static final long LATER_NANOS = 500_000_000;

    private final long hot;
    private long work;
    private long warmSince;
    private boolean earned;

    /**
     * @param hot the lanes on which the fast form saves as much time as C2 needs for it
     */
    public Hotness(long hot) {
        this.hot = hot;
    }

    public long work() {
        return work;
    }

    /** Returns true once, when the code has earned its compilation. */
    public boolean add(int lanes) {
        long before = work;
        work = before + lanes;
        // The clock is read once in 65,536 lanes.
        return !earned && work >= WARM && (work ^ before) >>> 16 != 0 && earnsNow();
    }

    private synchronized boolean earnsNow() {
        long now = System.nanoTime();
        if (warmSince == 0) {
            warmSince = now;
        }
        boolean first = !earned && (work >= hot || now - warmSince >= LATER_NANOS);
        earned |= first;
        return first;
    }
}
