package org.bromo.device.sync;

import java.util.List;

/** A value on a timeline, to wait for or to signal. */
public record TimePoint(Timeline timeline, long value) implements Monitor.Condition {
    @Override
    public boolean holds() {
        return Long.compareUnsigned(timeline.value(), value) >= 0;
    }

    public void signal() {
        timeline.set(value);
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
    }
}
