package org.bromo.device.queue;

import java.util.ArrayDeque;
import java.util.Iterator;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.FreedResource;
import org.bromo.device.memory.MemoryUse;
import org.bromo.device.memory.Releasable;
import org.jspecify.annotations.Nullable;

/**
 * A device's submissions that have not ended, and the freed memory that each keeps. The device's monitor guards it.
 *
 * <p>Two rules keep the renderer safe: memory stays while a command holds a plain address in it, and while a running
 * shader could have found one. Keeping memory for the shaders of work that waits only forgives a program that frees too
 * early.
 */
final class PendingWork {
    private static final int NO_QUEUE = -1;

    private final ArrayDeque<Job> jobs = new ArrayDeque<>();
    private final RunOrder order;
    private long lastSerial;

    /** Freed memory, which stays for the jobs up to that serial number that have at least that use of it. */
    record Kept(Releasable memory, long lastSerial, MemoryUse least) {}

    PendingWork(RunOrder order) {
        this.order = order;
    }

    Job add(int queue, Submission submission) {
        Job job = new Job(queue, submission, ++lastSerial);
        jobs.add(job);
        order.add(job);
        return job;
    }

    boolean isEmpty() {
        return jobs.isEmpty();
    }

    /** Ends the running job. It was the last user on its own queue of what it kept, but other queues may have more. */
    void end(Job job) {
        jobs.remove(job);
        order.end(job);
        for (Kept kept : job.kept) {
            keepOrRelease(kept, job.queue);
        }
    }

    void releaseAfterAll(Releasable memory) {
        keepOrRelease(new Kept(memory, lastSerial, MemoryUse.NONE), NO_QUEUE);
    }

    void releaseWhenUnused(Releasable memory) {
        keepOrRelease(new Kept(memory, lastSerial, MemoryUse.INDIRECT), NO_QUEUE);
    }

    private void keepOrRelease(Kept kept, int exceptQueue) {
        Job user = lastUser(kept, exceptQueue);
        if (user == null) {
            kept.memory.release();
        } else {
            user.kept.add(kept);
        }
    }

    /**
     * Returns the last job that needs the memory. For the one that is running, any use counts. One that was submitted
     * after the freeing counts only if it has begun, since it then no longer checks that its memory exists.
     */
    @SuppressWarnings("ReferenceEquality")
    private @Nullable Job lastUser(Kept kept, int exceptQueue) {
        FreedResource freed = null;
        for (Iterator<Job> earlier = jobs.descendingIterator(); earlier.hasNext(); ) {
            Job job = earlier.next();
            if (job.queue == exceptQueue || (job.serial > kept.lastSerial && job.pause == null)) {
                continue;
            }
            if (kept.least == MemoryUse.NONE) {
                return job;
            }
            freed = freed == null ? new FreedResource(kept.memory) : freed;
            if (job.submission.use(freed).isAtLeast(job == order.running() ? MemoryUse.STRAY : kept.least)) {
                return job;
            }
        }
        return null;
    }

    boolean keepsDeviceMemory() {
        for (Job job : jobs) {
            for (Kept kept : job.kept) {
                if (kept.memory instanceof DeviceMemory) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Releases the device memory that safety does not need, and returns whether there was any. No job may be running. */
    boolean releaseSpare() {
        boolean any = false;
        for (Job job : jobs) {
            for (int i = job.kept.size() - 1; i >= 0; i--) {
                if (job.kept.get(i).memory instanceof DeviceMemory memory
                        && lastUser(new Kept(memory, lastSerial, MemoryUse.DIRECT), NO_QUEUE) == null) {
                    job.kept.remove(i).memory.release();
                    any = true;
                }
            }
        }
        return any;
    }
}
