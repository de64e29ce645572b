package org.bromo.device.hazards;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.bromo.device.sync.Payload;
import org.bromo.device.sync.TimePoint;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.sanitizer.Category;
import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.AccessType;
import org.bromo.pipeline.shadow.Actor;
import org.bromo.pipeline.shadow.Footprints;
import org.bromo.pipeline.shadow.ShadowMemory;
import org.jspecify.annotations.Nullable;

/**
 * Collects what a device's commands touch, and compares it with the {@link History} once they have ended. The queues'
 * threads call it one at a time, unless a method says otherwise.
 */
public final class Hazards {
    private static final AccessSite TRANSITION = AccessSite.ofFixedFunction(
            "a barrier", "a layout transition", 0, AccessType.LAYOUT_TRANSITION, AccessSite.Order.NONE);

    /** One side of a hazard. */
    public record Party(AccessSite site, Actor actor, int queue) {}

    /** The receiver of hazards, with the first address of each. */
    public interface Witness {
        void hazard(Party earlier, Party later, long address);
    }

    private record Pending(Stretch stretch, Footprints footprints) {}

    public final Clocks clocks = new Clocks();

    private final ShadowMemory memory;
    private final OrderLog log = new OrderLog();
    private final History history;
    private final boolean isOn = Category.HAZARD.isOn();
    private final List<Pending> pending = new ArrayList<>();
    private final ConcurrentLinkedQueue<long[]> freed = new ConcurrentLinkedQueue<>();

    /** The position of each event's signal, while it is set by a command. */
    private final Map<Payload, Long> events = new WeakHashMap<>();

    private @Nullable Footprints open;
    private int queue;
    private long subpasses;
    private long subpass;

    public Hazards(ShadowMemory memory, Witness witness) {
        this.memory = memory;
        history = new History(log, witness);
    }

    public void turnTo(int next) {
        close();
        queue = next;
    }

    /** Returns the footprints of the stretch that is open, or of a new one. */
    public Footprints footprints() {
        if (open == null) {
            open = new Footprints(memory);
            pending.add(new Pending(clocks.next(queue, log.end(), subpass), open));
        }
        return open;
    }

    /** Ends the open stretch, since the commands to come may be hazards to it. */
    public void close() {
        open = null;
    }

    /** Checks the stretches so far, whose commands must have ended. */
    public void settle() {
        close();
        for (long[] range = freed.poll(); range != null; range = freed.poll()) {
            history.forget(range[0], range[1]);
        }
        for (int i = 0; isOn && i < pending.size(); i++) {
            history.add(pending.get(i).stretch, pending.get(i).footprints.take());
        }
        pending.clear();
    }

    /** Notes that memory is gone. Any thread may call this. */
    public void forget(long address, long bytes) {
        freed.add(new long[] {address, bytes});
    }

    /** Begins a subpass, or goes on with the latest. */
    public void beginSubpass(boolean resumes) {
        close();
        subpass = resumes ? subpasses : ++subpasses;
    }

    public void endSubpass() {
        close();
        subpass = 0;
    }

    /** Begins a submission, given the host's clock when it was submitted and the stages that each wait holds back. */
    public void begin(long[] hostClock, Map<TimePoint, Long> waits) {
        close();
        clocks.follow(queue, hostClock);
        waits.forEach((point, stages) -> {
            Clocks.Signal signal = clocks.await(queue, point);
            if (signal != null) {
                Barrier all = new Barrier(signal.stages(), Barrier.ANY_ACCESS, stages, Barrier.ANY_ACCESS);
                log.add(queue, List.of(all), new long[] {signal.position()}, true);
            }
        });
    }

    /** Ends a submission, given the stages that each signal waits for. */
    public void end(Map<TimePoint, Long> signals) {
        close();
        if (!signals.isEmpty()) {
            long position = log.signal(queue);
            signals.forEach((point, stages) -> clocks.signal(queue, point, position, stages));
        }
    }

    public void setEvent(TimePoint point) {
        close();
        if (point.value() == 0) {
            events.remove(point.payload());
        } else {
            events.put(point.payload(), log.signal(queue));
        }
    }

    /**
     * Follows one command's barriers. A wait for an event that the host has set acts as a pipeline barrier.
     *
     * @param awaited the events that it waits for
     */
    public void add(List<Barrier> barriers, List<TimePoint> awaited, Supplier<Actor> command) {
        close();
        if (barriers.isEmpty()) {
            return;
        }
        boolean byHost = awaited.stream().anyMatch(point -> !events.containsKey(point.payload()));
        if (byHost) {
            clocks.follow(queue, clocks.ofHost());
        }
        long[] signals = awaited.isEmpty() || byHost
                ? null
                : awaited.stream()
                        .mapToLong(point -> Objects.requireNonNull(events.get(point.payload())))
                        .toArray();
        log.add(queue, barriers, signals, false);
        Actor actor = null;
        for (Barrier barrier : barriers) {
            Barrier.Transition transition = barrier.transition();
            for (Surface surface : transition == null ? List.<Surface>of() : transition.surfaces()) {
                actor = actor != null ? actor : command.get();
                footprints().of(TRANSITION).add(surface.address(), surface.bytes(), actor);
            }
        }
        close();
    }
}
