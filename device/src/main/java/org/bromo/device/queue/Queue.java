package org.bromo.device.queue;

import static org.lwjgl.vulkan.VK10.VK_SUCCESS;

import java.util.HashSet;
import java.util.Set;
import org.bromo.device.handles.CommandErrors;
import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.memory.Heap;
import org.bromo.device.memory.JavaHeapTrimmer;
import org.bromo.device.memory.Releasable;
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

    private final Monitor monitor;
    private final Heap heap;
    private final Watchdog watchdog = new Watchdog();
    private final ObserverList observers = new ObserverList();
    private final PendingWork pending = new PendingWork();

    private @Nullable Thread thread;
    private boolean closed;

    public Queue(long physicalDevice, Monitor monitor, Heap heap) {
        super(physicalDevice);
        this.heap = heap;
        this.monitor = monitor;
    }

    /** Adds an observer. The device does this before the application has the queue's handle. */
    public void addObserver(ExecutionObserver observer) {
        observers.add(observer);
    }

    /** Adds a submission, and returns {@code VK_SUCCESS} or {@code VK_ERROR_DEVICE_LOST}. */
    public int submit(Submission submission) {
        synchronized (monitor) {
            if (!monitor.isLost()) {
                if (thread == null) {
                    Thread started = new Runner();
                    synchronized (THREADS) {
                        started.start();
                        THREADS.add(started);
                    }
                    thread = started;
                }
                pending.add(submission);
                monitor.wake();
            }
            return monitor.unlessLost(VK_SUCCESS);
        }
    }

    /** Releases native memory as soon as all work that was submitted before now, and can use it, has ended. */
    public void releaseWhenUnused(Releasable memory) {
        synchronized (monitor) {
            if (observers.readsEarlierAttachments()) {
                pending.releaseAfterAll(memory);
            } else {
                pending.releaseWhenUnused(memory);
            }
        }
    }

    /** Releases native memory once all work that was submitted before now has ended. */
    public void releaseWhenIdle(Releasable memory) {
        synchronized (monitor) {
            pending.releaseAfterAll(memory);
        }
    }

    /**
     * Gets some freed device memory released early, or waits for running work that may keep some. Returns false if
     * there is nothing more to gain.
     */
    public boolean reclaim() {
        synchronized (monitor) {
            if (!pending.keepsDeviceMemory()) {
                return false;
            }
            if (pending.isRunning()) {
                return monitor.await(new Paused(pending, pending.first()), Monitor.FOREVER) == VK_SUCCESS;
            }
            return !observers.readsEarlierAttachments() && pending.releaseSpare();
        }
    }

    public int waitIdle() {
        return monitor.await(new Idle(), Monitor.FOREVER);
    }

    @Override
    public void destroy() {
        observers.queueDestroyed();
        stop();
        super.destroy();
    }

    /** Drops the work that is left, and ends every wait. The queue's thread ends soon after. */
    public void stop() {
        synchronized (monitor) {
            closed = true;
            // A program that left work waiting for a signal that will never come must not hang here.
            monitor.close();
        }
        watchdog.cancel();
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
            return pending.first() == null;
        }
    }

    /** This condition holds once the submission has ended, or waits for an event. */
    private record Paused(PendingWork pending, @Nullable Submission submission) implements Monitor.Condition {
        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean holds() {
            return !pending.isRunning() || pending.first() != submission;
        }
    }

    private final class Runner extends Thread implements Watchdog.Keeper {
        private final TimeLimit timeLimit = new TimeLimit(watchdog);
        private final Execution execution = new Execution(monitor, pending, heap, timeLimit, observers);

        Runner() {
            super(null, null, "bromo-queue", Routine.STACK_BYTES, false);
            setDaemon(true);
        }

        @Override
        public Watchdog watchdog() {
            return watchdog;
        }

        @Override
        public void run() {
            for (Submission submission = next(); submission != null; submission = next()) {
                try {
                    execute(submission);
                } catch (Throwable fault) {
                    lose(fault);
                }
                timeLimit.stop();
                complete(submission);
                JavaHeapTrimmer.collectIfDue();
            }
            execution.close();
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
                observers.submissionFailed();
                if (!(fault instanceof Watchdog.StoppedException stop)) {
                    tell(CommandErrors.describe(fault));
                } else if (!monitor.isLost()) {
                    tell(timeLimit.describe(stop));
                }
            } finally {
                monitor.lose();
            }
        }

        private void tell(String cause) {
            execution.labels().message("device lost: " + cause, Queue.this).sendError();
        }

        private @Nullable Submission next() {
            synchronized (monitor) {
                while (pending.first() == null && !closed) {
                    monitor.sleep(Long.MAX_VALUE);
                }
                return pending.first();
            }
        }

        private void execute(Submission submission) {
            timeLimit.restart();
            for (TimePoint point : submission.waits()) {
                execution.await(point);
            }
            synchronized (monitor) {
                pending.setRunning(true);
            }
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
            observers.submissionEnded();
        }

        /**
         * Ends a submission and signals in one critical section, so that a program that sees its fence also finds the
         * queue idle.
         */
        private void complete(Submission submission) {
            synchronized (monitor) {
                pending.endFirst();
                for (TimePoint point : submission.signals()) {
                    point.signal();
                }
                monitor.wake();
            }
        }
    }
}
