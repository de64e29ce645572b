package org.bromo.pipeline.jdk;

import org.jspecify.annotations.Nullable;

/**
 * Counts how often a thread that warms vector code up reaches an {@link IntrinsicFallback}. Code that C2 has compiled
 * reaches none. While a thread has a counter, its fallbacks skip their work, so the code's results mean nothing.
 */
public final class FallbackCounter {
    private static final ThreadLocal<@Nullable FallbackCounter> ATTACHED = new ThreadLocal<>();

    private int count;

    /** A thread that only ever warms code up. Its fallbacks find its counter without a thread-local look-up. */
    public abstract static class WarmupThread extends Thread {
        protected final FallbackCounter fallbacks = new FallbackCounter();

        protected WarmupThread(String name) {
            super(name);
        }
    }

    /** Counts the current thread's fallbacks until it calls {@link #detach}. */
    public void attach() {
        ATTACHED.set(this);
    }

    public static void detach() {
        ATTACHED.remove();
    }

    public void reset() {
        count = 0;
    }

    public int count() {
        return count;
    }

    /** Counts one fallback, and returns true, if the current thread is warming code up. */
    static boolean countIfWarming() {
        FallbackCounter counter =
                Thread.currentThread() instanceof WarmupThread thread ? thread.fallbacks : ATTACHED.get();
        if (counter != null) {
            counter.count++;
        }
        return counter != null;
    }
}
