package org.bromo.device.queue;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.FreedResource;
import org.bromo.device.memory.MemoryUse;
import org.bromo.device.memory.Releasable;
import org.jspecify.annotations.Nullable;

/**
 * A queue's submissions that have not ended, and the freed memory that each keeps. The device's monitor guards it.
 *
 * <p>Two rules keep the host safe: memory stays while a command holds a plain address in it, and while a running shader
 * could have found one. Keeping memory for the shaders of work that waits only forgives a program that frees too early.
 */
final class PendingWork {
    /** The first entry is the one that runs, or is next to. */
    private final ArrayDeque<Entry> entries = new ArrayDeque<>();

    private boolean running;

    private record Entry(Submission submission, List<Releasable> kept) {}

    void add(Submission submission) {
        entries.add(new Entry(submission, new ArrayList<>()));
    }

    @Nullable
    Submission first() {
        return entries.isEmpty() ? null : entries.getFirst().submission();
    }

    /**
     * Whether the first submission's commands are running. It is false before they begin, and while they wait for an
     * event.
     */
    boolean isRunning() {
        return running;
    }

    void setRunning(boolean now) {
        running = now;
    }

    void endFirst() {
        running = false;
        for (Releasable memory : entries.removeFirst().kept()) {
            memory.release();
        }
    }

    void releaseAfterAll(Releasable memory) {
        releaseAfter(entries.peekLast(), memory);
    }

    void releaseWhenUnused(Releasable memory) {
        releaseAfter(entries.isEmpty() ? null : lastUser(new FreedResource(memory), MemoryUse.INDIRECT), memory);
    }

    private static void releaseAfter(@Nullable Entry entry, Releasable memory) {
        if (entry == null) {
            memory.release();
        } else {
            entry.kept().add(memory);
        }
    }

    /**
     * Returns the last submission that has at least that use of the freed object. For the submission that is running,
     * any use counts.
     */
    private @Nullable Entry lastUser(FreedResource freed, MemoryUse least) {
        for (Iterator<Entry> earlier = entries.descendingIterator(); earlier.hasNext(); ) {
            Entry entry = earlier.next();
            if (entry.submission().use(freed).isAtLeast(running && !earlier.hasNext() ? MemoryUse.STRAY : least)) {
                return entry;
            }
        }
        return null;
    }

    boolean keepsDeviceMemory() {
        for (Entry entry : entries) {
            for (Releasable memory : entry.kept()) {
                if (memory instanceof DeviceMemory) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Releases the device memory that safety does not need, and returns whether there was any. */
    boolean releaseSpare() {
        boolean any = false;
        for (Entry entry : entries) {
            for (int i = entry.kept().size() - 1; i >= 0; i--) {
                if (entry.kept().get(i) instanceof DeviceMemory memory
                        && lastUser(new FreedResource(memory), MemoryUse.DIRECT) == null) {
                    entry.kept().remove(i).release();
                    any = true;
                }
            }
        }
        return any;
    }
}
