package org.bromo.device.queue;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.sync.Monitor;
import org.bromo.device.sync.TimePoint;
import org.jspecify.annotations.Nullable;

/** A submission that has not ended. The device's monitor guards it. */
final class Job {
    /** The number of the job's queue among those of the device. */
    final int queue;

    final Submission submission;

    /** The job's place among all that the device has been given. */
    final long serial;

    final List<PendingWork.Kept> kept = new ArrayList<>();

    /** What the job's commands last stopped to wait for, such as an event. */
    Monitor.@Nullable Condition pause;

    Job(int queue, Submission submission, long serial) {
        this.queue = queue;
        this.submission = submission;
        this.serial = serial;
    }

    boolean canRun() {
        if (pause != null) {
            return pause.holds();
        }
        for (TimePoint point : submission.waits()) {
            if (!point.holds()) {
                return false;
            }
        }
        return true;
    }

    /** Whether the point will have been reached when this job has ended. */
    @SuppressWarnings("ReferenceEquality")
    boolean signals(TimePoint wanted) {
        for (TimePoint point : submission.signals()) {
            if (point.payload() == wanted.payload() && Long.compareUnsigned(point.value(), wanted.value()) >= 0) {
                return true;
            }
        }
        return false;
    }
}
