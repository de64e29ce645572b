package org.bromo.device.queue;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;

import org.bromo.device.capabilities.QueueFamily;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.Heap;
import org.bromo.device.memory.Releasable;
import org.bromo.device.sync.Monitor;
import org.bromo.pipeline.runtime.Watchdog;
import org.jspecify.annotations.Nullable;

/**
 * A device's queues, and all that they share. They take turns in the {@link RunOrder}, since one submission can keep
 * every worker busy. So the observers and the time limit serve one queue at a time.
 */
public final class Queues {
    private static final long HELD_BACK_NANOS = 1_000_000;

    final Monitor monitor;
    final Heap heap;
    final Watchdog watchdog = new Watchdog();
    final TimeLimit timeLimit = new TimeLimit(watchdog);
    final ObserverList observers = new ObserverList();
    final RunOrder order;
    final PendingWork pending;

    private final long physicalDevice;
    private final @Nullable Queue[] queues = new Queue[QueueFamily.COUNT * QueueFamily.QUEUES_IN_EACH];
    private final BusyWaits busyWaits = new BusyWaits();
    private HostObserver host = new HostObserver.None();
    private int threads;
    private boolean closed;

    public Queues(long physicalDevice, Monitor monitor, Heap heap) {
        this.physicalDevice = physicalDevice;
        this.heap = heap;
        this.monitor = monitor;
        order = new RunOrder(monitor);
        pending = new PendingWork(order);
    }

    /** Adds an observer, which may join in the middle of a submission. */
    public void addObserver(ExecutionObserver observer) {
        observers.add(observer);
    }

    /** Sets the one observer of the host, before the device is used. */
    public void observeHost(HostObserver observer) {
        host = observer;
    }

    public HostObserver host() {
        return host;
    }

    /** Returns a queue, which is made when it is first asked for. */
    public Queue get(int family, int index) {
        if (family < 0 || family >= QueueFamily.COUNT || index < 0 || index >= QueueFamily.QUEUES_IN_EACH) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    "there is no queue " + Integer.toUnsignedString(index) + " in family "
                            + Integer.toUnsignedString(family));
        }
        int number = family * QueueFamily.QUEUES_IN_EACH + index;
        synchronized (monitor) {
            Queue queue = queues[number];
            if (queue == null) {
                queue = new Queue(physicalDevice, this, number);
                queue.handle();
                queues[number] = queue;
            }
            return queue;
        }
    }

    /** Puts in line the work that a signal from the host has freed, before the host's next call can free more. */
    public void hostSignalled() {
        synchronized (monitor) {
            order.admit();
        }
    }

    /**
     * Notes that a poll found nothing new. While work is running, this makes a host in a busy wait sleep until the next
     * change, or for a millisecond.
     *
     * @param subject a number that tells this question from the host's other ones
     */
    public void polledInVain(long subject) {
        synchronized (monitor) {
            if (busyWaits.isBusy(subject, System.nanoTime()) && order.running() != null) {
                monitor.sleep(HELD_BACK_NANOS);
                busyWaits.heldBackUntil(System.nanoTime());
            }
        }
    }

    /** Releases native memory as soon as all work that was submitted before now, and can use it, has ended. */
    public void releaseWhenUnused(Releasable memory) {
        synchronized (monitor) {
            if (observers.readsEarlierAttachments() || (memory instanceof DeviceMemory own && own.hasDependant())) {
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
            Job running = order.running();
            if (running != null) {
                return monitor.await(new Stopped(order, running), Monitor.FOREVER) == VK_SUCCESS;
            }
            return !observers.readsEarlierAttachments() && pending.releaseSpare();
        }
    }

    public int waitIdle() {
        Idle idle = new Idle(pending);
        int result = monitor.await(idle, Monitor.FOREVER);
        host.saw(idle);
        return result;
    }

    /** Waits until all work has ended, except for what cannot go on without the host. */
    public void awaitRest() {
        monitor.await(order::isAtRest, Monitor.FOREVER);
    }

    public void destroy() {
        observers.queuesDestroyed();
        stop();
        for (Queue queue : queues) {
            VulkanObject.destroyIfAny(queue);
        }
    }

    /** Drops the work that is left, and ends every wait. The queues' threads end soon after. */
    public void stop() {
        synchronized (monitor) {
            closed = true;
            // A program that left work waiting for a signal that will never come must not hang here.
            monitor.close();
        }
        watchdog.cancel();
    }

    boolean isClosed() {
        return closed;
    }

    void threadStarted() {
        threads++;
    }

    void threadEnded() {
        synchronized (monitor) {
            if (--threads > 0) {
                return;
            }
        }
        observers.threadsEnded();
    }

    private record Idle(PendingWork pending) implements Monitor.Condition {
        @Override
        public boolean holds() {
            return pending.isEmpty();
        }
    }

    /** This condition holds once the job has ended, or waits for an event. */
    private record Stopped(RunOrder order, Job job) implements Monitor.Condition {
        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean holds() {
            return order.running() != job;
        }
    }
}
