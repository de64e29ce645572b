package org.bromo.pipeline.sanitizer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.sanitizer.Races.Access;
import org.jspecify.annotations.Nullable;

/**
 * What the lanes of one worker's batch have done to shared memory. An access is kept as a <em>stamp</em>, which has the
 * time in its upper half, and below that a source's number and a lane. Time advances at each batch and barrier, so
 * nothing needs clearing.
 */
final class AccessHistory {
    private static final ThreadLocal<AccessHistory> OF_THREADS = ThreadLocal.withInitial(AccessHistory::new);
    private static final Access[] ACCESSES = Access.values();
    private static final int LANE_BITS = Integer.numberOfTrailingZeros(RegisterFile.MAX_LANES);
    private static final int LANE_MASK = RegisterFile.MAX_LANES - 1;
    private static final int MOST_DEFERRED_LANES = 1 << 16;

    /** An instruction that accesses shared memory, and how many bytes it touches. */
    record Source(int number, Access access, int bytes) {
        boolean writes() {
            return access == Access.WRITE || access == Access.ATOMIC;
        }
    }

    /** The receiver of the races that an access takes part in. */
    interface Witness {
        void race(int lane, int offset, int otherSource, int otherLane);
    }

    /** An access by a range of lanes, whose offsets and mask lie in the deferred arrays from a position on. */
    private record Deferred(Source source, long time, int first, int end, int position) {}

    private Races.Layout layout = new Races.Layout(1, 1, 0, 0, 1);
    private int invocations;
    private long now;

    /** For each lane, the time before which all of its workgroup's accesses are ordered before its own. */
    private final long[] workgroupBarriers = new long[RegisterFile.MAX_LANES];

    /** For each lane, the time of its subgroup's last barrier. */
    private final long[] subgroupBarriers = new long[RegisterFile.MAX_LANES];

    private final Fences fences = new Fences();

    /** Whether a lane has run a memory barrier since the whole batch last met. Until then atomics order nothing. */
    private boolean hasFenced;

    /**
     * For each kind of access and each cell, {@code firsts} holds the first stamp since a barrier, and {@code others}
     * the last stamp of another lane.
     */
    private long[][] firsts = new long[ACCESSES.length][0];

    private long[][] others = new long[ACCESSES.length][0];

    /** For each cell, a hash of the value that its latest write has stored. */
    private int[] stored = new int[0];

    /**
     * Whether accesses are entered as they come. After each barrier of the whole batch they are only copied aside,
     * until the filter suspects a race, because entering all of them makes tiled products and sorts 15 times slower.
     */
    private boolean entering;

    private final RaceFilter filter = new RaceFilter();

    /** How many of the deferred accesses the filter has seen. It needs none before the first write. */
    private int filtered;

    private final List<Deferred> deferred = new ArrayList<>();
    private final int[] deferredOffsets = new int[MOST_DEFERRED_LANES];
    private final int[] deferredDigests = new int[MOST_DEFERRED_LANES];
    private final int[] deferredMask = new int[MOST_DEFERRED_LANES];
    private int deferredLanes;

    static AccessHistory ofThread() {
        return OF_THREADS.get();
    }

    void begin(Races.Layout next, int activeLanes) {
        layout = next;
        invocations = activeLanes;
        int cells = layout.workgroups() * layout.workgroupBytes() / layout.cellBytes();
        if (cells > firsts[0].length || now >= 1L << 62) {
            firsts = new long[ACCESSES.length][cells];
            others = new long[ACCESSES.length][cells];
            stored = new int[cells];
            Arrays.fill(subgroupBarriers, 0);
            fences.clear();
            now = 0;
        }
        filter.reserve(cells);
        meetAll();
    }

    private void meetAll() {
        now += 1L << 32;
        Arrays.fill(workgroupBarriers, now);
        hasFenced = false;
        entering = false;
        filter.forget();
        filtered = 0;
        deferred.clear();
        deferredLanes = 0;
    }

    void barrier(boolean ofWorkgroup, Probe.View values) {
        if (ofWorkgroup && values.count() == invocations) {
            meetAll();
            return;
        }
        enterDeferred();
        now += 1L << 32;
        long[] times = ofWorkgroup ? workgroupBarriers : subgroupBarriers;
        int group = ofWorkgroup ? layout.workgroupLanes() : layout.subgroupSize();
        for (int lane : values.lanes()) {
            if (times[lane] != now) {
                int first = lane / group * group;
                Arrays.fill(times, first, first + group, now);
                if (hasFenced && !ofWorkgroup) {
                    shareAcquired(first, first + group);
                }
            }
        }
    }

    /** A subgroup's barrier passes on to all of its lanes what one of them has acquired through a memory barrier. */
    private void shareAcquired(int first, int end) {
        long latest = 0;
        for (int lane = first; lane < end; lane++) {
            latest = Math.max(latest, workgroupBarriers[lane]);
        }
        Arrays.fill(workgroupBarriers, first, end, latest);
    }

    /** Notes a memory barrier. Accesses stay deferred unless it acquires something, which is rare. */
    void fence(Probe.View values) {
        now += 1L << 32;
        hasFenced = true;
        for (int lane : values.lanes()) {
            long acquired = fences.fence(lane, now);
            if (acquired > workgroupBarriers[lane]) {
                enterDeferred();
                workgroupBarriers[lane] = acquired;
            }
        }
    }

