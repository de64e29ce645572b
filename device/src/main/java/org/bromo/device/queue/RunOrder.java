package org.bromo.device.queue;

import java.util.ArrayDeque;
import java.util.Iterator;
import org.bromo.device.sync.Monitor;
import org.bromo.device.sync.TimePoint;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a device's jobs runs, one at a time. The device's monitor guards it.
 *
 * <p>A job takes its place in line once the earlier jobs of its queue have theirs, and each semaphore that it waits for
 * is signalled or will be by a job in line. How far the device has come makes no difference to that, so the order
 * follows from the program's calls alone.
 */
final class RunOrder {
    private final Monitor monitor;
    private final ArrayDeque<Job> waiting = new ArrayDeque<>();
    private final ArrayDeque<Job> line = new ArrayDeque<>();
    private @Nullable Job running;

    RunOrder(Monitor monitor) {
        this.monitor = monitor;
    }

    void add(Job job) {
        waiting.add(job);
        admit();
    }

    /** Puts in line all the jobs that can take their places. */
    void admit() {
        for (boolean progress = true; progress && !waiting.isEmpty(); ) {
            progress = false;
            int blockedQueues = 0;
            for (Iterator<Job> jobs = waiting.iterator(); jobs.hasNext(); ) {
                Job job = jobs.next();
                if ((blockedQueues >> job.queue & 1) == 0 && (monitor.isLost() || isSureToRun(job))) {
                    jobs.remove();
                    line.add(job);
                    progress = true;
                } else {
                    blockedQueues |= 1 << job.queue;
                }
            }
        }
    }

    private boolean isSureToRun(Job job) {
        for (TimePoint point : job.submission.waits()) {
            boolean promised = point.holds();
            for (Iterator<Job> earlier = line.descendingIterator(); !promised && earlier.hasNext(); ) {
                promised = earlier.next().signals(point);
            }
            if (!promised) {
                return false;
            }
        }
        return true;
    }

    /** Starts or resumes the job if no other runs and it is the first in line that can, and says whether it did. */
    @SuppressWarnings("ReferenceEquality")
    boolean takeTurn(Job wanted) {
        if (running != null) {
            return false;
        }
        admit();
        int blockedQueues = 0;
        for (Job job : line) {
            if ((blockedQueues >> job.queue & 1) == 0 && (monitor.isLost() || job.canRun())) {
                running = job == wanted ? job : null;
                break;
            }
            blockedQueues |= 1 << job.queue;
        }
        return running != null;
    }

    /** Says whether no job runs, and none can. */
    boolean isAtRest() {
        admit();
        int blockedQueues = 0;
        for (Job job : line) {
            if ((blockedQueues >> job.queue & 1) == 0 && job.canRun()) {
                return false;
            }
            blockedQueues |= 1 << job.queue;
        }
        return running == null;
    }

    /** Returns the job whose commands are running. One that waits for an event is not running. */
    @Nullable
    Job running() {
        return running;
    }

    /** Lets the other queues go on until the condition holds. */
    void pause(Job job, Monitor.Condition condition) {
        job.pause = condition;
        running = null;
    }

    void end(Job job) {
        line.remove(job);
        running = null;
    }
}
