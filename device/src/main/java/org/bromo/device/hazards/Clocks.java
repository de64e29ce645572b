package org.bromo.device.hazards;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Map;
import java.util.WeakHashMap;
import org.bromo.device.resources.Image;
import org.bromo.device.sync.Monitor;
import org.bromo.device.sync.Payload;
import org.bromo.device.sync.SharedPayload;
import org.bromo.device.sync.TimePoint;
import org.jspecify.annotations.Nullable;

/**
 * Follows which work the host has waited for. A <em>clock</em> has the serial number of a {@link Stretch} for each queue,
 * and is never changed. Work that the host submits comes after all that its clock covers (Vulkan, "Fences").
 */
public final class Clocks {
    /** A timeline's older signals stand in for none, so a wait for one of them finds a later one. */
    private static final int MOST_SIGNALS = 256;

    /**
     * A queue's signal of a semaphore or a fence.
     *
     * @param position its place in the {@link OrderLog}
     * @param reached all work that is over when it happens
     * @param awaited what the host had waited for before that work
     */
    record Signal(long value, long position, long stages, long[] reached, long[] awaited) {}

    private final Map<Payload, ArrayDeque<Signal>> signals = new WeakHashMap<>();
    private final Map<Image, long[]> presents = new WeakHashMap<>();
    private final long[][] reached = new long[OrderLog.QUEUES][OrderLog.QUEUES];
    private final long[][] awaited = new long[OrderLog.QUEUES][OrderLog.QUEUES];
    private long[] host = new long[OrderLog.QUEUES];
    private long serial;

    private static long[] later(long[] one, long[] other) {
        long[] both = one.clone();
        Arrays.setAll(both, queue -> Math.max(one[queue], other[queue]));
        return both;
    }

    private long[] everything() {
        long[] all = new long[OrderLog.QUEUES];
        Arrays.fill(all, serial);
        return all;
    }

    private long[] reached(int queue) {
        long[] clock = later(reached[queue], awaited[queue]);
        clock[queue] = serial;
        return clock;
    }

    public synchronized long[] ofHost() {
        return host;
    }

    synchronized Stretch next(int queue, long position, long subpass) {
        return new Stretch(queue, ++serial, position, subpass, awaited[queue]);
    }

    /** Lets a queue's next work come after what a clock of the host covers. */
    synchronized void follow(int queue, long[] clock) {
        awaited[queue] = later(awaited[queue], clock);
    }

    /** Notes a queue's wait, and returns the signal that ends it unless the host or another device has given that. */
    synchronized @Nullable Signal await(int queue, TimePoint point) {
        Signal signal = find(point);
        if (point.payload() instanceof SharedPayload || signal == null) {
            follow(queue, point.payload() instanceof SharedPayload ? everything() : host);
            return null;
        }
        reached[queue] = later(reached[queue], signal.reached);
        follow(queue, signal.awaited);
        return signal;
    }

    synchronized void signal(int queue, TimePoint point, long position, long stages) {
        ArrayDeque<Signal> known = signals.computeIfAbsent(point.payload(), _ -> new ArrayDeque<>(2));
        if (!known.isEmpty() && Long.compareUnsigned(point.value(), known.getLast().value) <= 0) {
            known.clear();
        } else if (known.size() == MOST_SIGNALS) {
            known.removeFirst();
        }
        known.add(new Signal(point.value(), position, stages, reached(queue), awaited[queue]));
    }

    private @Nullable Signal find(TimePoint point) {
        for (Signal signal : signals.getOrDefault(point.payload(), new ArrayDeque<>(0))) {
            if (Long.compareUnsigned(signal.value, point.value()) >= 0) {
                return signal;
            }
        }
        return null;
    }

    /** Notes that the host has seen a condition hold. Of one that is no signal, all is assumed that has run so far. */
    public synchronized void hostSaw(Monitor.Condition condition) {
        if (condition instanceof TimePoint.Several several) {
            several.points().stream().filter(TimePoint::holds).forEach(this::hostSaw);
        } else if (condition instanceof TimePoint point && !(point.payload() instanceof SharedPayload)) {
            Signal signal = find(point);
            ArrayDeque<Signal> known = signals.get(point.payload());
            signal = signal == null && known != null ? known.peekLast() : signal;
            host = signal == null ? host : later(host, signal.reached);
        } else {
            hostSawAll();
        }
    }

    public synchronized void hostSawAll() {
        host = everything();
    }

    public synchronized void hostSawIdle(int queue) {
        host = later(host, reached(queue));
    }

    public synchronized void presented(int queue, Image image) {
        presents.put(image, reached(queue));
    }

    /** An image can be acquired only after its last present, and so after all that this has waited for. */
    public synchronized void acquired(Image image) {
        host = later(host, presents.getOrDefault(image, host));
    }
}
