package org.bromo.device.queue;

import java.math.BigDecimal;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.runtime.Watchdog;
import org.jspecify.annotations.Nullable;

/** Holds one queue to {@code BROMO_TIMEOUT}. Without that setting it does nothing, and no thread starts. */
final class TimeLimit {
    private final long nanoseconds = Settings.current().timeoutNanos();
    private final Watchdog watch;
    private @Nullable Future<?> alarm;

    private static final class Alarms {
        static final ScheduledThreadPoolExecutor CLOCK = new ScheduledThreadPoolExecutor(
                1, Thread.ofPlatform().name("bromo-timeout").daemon().factory());

        static {
            CLOCK.setRemoveOnCancelPolicy(true);
        }

        static Future<?> set(Watchdog watch, long nanoseconds) {
            return CLOCK.schedule(watch::alarm, nanoseconds, TimeUnit.NANOSECONDS);
        }
    }

    TimeLimit(Watchdog watch) {
        this.watch = watch;
    }

    /** Gives the coming work the whole time. */
    void restart() {
        if (nanoseconds > 0) {
            stop();
            watch.allow(nanoseconds);
            alarm = Alarms.set(watch, nanoseconds);
        }
    }

    void stop() {
        if (alarm != null) {
            alarm.cancel(false);
        }
    }

    String describe(Watchdog.StoppedException stop) {
        String seconds = BigDecimal.valueOf(nanoseconds, 9).stripTrailingZeros().toPlainString();
        return "a submission ran for longer than BROMO_TIMEOUT=" + seconds + ", in shader " + stop.getMessage();
    }
}
