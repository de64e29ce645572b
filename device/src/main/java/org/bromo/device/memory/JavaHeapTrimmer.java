package org.bromo.device.memory;

/**
 * Keeps the heap of the renderer's JVM near what is alive. The serial collector grows the old generation to its limit,
 * a quarter of the machine, before it looks there for dead pipelines and recordings, or unloads their classes.
 */
public final class JavaHeapTrimmer {
    /** The heap size at which the first collection is made. A small program never reaches it. */
    private static final long LEAST_LIMIT = 64 << 20;
    /** The room above what is alive. It exceeds the young generation, whose garbage counts as used. */
    private static final long SLACK = 24 << 20;

    private static volatile long limit = LEAST_LIMIT;
    private static long alive;

    private JavaHeapTrimmer() {}

    public static void collectIfDue() {
        if (used() > limit) {
            collect();
        }
    }

    /** Collects sooner than during a program, so that the garbage of many small ones does not add up. */
    public static synchronized void collectBetweenPrograms() {
        collectAbove(alive * 3 / 2 + SLACK);
    }

    private static synchronized void collect() {
        collectAbove(limit);
    }

    private static void collectAbove(long bytes) {
        if (used() > bytes) {
            System.gc();
            alive = used();
            limit = Math.max(LEAST_LIMIT, alive * 3 / 2 + SLACK);
        }
    }

    /** Returns the bytes of the heap that are in use, garbage included. */
    public static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
