package org.bromo.device.queue;

import static org.lwjgl.vulkan.VK10.VK_SUCCESS;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.bromo.device.check.Checker;
import org.bromo.device.explain.FrameTracer;
import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.handles.Faults;
import org.bromo.device.memory.Garbage;
import org.bromo.device.memory.Heap;
import org.bromo.device.memory.Releasable;
import org.bromo.device.sync.Monitor;
import org.bromo.device.sync.TimePoint;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.run.Routine;
import org.bromo.pipeline.run.Watch;
import org.bromo.pipeline.trace.TraceRequest;
import org.jspecify.annotations.Nullable;

/** Runs submissions one after another on a thread of its own, which starts with the first. */
public final class Queue extends DispatchableObject {
    private final Monitor monitor;
    private final Heap heap;
    private final Watch watch = new Watch();
    private final @Nullable Checker checker = Settings.current().check() ? new Checker(this) : null;
    private final @Nullable FrameTracer tracer;

    /** Guarded by the monitor. The first entry is the one that is running. */
    private final ArrayDeque<Entry> entries = new ArrayDeque<>();

    private @Nullable Thread thread;
    private boolean closed;

    private record Entry(Submission submission, List<Releasable> releases) {}

    Queue(long physicalDevice, Monitor monitor, Heap heap) {
        super(physicalDevice);
        this.heap = heap;
        this.monitor = monitor;
        String request = System.getProperty(TraceRequest.PROPERTY, System.getenv(TraceRequest.VARIABLE));
        tracer = request == null || request.isEmpty() ? null : new FrameTracer(request);
    }

    /** Returns {@code VK_SUCCESS} or {@code VK_ERROR_DEVICE_LOST}. */
    public int submit(Submission submission) {
        synchronized (monitor) {
            if (!monitor.isLost()) {
                if (thread == null) {
                    Thread started = new Runner();
                    started.start();
                    thread = started;
                }
                entries.add(new Entry(submission, new ArrayList<>()));
                monitor.wake();
            }
            return monitor.unlessLost(VK_SUCCESS);
        }
    }

    /** Releases native memory as soon as all work that was submitted before now has ended. */
    public void releaseWhenUnused(Releasable memory) {
        synchronized (monitor) {
            if (entries.isEmpty()) {
                memory.release();
            } else {
                entries.getLast().releases().add(memory);
            }
        }
    }

    public int waitIdle() {
        return monitor.await(new Idle(), Monitor.FOREVER);
    }

    @Override
    public void destroy() {
        if (checker != null) {
            checker.close();
        }
        synchronized (monitor) {
            closed = true;
            // A program that left work waiting for a signal that will never come must not hang here.
            monitor.lose();
        }
        watch.cancel();
        super.destroy();
    }

    @Override
    protected void commandFailed(int result) {
        monitor.lose();
    }

    private final class Idle implements Monitor.Condition {
        @Override
        public boolean holds() {
            return entries.isEmpty();
        }
    }

    private final class Runner extends Thread implements Watch.Keeper {
        private final TimeLimit timeLimit = new TimeLimit(watch);
        private final Execution execution = new Execution(monitor, heap, timeLimit, tracer, checker);

        Runner() {
            super(null, null, "bromo-queue", Routine.STACK_BYTES, false);
            setDaemon(true);
        }

        @Override
        public Watch watch() {
            return watch;
        }

        @Override
        public void run() {
            for (Entry entry = next(); entry != null; entry = next()) {
                try {
                    execute(entry.submission());
                } catch (Throwable fault) {
                    lose(fault);
                }
                timeLimit.stop();
                complete(entry);
                Garbage.collectIfDue();
            }
            execution.close();
        }

        /** The message comes first, since the program may exit as soon as it learns of the loss. */
        private void lose(Throwable fault) {
            try {
                endChecks();
                if (!(fault instanceof Watch.StoppedException stop)) {
                    tell(Faults.describe(fault));
                } else if (!monitor.isLost()) {
                    tell(timeLimit.describe(stop));
                }
            } finally {
                monitor.lose();
            }
        }

        private void tell(String cause) {
            execution.labels().message("device lost: " + cause, Queue.this).send();
        }

        private @Nullable Entry next() {
            synchronized (monitor) {
                while (entries.isEmpty() && !closed) {
                    try {
                        monitor.wait();
                    } catch (InterruptedException e) {
                        // Only a Java host that interrupts every thread gets here, and its work must still run.
                    }
                }
                return entries.peekFirst();
            }
        }

        private void execute(Submission submission) {
            timeLimit.restart();
            for (TimePoint point : submission.waits()) {
                execution.await(point);
            }
            for (Command command : submission.commands()) {
                if (!execution.isLost()) {
                    command.execute(execution);
                }
            }
            execution.finish();
            endChecks();
            if (tracer != null) {
                tracer.submissionEnded();
            }
        }

        private void endChecks() {
            if (checker != null) {
                checker.endSubmission();
            }
        }

        /** One critical section, so that a program that sees its fence also finds the queue idle. */
        private void complete(Entry entry) {
            synchronized (monitor) {
                entries.removeFirst();
                for (Releasable memory : entry.releases()) {
                    memory.release();
                }
                for (TimePoint point : entry.submission().signals()) {
                    point.signal();
                }
                monitor.wake();
            }
        }
    }
}
