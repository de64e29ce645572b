package org.bromo.device.hazards;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.device.capabilities.QueueFamily;
import org.jspecify.annotations.Nullable;

/**
 * The latest dependencies of all queues, in the order in which they ran. It tells whether they chain from one access to
 * another (Vulkan, "Execution and Memory Dependencies"). An access that is older than the log counts as ordered.
 */
final class OrderLog {
    static final int QUEUES = QueueFamily.COUNT * QueueFamily.QUEUES_IN_EACH;

    private static final int LENGTH = 1 << 14;

    /** A barrier with its masks expanded, and with the scopes of its execution dependency. */
    private record Scopes(Barrier barrier, long source, long before, long target, long after) {
        Scopes(Barrier barrier) {
            this(
                    barrier,
                    Stages.expanded(barrier.sourceStages()),
                    Stages.andEarlier(barrier.sourceStages()),
                    Stages.expanded(barrier.targetStages()),
                    Stages.andLater(barrier.targetStages()));
        }
    }

    /**
     * One command's barriers, or with none the place at which an event or a semaphore is signalled.
     *
     * @param signals the positions of the signals that the first scopes end at, or null if they end here
     * @param isSemaphore whether it makes all writes available and visible
     */
    private record Entry(int queue, List<Scopes> scopes, long @Nullable [] signals, boolean isSemaphore) {}

    private final @Nullable Entry[] entries = new Entry[LENGTH];
    private long end;

    long end() {
        return end;
    }

    /** Notes a signal, and returns its position. */
    long signal(int queue) {
        add(queue, List.of(), null, false);
        return end - 1;
    }

    void add(int queue, List<Barrier> barriers, long @Nullable [] signals, boolean isSemaphore) {
        entries[(int) (end++ % LENGTH)] =
                new Entry(queue, barriers.stream().map(Scopes::new).toList(), signals, isSemaphore);
    }

    /** Returns the address up to which two accesses are ordered from one on, or zero if they are not ordered there. */
    long orderedUntil(Stretch.Access earlier, Stretch.Access later, long address) {
        long first = earlier.stretch().position() - (earlier.isTransition() ? 1 : 0);
        if (first < end - LENGTH) {
            return Long.MAX_VALUE;
        }
        Chain chain = new Chain(earlier, later, address);
        for (long at = first; at < later.stretch().position(); at++) {
            if (chain.follow(Objects.requireNonNull(entries[(int) (at % LENGTH)]), at)) {
                return chain.until;
            }
        }
        return 0;
    }

    /** What is known to come after an access, as the log is read from it on. */
    private static final class Chain {
        private final Stretch.Access earlier;
        private final Stretch.Access later;
        private final long address;

        /** For each queue, the stages of later commands that wait for the access, or for its write to be available. */
        private final long[] waiting = new long[QUEUES];

        /** The signals that may follow the access, by position, with the stages that waited for it at each. */
        private final Map<Long, Signal> signals = new HashMap<>();

        private boolean available;
        private boolean visible;
        private long until = Long.MAX_VALUE;

        private record Signal(boolean onOwnQueue, long waiting) {}

        Chain(Stretch.Access earlier, Stretch.Access later, long address) {
            this.earlier = earlier;
            this.later = later;
            this.address = address;
            boolean writes = earlier.site().type().writes();
            available = !writes || earlier.isTransition();
            visible = !writes || !later.site().type().reads();
        }

        /** Follows one entry, and returns whether the later access is ordered from there on. */
        boolean follow(Entry entry, long position) {
            boolean own = entry.queue == earlier.stretch().queue();
            long chained = waiting[entry.queue];
            if (entry.scopes.isEmpty()) {
                signals.put(position, new Signal(own, chained));
                return false;
            }
            if (entry.signals != null) {
                own = false;
                chained = 0;
                for (long at : entry.signals) {
                    Signal signal = signals.getOrDefault(at, new Signal(false, 0));
                    own |= signal.onOwnQueue;
                    chained |= signal.waiting;
                }
            }
            boolean isOwnBarrier =
                    earlier.isTransition() && position == earlier.stretch().position() - 1;
            if (!available && makesAvailable(entry, own, chained)) {
                available = true;
                Arrays.fill(waiting, 0);
            }
            for (Scopes scopes : entry.scopes) {
                if (isOwnBarrier ? covers(scopes) : waitsFor(scopes, own, chained)) {
                    waiting[entry.queue] |= scopes.after;
                    visible |= entry.isSemaphore;
                    if (available && entry.queue == later.stretch().queue() && holdsBack(scopes, position)) {
                        return true;
                    }
                }
            }
            return false;
        }

        /**
         * A transition is in no stage. It is reached by a wait for all commands, a chain from its own barrier, or a later
         * transition of the same queue (Vulkan, "Image Layout Transitions").
         */
        private boolean waitsFor(Scopes scopes, boolean own, long chained) {
            if (own && earlier.isTransition() && scopes.barrier.transition() != null && covers(scopes)) {
                return true;
            }
            long stages = earlier.isTransition() ? Stages.ALL : earlier.site().stages();
            return (scopes.before & (own ? chained | stages : chained)) != 0;
        }

        private boolean makesAvailable(Entry entry, boolean own, long chained) {
            for (Scopes scopes : entry.scopes) {
                boolean names = (scopes.source & earlier.site().stages()) != 0
                        && (scopes.barrier.sourceAccess() & earlier.site().type().writeFlags) != 0;
                if (entry.isSemaphore ? waitsFor(scopes, own, chained) : own && names && covers(scopes)) {
                    return true;
                }
            }
            return false;
        }

        private boolean holdsBack(Scopes scopes, long position) {
            if (later.isTransition()) {
                return position == later.stretch().position() - 1;
            }
            return visible
                    ? (scopes.after & later.site().stages()) != 0
                    : (scopes.target & later.site().stages()) != 0
                            && (scopes.barrier.targetAccess() & later.site().type().readFlags) != 0
                            && covers(scopes);
        }

        /** What follows from a barrier holds only as far as its range goes. */
        private boolean covers(Scopes scopes) {
            long limit = scopes.barrier.coversUntil(address);
            until = limit == 0 ? until : Math.min(until, limit);
            return limit != 0;
        }
    }
}
