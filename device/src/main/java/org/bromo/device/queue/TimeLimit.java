package org.bromo.device.queue;

import java.math.BigDecimal;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.runtime.Watchdog;
import org.jspecify.annotations.Nullable;

/** Holds a device's work to {@code BROMO_TIMEOUT}. Without that setting it does nothing, and no thread starts. */
final class TimeLimit {
    private final long nanoseconds = Settings.current().timeoutNanos();
    private final Watchdog watchdog;
    private @Nullable Future<?> alarm;

    private static final class Alarms {
        static final ScheduledThreadPoolExecutor CLOCK = new ScheduledThreadPoolExecutor(
                1, Thread.ofPlatform().name("bromo-timeout").daemon().factory());

        static {
            CLOCK.setRemoveOnCancelPolicy(true);
        }

        static Future<?> set(Watchdog watchdog, long nanoseconds) {
            return CLOCK.schedule(watchdog::alarm, nanoseconds, TimeUnit.NANOSECONDS);
        }
    }

    TimeLimit(Watchdog watchdog) {
        this.watchdog = watchdog;
    }

    /** Gives the work that comes next the whole of the time limit. */
    void restart() {
        if (nanoseconds > 0) {
            stop();
            watchdog.allow(nanoseconds);
            alarm = Alarms.set(watchdog, nanoseconds);
        }
    }

    void stop() {
        if (alarm != null) {
            alarm.cancel(false);
        }
    }

    String describe(Watchdog.StoppedException stop) {
        String seconds = BigDecimal.valueOf(nanoseconds, 9).stripTrailingZeros().toPlainString();
        return "a submission ran for longer than BROMO_TIMEOUT=" + seconds + ", in " + stop.getMessage();
    }
}
