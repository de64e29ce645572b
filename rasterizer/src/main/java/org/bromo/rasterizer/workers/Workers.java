package org.bromo.rasterizer.workers;

import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.run.Routine;
import org.jspecify.annotations.Nullable;

/** Runs the parts of a job on all workers. The calling thread is one of them, and all devices share the others. */
public final class Workers {
    /** About 30 µs: the next phase of a frame usually begins sooner than a parked thread could wake. */
    private static final int SPINS = 1000;

    private static final Object LOCK = new Object();
    private static final ArrayDeque<Job> OPEN = new ArrayDeque<>();
    private static final ArrayDeque<Thread> PARKED = new ArrayDeque<>();
    private static final ArrayDeque<Frame> SPARE_FRAMES = new ArrayDeque<>();
    private static final AtomicInteger POSTED = new AtomicInteger();
    private static int threads;

    private Workers() {}

    /** One part of a job. */
    public interface Task {
        void run(Frame frame, int index);
    }

    private static final class Job {
        final Task task;
        final int count;
        final Thread owner = Thread.currentThread();
        final AtomicLong next = new AtomicLong();
        final AtomicInteger helpers = new AtomicInteger();
        volatile @Nullable Throwable fault;

        Job(Task task, int count) {
            this.task = task;
            this.count = count;
        }

        void work(Frame frame) {
            try {
                frame.realign();
                for (long index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                    task.run(frame, (int) index);
                }
            } catch (RuntimeException | Error e) {
                fault = e;
                next.set(count);
            }
        }
    }

    public static int count() {
        return Settings.current().threads();
    }

    /**
     * Runs a task for each index below {@code count}, starting them in order, and returns when all have ended. If one
     * throws, the rest are dropped and this throws the same.
     */
    public static void forEach(int count, Task task) {
        Job job = new Job(task, count);
        int helpers = Math.min(count, count()) - 1;
        Frame frame;
        synchronized (LOCK) {
            frame = SPARE_FRAMES.isEmpty() ? new Frame() : SPARE_FRAMES.pop();
            if (helpers > 0) {
                post(job, helpers);
            }
        }
        job.work(frame);
        synchronized (LOCK) {
            OPEN.remove(job);
            SPARE_FRAMES.push(frame);
        }
        for (int spins = 0; job.helpers.get() > 0; spins++) {
            if (spins < SPINS) {
                Thread.onSpinWait();
            } else {
                LockSupport.park(job);
            }
        }
        Throwable fault = job.fault;
        if (fault instanceof Error error) {
            throw error;
        }
        if (fault instanceof RuntimeException exception) {
            throw exception;
        }
    }

    private static void post(Job job, int helpers) {
        while (threads < helpers) {
            new Helper(threads + 1).start();
            threads++;
        }
        OPEN.add(job);
        POSTED.incrementAndGet();
        for (int i = 0; i < helpers && !PARKED.isEmpty(); i++) {
            LockSupport.unpark(PARKED.pop());
        }
    }

    private static final class Helper extends Thread {
        private final Frame frame = new Frame();

        Helper(int number) {
            super(null, null, "bromo-worker-".concat(Integer.toString(number)), Routine.STACK_BYTES);
            setDaemon(true);
        }

        @Override
        public void run() {
            while (true) {
                int posted = POSTED.get();
                Job job = takeJob();
                if (job == null) {
                    awaitPost(posted);
                    continue;
                }
                job.work(frame);
                if (job.helpers.decrementAndGet() == 0) {
                    LockSupport.unpark(job.owner);
                }
            }
        }

        private @Nullable Job takeJob() {
            synchronized (LOCK) {
                for (Job job : OPEN) {
                    if (job.next.get() < job.count) {
                        job.helpers.incrementAndGet();
                        return job;
                    }
                }
                return null;
            }
        }

        private void awaitPost(int posted) {
            for (int spins = 0; spins < SPINS; spins++) {
                if (POSTED.get() != posted) {
                    return;
                }
                Thread.onSpinWait();
            }
            synchronized (LOCK) {
                if (POSTED.get() != posted) {
                    return;
                }
                PARKED.remove(this);
                PARKED.push(this);
            }
            LockSupport.park(LOCK);
        }
    }
}
