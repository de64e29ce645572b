package org.bromo.device.sync;

import static org.lwjgl.vulkan.VK10.VK_ERROR_DEVICE_LOST;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;
import static org.lwjgl.vulkan.VK10.VK_TIMEOUT;

import java.util.concurrent.TimeUnit;

/**
 * The one lock of a device. Every wait sleeps on it and every change wakes it, so a wait can span several objects, and
 * losing the device ends them all.
 */
public final class Monitor {
    /**
     * A time-out that never expires. Vulkan's time-outs are unsigned, so those past 292 years are negative here and
     * never expire either.
     */
    public static final long FOREVER = -1;

    private static volatile boolean anyHasFailed;

    private volatile boolean lost;

    /** Something to wait for. It is tested with the monitor held. */
    public interface Condition {
        boolean holds();

        /** Arranges for the monitor to be woken, where a change may come from outside the device. */
        default void beforeSleep() {}
    }

    /** Waits for a condition, and returns {@code VK_SUCCESS}, {@code VK_TIMEOUT} or {@code VK_ERROR_DEVICE_LOST}. */
    public synchronized int await(Condition condition, long nanoseconds) {
        long start = System.nanoTime();
        while (!lost && !condition.holds()) {
            long left = nanoseconds < 0 ? Long.MAX_VALUE : nanoseconds - (System.nanoTime() - start);
            if (left <= 0) {
                return VK_TIMEOUT;
            }
            condition.beforeSleep();
            sleep(left);
        }
        return unlessLost(VK_SUCCESS);
    }

    /** Sleeps until the next change, or for at most that long. The caller holds the monitor. */
    public void sleep(long nanoseconds) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanoseconds);
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts the renderer's threads", e);
        }
    }

    /** Makes every waiter test its condition again. */
    public synchronized void wake() {
        notifyAll();
    }

    /** Loses the device to a fault, unless it has been closed. */
    public void lose() {
        if (!lost) {
            anyHasFailed = true;
        }
        close();
    }

    /** Whether any device of this process has been lost to a fault. */
    public static boolean anyHasFailed() {
        return anyHasFailed;
    }

    /** Ends all waits and all work of a device that is going away. */
    public void close() {
        lost = true;
        wake();
    }

    public boolean isLost() {
        return lost;
    }

    /** Returns the given result, or {@code VK_ERROR_DEVICE_LOST} if the device is lost. */
    public int unlessLost(int result) {
        return lost ? VK_ERROR_DEVICE_LOST : result;
    }
}
