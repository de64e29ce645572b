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

    private volatile boolean lost;

    /** Something to wait for. It is tested with the monitor held. */
    public interface Condition {
        boolean holds();
    }

    /** Waits for a condition, and returns {@code VK_SUCCESS}, {@code VK_TIMEOUT} or {@code VK_ERROR_DEVICE_LOST}. */
    public synchronized int await(Condition condition, long nanoseconds) {
        long start = System.nanoTime();
        boolean interrupted = false;
        int result = VK_SUCCESS;
        while (!lost && !condition.holds()) {
            long left = nanoseconds < 0 ? Long.MAX_VALUE : nanoseconds - (System.nanoTime() - start);
            if (left <= 0) {
                result = VK_TIMEOUT;
                break;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                // Vulkan has no result for a Java host's interrupt, so the wait goes on and the flag is set again
                // later.
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return lost ? VK_ERROR_DEVICE_LOST : result;
    }

    /** Makes every waiter test its condition again. */
    public synchronized void wake() {
        notifyAll();
    }

    public void lose() {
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
