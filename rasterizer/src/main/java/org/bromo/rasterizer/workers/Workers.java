package org.bromo.rasterizer.workers;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.Hotness;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.Watchdog;
import org.jspecify.annotations.Nullable;

/** Runs the parts of a job on all workers. The calling thread is one of them, and all devices share the others. */
public final class Workers {
    /** A thread spins for about 30 µs, since the next phase of a frame usually begins sooner than it could wake. */
    private static final int SPINS = 1000;

    /** Each thread that joins a job wakes this many more, so that many wake in a few steps. */
    private static final int WAKES = 2;

    /**
     * This lock is taken only to post or withdraw a job and to start a thread. Helpers read the arrays without it,
     * since those are replaced whole.
     */
    private static final Object LOCK = new Object();

    private static final ArrayDeque<RegisterFile> SPARE_REGISTERS = new ArrayDeque<>();
    private static volatile Job[] open = {};
    private static volatile Helper[] helpers = {};

    private Workers() {}

    /** One part of a job. */
    public interface Task {
        void run(RegisterFile registers, int index);
    }

    private static final class Job {
        final Task task;
        final int count;
        final Thread owner = Thread.currentThread();
        final Watchdog watch = Watchdog.ofThisThread();
        final AtomicLong next = new AtomicLong();
        final AtomicInteger joined = new AtomicInteger();
        volatile @Nullable Throwable fault;

        Job(Task task, int count) {
            this.task = task;
            this.count = count;
        }

        long left() {
            return count - next.get();
        }

        void work(RegisterFile registers) {
            try {
                wake(Math.min(left() - 1, WAKES));
                registers.watchdog = watch;
                registers.realign();
                for (long index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                    task.run(registers, (int) index);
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
        if (count == 0) {
            return;
        }
        Job job = new Job(task, count);
        RegisterFile registers = post(job);
        job.work(registers);
        withdraw(job, registers);
        for (int spins = 0; job.joined.get() > 0; spins++) {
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

    /** Opens a job to the helpers, and returns a register file for the job's owner. */
    private static RegisterFile post(Job job) {
        synchronized (LOCK) {
            RegisterFile registers = SPARE_REGISTERS.isEmpty() ? new RegisterFile() : SPARE_REGISTERS.pop();
            Job[] more = Arrays.copyOf(open, open.length + 1);
            more[open.length] = job;
            open = more;
            return registers;
        }
    }

    private static void withdraw(Job job, RegisterFile registers) {
        synchronized (LOCK) {
            Job[] rest = new Job[open.length - 1];
            int kept = 0;
            for (Job other : open) {
                if (!other.equals(job)) {
                    rest[kept++] = other;
                }
            }
            open = rest;
            SPARE_REGISTERS.push(registers);
        }
    }

    /** Wakes idle helpers, and starts new ones while there are too few. */
    private static void wake(long wanted) {
        long left = wanted;
        Helper[] known = helpers;
        for (int i = 0; i < known.length && left > 0; i++) {
            left -= known[i].wake() ? 1 : 0;
        }
        for (; left > 0 && helpers.length < count() - 1; left--) {
            synchronized (LOCK) {
                if (helpers.length < count() - 1) {
                    Helper[] more = Arrays.copyOf(helpers, helpers.length + 1);
                    more[helpers.length] = new Helper(more.length);
                    more[helpers.length].start();
                    helpers = more;
                }
            }
        }
    }

    private static final class Helper extends Thread {
        private final RegisterFile registers = new RegisterFile();
        private final AtomicBoolean parked = new AtomicBoolean();

        Helper(int number) {
            super(null, null, "bromo-worker-".concat(Integer.toString(number)), Routine.STACK_BYTES);
            setDaemon(true);
        }

        boolean wake() {
            boolean woken = parked.get() && parked.compareAndSet(true, false);
            if (woken) {
                LockSupport.unpark(this);
            }
            return woken;
        }

        @Override
        public void run() {
            Hotness.addSpareCores(-1);
            while (true) {
                Job job = awaitJob();
                // A helper that joins after the owner has stopped waiting finds no index left.
                job.joined.incrementAndGet();
                job.work(registers);
                if (job.joined.decrementAndGet() == 0) {
                    LockSupport.unpark(job.owner);
                }
            }
        }

        private Job awaitJob() {
            for (int spins = 0; ; spins++) {
                for (Job job : open) {
                    if (job.left() > 0) {
                        parked.set(false);
                        return job;
                    }
                }
                if (spins < SPINS) {
                    Thread.onSpinWait();
                } else if (spins == SPINS) {
                    // The helper looks once more, for a job that was posted before this flag could be seen.
                    parked.set(true);
                } else {
                    Hotness.addSpareCores(1);
                    while (parked.get()) {
                        LockSupport.park(LOCK);
                    }
                    Hotness.addSpareCores(-1);
                    spins = 0;
                }
            }
        }
    }
}
