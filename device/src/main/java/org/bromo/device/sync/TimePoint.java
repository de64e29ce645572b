package org.bromo.device.sync;

import java.util.List;

/** A value of a payload, to wait for or to signal. */
public record TimePoint(Payload payload, long value) implements Monitor.Condition {
    @Override
    public boolean holds() {
        return Long.compareUnsigned(payload.value(), value) >= 0;
    }

    @Override
    public void beforeSleep() {
        payload.watch();
    }

    public void signal() {
        payload.set(value);
    }

    /** A condition that holds once all of the points are reached or, if {@code all} is false, once any of them is. */
    public record Several(List<TimePoint> points, boolean all) implements Monitor.Condition {
        @Override
        public boolean holds() {
            for (TimePoint point : points) {
                if (point.holds() != all) {
                    return !all;
                }
            }
            return all;
        }

        @Override
        public void beforeSleep() {
            for (TimePoint point : points) {
                point.beforeSleep();
            }
        }
    }
}
