package org.bromo.device.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * The native records of one kind of object, which descriptors point to. A record is zeroed when its object goes, and
 * its memory lasts as long as the device, so a stale descriptor acts as a null one.
 */
public final class RecordPool {
    /** A record is reused only after this many more have been released. Even then it is a valid one of its kind. */
    private static final int QUARANTINE = 4096;

    private static final int RECORDS_IN_CHUNK = 64;

    private final int recordBytes;
    private final List<Allocation> chunks = new ArrayList<>();
    private final ArrayDeque<Long> spare = new ArrayDeque<>();
    private int usedInChunk = RECORDS_IN_CHUNK;

    public RecordPool(int recordBytes) {
        this.recordBytes = (int) Allocation.align(recordBytes, Long.BYTES);
    }

    /** One record, which is all zero at first. */
    public final class Slot implements Releasable {
        private final long address;
        private boolean described;
        private volatile boolean released;
        private @Nullable Runnable beforeRelease;

        /** A reused record counts as described, because stale descriptors may point to it. */
        private Slot(long address, boolean reused) {
            this.address = address;
            described = reused;
        }

        public long address() {
            return address;
        }

        /** Returns the address, and notes that a descriptor is about to point here. */
        public long describe() {
            described = true;
            return address;
        }

        /** Sets the one action that must precede the record's release. */
        public void beforeRelease(Runnable action) {
            beforeRelease = action;
        }

        boolean isDescribed() {
            return described;
        }

        long lastByte() {
            return address + recordBytes - 1;
        }

        void clear() {
            if (!released) {
                Native.fill(address, recordBytes, (byte) 0);
            }
        }

        @Override
        public void release() {
            if (beforeRelease != null) {
                beforeRelease.run();
            }
            clear();
            released = true;
            giveBack(address);
        }

        @Override
        public boolean isReleased() {
            return released;
        }
    }

    public synchronized Slot take() {
        if (spare.size() > QUARANTINE) {
            return new Slot(spare.removeFirst(), true);
        }
        if (usedInChunk == RECORDS_IN_CHUNK) {
            chunks.add(new Allocation((long) RECORDS_IN_CHUNK * recordBytes));
            usedInChunk = 0;
        }
        return new Slot(chunks.getLast().address() + (long) recordBytes * usedInChunk++, false);
    }

    private synchronized void giveBack(long address) {
        spare.addLast(address);
    }

    public synchronized void free() {
        for (Allocation chunk : chunks) {
            chunk.free();
        }
        chunks.clear();
    }
}
