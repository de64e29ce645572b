package org.bromo.device.queue;

import static org.lwjgl.vulkan.VK10.VK_SUCCESS;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;
import org.bromo.device.handles.CommandErrors;
import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.memory.JavaHeapTrimmer;
import org.bromo.device.sync.Monitor;
import org.bromo.device.sync.TimePoint;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.Watchdog;
import org.jspecify.annotations.Nullable;

/**
 * A {@code VkQueue}. It runs submissions one after another on a thread of its own, which starts with the first of them.
 */
public final class Queue extends DispatchableObject {
    /** The threads that have not ended, which may outlive their devices. */
    private static final Set<Thread> THREADS = new HashSet<>();

    private final Queues device;
    private final Monitor monitor;
    private final int number;
    private final ArrayDeque<Job> jobs = new ArrayDeque<>();

    private @Nullable Thread thread;

    Queue(long physicalDevice, Queues device, int number) {
        super(physicalDevice);
        this.device = device;
        this.number = number;
        monitor = device.monitor;
    }

    /** Adds a submission, and returns {@code VK_SUCCESS} or {@code VK_ERROR_DEVICE_LOST}. */
    public int submit(Submission submission) {
        device.host().submitted(submission);
        synchronized (monitor) {
            if (!monitor.isLost()) {
                if (thread == null) {
                    Thread started = new Runner();
                    synchronized (THREADS) {
                        started.start();
                        THREADS.add(started);
                    }
                    thread = started;
                    device.threadStarted();
                }
                jobs.add(device.pending.add(number, submission));
                monitor.wake();
            }
            return monitor.unlessLost(VK_SUCCESS);
        }
    }

    public int waitIdle() {
        int result = monitor.await(new Idle(), Monitor.FOREVER);
        device.host().sawIdle(this);
        return result;
    }

    /** Returns the queue's number among all of its device's, which go family by family. */
    public int number() {
        return number;
    }

    /** Blocks the running commands until the condition holds or the device is lost. Other queues run meanwhile. */
    void pauseUntil(Monitor.Condition condition) {
        synchronized (monitor) {
            if (!condition.holds()) {
                device.timeLimit.stop();
                device.order.pause(jobs.getFirst(), condition);
                monitor.wake();
                monitor.await(condition, Monitor.FOREVER);
                awaitTurn(jobs.getFirst());
            }
        }
        beginTurn();
    }

    /** Returns the next job once it may run, or null once the device is closed and this queue has none left. */
    private @Nullable Job next() {
        synchronized (monitor) {
            while (jobs.isEmpty() && !device.isClosed()) {
                monitor.sleep(Long.MAX_VALUE);
            }
            Job job = jobs.peekFirst();
            if (job != null) {
                for (TimePoint point : job.submission.waits()) {
                    monitor.await(point, Monitor.FOREVER);
                }
                awaitTurn(job);
            }
            return job;
        }
    }

    /** The caller holds the monitor. Even the queues of a lost device take turns to drop their work. */
    private void awaitTurn(Job job) {
        while (!device.order.takeTurn(job)) {
            monitor.sleep(Long.MAX_VALUE);
        }
    }

    private void beginTurn() {
        device.timeLimit.restart();
        device.observers.turnBegan(this);
    }

    /** Waits for the threads of all queues, each of which must have been stopped. */
    public static void awaitThreads() throws InterruptedException {
        synchronized (THREADS) {
            while (!THREADS.isEmpty()) {
                THREADS.wait();
            }
        }
    }

    @Override
    protected void commandFailed(int result) {
        monitor.lose();
    }

    private final class Idle implements Monitor.Condition {
        @Override
        public boolean holds() {
            return jobs.isEmpty();
        }
    }

    private final class Runner extends Thread implements Watchdog.Keeper {
        private final Execution execution = new Execution(Queue.this, device);

        Runner() {
            super(null, null, "bromo-queue", Routine.STACK_BYTES, false);
            setDaemon(true);
        }

        @Override
        public Watchdog watchdog() {
            return device.watchdog;
        }

        @Override
        public void run() {
            for (Job job = next(); job != null; job = next()) {
                try {
                    execute(job.submission);
                } catch (Throwable fault) {
                    lose(fault);
                }
                device.timeLimit.stop();
                complete(job);
                JavaHeapTrimmer.collectIfDue();
            }
            execution.close();
            device.threadEnded();
            synchronized (THREADS) {
                THREADS.remove(this);
                THREADS.notifyAll();
            }
        }

        /**
         * Loses the device (Vulkan, "Lost Device"). The message comes first, since the program may exit as soon as it
         * learns of the loss.
         */
        private void lose(Throwable fault) {
            try {
                device.observers.submissionFailed();
                if (!(fault instanceof Watchdog.StoppedException stop)) {
                    tell(CommandErrors.describe(fault));
                } else if (!monitor.isLost()) {
                    tell(device.timeLimit.describe(stop));
                }
            } finally {
                monitor.lose();
            }
        }

        private void tell(String cause) {
            execution.labels().message("device lost: " + cause, Queue.this).sendError();
        }

        private void execute(Submission submission) {
            beginTurn();
            device.observers.submissionBegan(submission);
            try {
                execution.pullImports(submission);
                for (Command command : submission.commands()) {
                    if (!execution.isLost()) {
                        command.execute(execution);
                    }
                }
                execution.finish();
            } finally {
                execution.pushImports();
            }
            device.observers.submissionEnded();
        }

        /**
         * Ends a submission and signals in one critical section, so that a program that sees its fence also finds the
         * queue idle.
         */
        private void complete(Job job) {
            synchronized (monitor) {
                device.pending.end(job);
                jobs.removeFirst();
                for (TimePoint point : job.submission.signals()) {
                    point.signal();
                }
                monitor.wake();
            }
        }
    }
}