    /** Notes an atomic operation on any memory. Its lanes run in some order, so each may read what any other writes. */
    void atomic(boolean reads, boolean writes, Probe.View values) {
        if (!hasFenced) {
            return;
        }
        int[] lanes = values.lanes();
        for (int i = 0; writes && i < lanes.length; i++) {
            fences.atomicWrite(lanes[i], lanes[i] / layout.workgroupLanes());
        }
        for (int i = 0; reads && i < lanes.length; i++) {
            fences.atomicRead(lanes[i], lanes[i] / layout.workgroupLanes());
        }
    }

    /** Only a write's digests are read. */
    void access(Source source, int[] offsets, int[] digests, int[] mask, LiveLanes blocks, Witness witness) {
        for (int range = 0, used = blocks.ranges(); range < used; range += 2) {
            int first = blocks.bounds[range];
            int end = blocks.bounds[range + 1];
            if (entering || !defer(source, offsets, digests, mask, first, end)) {
                enterDeferred();
                enter(source, now, offsets, digests, mask, 0, first, end, witness);
            }
        }
    }

    /** Copies an access aside. Returns false instead if there is no room, or if the access may race. */
    private boolean defer(Source source, int[] offsets, int[] digests, int[] mask, int first, int end) {
        if (deferredLanes + end - first > MOST_DEFERRED_LANES) {
            return false;
        }
        if (source.writes() || filtered > 0) {
            for (; filtered < deferred.size(); filtered++) {
                Deferred read = deferred.get(filtered);
                mayRace(read.source, deferredOffsets, deferredMask, read.position - read.first, read.first, read.end);
            }
            if (mayRace(source, offsets, mask, 0, first, end)) {
                return false;
            }
            filtered++;
        }
        System.arraycopy(offsets, first, deferredOffsets, deferredLanes, end - first);
        System.arraycopy(mask, first, deferredMask, deferredLanes, end - first);
        if (source.access == Access.WRITE) {
            System.arraycopy(digests, first, deferredDigests, deferredLanes, end - first);
        }
        deferred.add(new Deferred(source, now, first, end, deferredLanes));
        deferredLanes += end - first;
        return true;
    }

    private boolean mayRace(Source source, int[] offsets, int[] mask, int shift, int first, int end) {
        int cellBits = Integer.numberOfTrailingZeros(layout.cellBytes());
        boolean contested = false;
        for (int part = 0; part < source.bytes; part += layout.cellBytes()) {
            contested |= filter.touch(offsets, mask, shift, first, end, part, cellBits, source.writes());
        }
        return contested;
    }

    private void enterDeferred() {
        entering = true;
        for (Deferred each : deferred) {
            enter(
                    each.source,
                    each.time,
                    deferredOffsets,
                    deferredDigests,
                    deferredMask,
                    each.position - each.first,
                    each.first,
                    each.end,
                    null);
        }
        deferred.clear();
        deferredLanes = 0;
    }

    /**
     * Enters an access in the history, and tells the witness of its races. A lane's offset and mask lie {@code shift}
     * elements after its own index. An access that is known not to race has no witness.
     */
    private void enter(
            Source source,
            long time,
            int[] offsets,
            int[] digests,
            int[] mask,
            int shift,
            int first,
            int end,
            @Nullable Witness witness) {
        long[] ownFirsts = firsts[source.access.ordinal()];
        long[] ownOthers = others[source.access.ordinal()];
        long[] writes = firsts[Access.WRITE.ordinal()];
        long[] atomics = firsts[Access.ATOMIC.ordinal()];
        long[] reads = firsts[Access.READ.ordinal()];
        long[] atomicReads = firsts[Access.ATOMIC_READ.ordinal()];
        boolean changes = source.writes();
        int cellBits = Integer.numberOfTrailingZeros(layout.cellBytes());
        long stamp = time | (long) source.number << LANE_BITS;
        for (int part = 0; part < source.bytes; part += layout.cellBytes()) {
            for (int lane = first; lane < end; lane++) {
                if (mask[shift + lane] == 0) {
                    continue;
                }
                int cell = (offsets[shift + lane] + part) >> cellBits;
                long since = workgroupBarriers[lane];
                boolean touched = writes[cell] >= since
                        || atomics[cell] >= since
                        || (changes && (reads[cell] >= since || atomicReads[cell] >= since));
                boolean stores = source.access == Access.WRITE;
                if (witness != null && touched) {
                    compare(source, cell, lane, stores && stored[cell] == digests[shift + lane], witness);
                }
                if (stores) {
                    stored[cell] = digests[shift + lane];
                }
                long earliest = ownFirsts[cell];
                if (earliest < since) {
                    ownFirsts[cell] = stamp | lane;
                } else if (((int) earliest & LANE_MASK) != lane) {
                    ownOthers[cell] = stamp | lane;
                }
            }
        }
    }

    private void compare(Source source, int cell, int lane, boolean repeatsValue, Witness witness) {
        for (Access earlier : ACCESSES) {
            long first = firsts[earlier.ordinal()][cell];
            boolean conflicts = source.access.conflictsWith(earlier) && !(repeatsValue && earlier == Access.WRITE);
            if (first >= workgroupBarriers[lane] && conflicts) {
                long rival = races(first, lane) ? first : others[earlier.ordinal()][cell];
                if (races(rival, lane)) {
                    witness.race(lane, cell * layout.cellBytes(), (int) rival >>> LANE_BITS, (int) rival & LANE_MASK);
                    return;
                }
            }
        }
    }

    private boolean races(long stamp, int lane) {
        int other = (int) stamp & LANE_MASK;
        boolean sameSubgroup = (other ^ lane) < layout.subgroupSize();
        return other != lane && stamp >= workgroupBarriers[lane] && !(sameSubgroup && stamp < subgroupBarriers[lane]);
    }
}
