package org.bromo.pipeline.shadow;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.bromo.pipeline.runtime.RegisterFile;
import org.jspecify.annotations.Nullable;

/**
 * Finds invocations of one command that touch the same value in a buffer or an image, with nothing to order them
 * (Vulkan, "Data Race"). For each value it keeps the last write and two reads, as <em>stamps</em> that name a visit and a
 * lane. Workers share the table without locks, so two accesses in the very same instant can miss each other.
 */
public final class RaceTable {
    private static final int LANE_BITS = Integer.numberOfTrailingZeros(RegisterFile.MAX_LANES);
    private static final int CELL_BITS = 9;
    private static final int CELLS = 1 << CELL_BITS;
    private static final int MOST_VISITS = 1 << (Integer.SIZE - 1 - LANE_BITS);
    private static final int LARGEST_ELEMENT = 16;

    /** A command's first reads are all kept, since it is not yet known which ranges it will write. */
    private static final int FIRST_READS = 1 << 15;

    /** The blocks may take a quarter of the heap. Values beyond that are not compared. */
    private static final long MOST_BLOCKS = Runtime.getRuntime().maxMemory() / 4 / (2L * CELLS * Long.BYTES);

    private static final int MOST_RANGES = 64;
    private static final long[] NO_LOADS = new long[CELLS];

    /** The bit of a write's stamp that is set once several invocations have stored the same value. */
    private static final int AGREED = Integer.MIN_VALUE;

    /** One side of a race. */
    public record Party(AccessSite site, long invocation) {}

    /** The receiver of races. It hears of the first in each run of a probe, with their number. */
    public interface Witness {
        void race(Party later, Party earlier, long address, int times);
    }

    /**
     * How a shader's invocations can order their accesses.
     *
     * @param synchronises whether it has the memory barriers or the semantics with which atomics order other accesses
     * @param repeats whether one invocation may run several times, as a vertex's does
     * @param leads whether its invocations end before those of the next stage that they start, as a task's do
     */
    public record Shape(int workgroupLanes, int subgroupSize, boolean synchronises, boolean repeats, boolean leads) {}

    /** The accesses of one site in one batch, between two barriers. */
    record Visit(int number, AccessSite site, Batch batch, int time) {}

    /** The cells of neighbouring values. A write's cell has its value's digest above its stamp, and a read's two stamps. */
    private final class Block {
        final long[] stores = spare();
        volatile long @Nullable [] loads;

        synchronized long[] loads() {
            long[] own = loads;
            if (own == null) {
                own = spare();
                loads = own;
            }
            return own;
        }
    }

    private final ShadowMemory memory;
    private final Witness witness;

    private final Map<Long, Block> blocks = new ConcurrentHashMap<>();

    private final Map<Thread, PageMap<Block>> caches = new ConcurrentHashMap<>(2);
    private volatile @Nullable Visit[] visits = new Visit[16];
    private int visitCount;
    private int freeReads = FIRST_READS;

    /** The first address and the end of each range of memory to which the command has stored. */
    private volatile long[] written = {};

    public RaceTable(ShadowMemory memory, Witness witness) {
        this.memory = memory;
        this.witness = witness;
    }

    /** Begins a batch, given the key of each lane's invocation. */
    public Batch begin(Shape shape, long[] invocations) {
        return new Batch(shape, invocations, caches.computeIfAbsent(Thread.currentThread(), _ -> new PageMap<>()));
    }

    /** Leaves the table's memory to later commands. This one must have ended. */
    public void release() {
        for (Block block : blocks.values()) {
            giveBack(block.stores);
            giveBack(block.loads);
        }
        blocks.clear();
        caches.clear();
        visits = new Visit[0];
    }

    private long[] spare() {
        return Objects.requireNonNullElseGet(memory.spareCells.poll(), () -> new long[CELLS]);
    }

    private void giveBack(long @Nullable [] cells) {
        if (cells != null) {
            Arrays.fill(cells, 0);
            memory.spareCells.add(cells);
        }
    }

    private synchronized @Nullable Visit visit(AccessSite site, Batch batch) {
        if (visitCount + 1 == MOST_VISITS) {
            return null;
        }
        Visit visit = new Visit(++visitCount, site, batch, batch.now);
        @Nullable Visit[] all = visitCount < visits.length ? visits : Arrays.copyOf(visits, 2 * visitCount);
        all[visitCount] = visit;
        visits = all;
        return visit;
    }

    /** Lets go of a visit that no cell names, so that the table does not grow with the invocations of a few values. */
    private synchronized void drop(Visit visit) {
        visits[visit.number] = null;
        if (visit.number == visitCount) {
            visitCount--;
        }
    }

    private @Nullable Visit visitOf(int stamp) {
        int number = (stamp & ~AGREED) >>> LANE_BITS;
        @Nullable Visit[] all = visits;
        return number < all.length ? all[number] : null;
    }

    private boolean isWritten(long first, long end, boolean wholly) {
        long[] ranges = written;
        for (int i = 0; i < ranges.length; i += 2) {
            if (wholly ? ranges[i] <= first && end <= ranges[i + 1] : ranges[i] < end && first < ranges[i + 1]) {
                return true;
            }
        }
        return false;
    }

    private synchronized void addWritten(long first, long end) {
        boolean all = first == 0 || written.length == 2 * MOST_RANGES;
        long[] ranges = Arrays.copyOf(written, all ? 2 : written.length + 2);
        ranges[ranges.length - 2] = all ? 0 : first;
        ranges[ranges.length - 1] = all ? Long.MAX_VALUE : end;
        written = ranges;
    }

    /** The invocations that one worker runs together. A barrier counts for all groups of the batch. */
    public final class Batch {
        private final Shape shape;
        private final long[] invocations;
        private final PageMap<Block> cache;
        private int now;
        private int workgroupBarrier;
        private int subgroupBarrier;

        /** Whether a lane may have acquired what others have released. It is not known what, so nothing races then. */
        private boolean acquired;

        /** Whether any cell may name the visit at hand. */
        private boolean stamped;

        private int races;
        private int firstLane;
        private int firstRival;
        private long firstAddress;

        private Batch(Shape shape, long[] invocations, PageMap<Block> cache) {
            this.shape = shape;
            this.invocations = invocations;
            this.cache = cache;
        }

        void barrier(boolean ofWorkgroup) {
            subgroupBarrier = ++now;
            workgroupBarrier = ofWorkgroup ? now : workgroupBarrier;
        }

        /** Returns whether an access to a range of memory can race. The range is unknown if its base is zero. */
        boolean follows(AccessSite site, int lanes, long base, long limit) {
            acquired |= shape.synchronises
                    && site.order() == AccessSite.Order.ATOMIC
                    && site.type().reads();
            if (site.type() == AccessType.UNIFORM_READ || site.order() == AccessSite.Order.INTERLOCK) {
                return false;
            }
            if (site.type().writes()) {
                if (!(base == 0 ? isWritten(0, Long.MAX_VALUE, true) : isWritten(base, base + limit, true))) {
                    addWritten(base, base + limit);
                }
                return true;
            }
            if (freeReads > 0) {
                freeReads -= lanes;
                return true;
            }
            return base == 0 ? written.length > 0 : isWritten(base, base + limit, false);
        }

        /** Values of different sizes have blocks of their own. */
        private @Nullable Block block(long number, int shift) {
            long key = number << 3 | shift;
            Block block = cache.get(key);
            if (block == null) {
                block = blocks.size() < MOST_BLOCKS ? blocks.computeIfAbsent(key, _ -> new Block()) : blocks.get(key);
                if (block != null) {
                    cache.put(key, block);
                }
            }
            return block;
        }

        @SuppressWarnings("ReferenceEquality")
        void compare(
                Footprint footprint,
                AccessRecorder.Access access,
                long[] addresses,
                int[] indices,
                int[] lanes,
                int[][] digests) {
            AccessSite site = access.site();
            Visit last = footprint.visit;
            Visit visit = last != null && last.batch == this && last.time == now ? last : visit(site, this);
            footprint.visit = visit;
            if (visit == null || access.element() > LARGEST_ELEMENT) {
                return;
            }
            races = 0;
            stamped = visit == last;
            int shift = Integer.numberOfTrailingZeros(access.element());
            boolean writes = site.type().writes();
            for (int i = 0; i < access.count(); ) {
                long number = addresses[i] >>> shift >>> CELL_BITS;
                Block block = block(number, shift);
                if (block == null) {
                    i++;
                    continue;
                }
                long[] stores = block.stores;
                long[] loads = block.loads;
                loads = loads != null ? loads : writes ? NO_LOADS : block.loads();
                for (; i < access.count() && addresses[i] >>> shift >>> CELL_BITS == number; i++) {
                    int stamp = visit.number << LANE_BITS | lanes[indices[i]];
                    int first = (int) (addresses[i] >>> shift) & (CELLS - 1);
                    for (int j = 0; j < access.elements() && first + j < CELLS; j++) {
                        int digest = digests.length == 0 ? 0 : digests[j][indices[i]];
                        int rival = writes
                                ? write(site, stores, loads, first + j, stamp, digest)
                                : read(site, stores, loads, first + j, stamp);
                        if (rival != 0 && races++ == 0) {
                            firstLane = stamp & (RegisterFile.MAX_LANES - 1);
                            firstRival = rival;
                            firstAddress = addresses[i] + (long) j * access.element();
                        }
                    }
                }
            }
            Visit other = races == 0 || acquired ? null : visitOf(firstRival);
            if (!stamped) {
                footprint.visit = null;
                drop(visit);
            }
            if (other != null) {
                witness.race(
                        new Party(site, invocations[firstLane]),
                        new Party(other.site, other.batch.invocations[firstRival & (RegisterFile.MAX_LANES - 1)]),
                        firstAddress,
                        races);
            }
        }

        /** Enters a write, and returns the stamp of an access with which it races, or zero. */
        private int write(AccessSite site, long[] stores, long[] loads, int cell, int stamp, int digest) {
            long old = stores[cell];
            long readers = loads[cell];
            int rival = 0;
            if (old != 0) {
                Visit writer = visitOf((int) old);
                if (writer != null && !isOrdered(writer, (int) old, stamp)) {
                    boolean atomic = site.order() == AccessSite.Order.ATOMIC;
                    boolean wasAtomic = writer.site.order() == AccessSite.Order.ATOMIC;
                    if (!atomic && !wasAtomic && (int) (old >> Integer.SIZE) == digest) {
                        // The store changes nothing, so no reader can tell it from the first.
                        if ((old & AGREED & 0xffffffffL) == 0) {
                            stores[cell] = old | Integer.toUnsignedLong(AGREED);
                        }
                        return 0;
                    }
                    if (atomic && wasAtomic) {
                        return readers == 0 ? 0 : rivalAmong(readers, site, stamp);
                    }
                    rival = (int) old;
                }
            }
            stamped = true;
            stores[cell] = (long) digest << Integer.SIZE | stamp;
            return rival != 0 || readers == 0 ? rival : rivalAmong(readers, site, stamp);
        }

        private int rivalAmong(long readers, AccessSite site, int stamp) {
            int second = (int) (readers >> Integer.SIZE);
            return races((int) readers, site, stamp) ? (int) readers : races(second, site, stamp) ? second : 0;
        }

        /** Enters a read. The cell keeps two readers that are not ordered, so that any writer is another than one. */
        private int read(AccessSite site, long[] stores, long[] loads, int cell, int stamp) {
            long readers = loads[cell];
            if (readers == 0) {
                stamped = true;
                loads[cell] = stamp;
            } else if (readers >> Integer.SIZE == 0 || isOrdered((int) (readers >> Integer.SIZE), stamp)) {
                stamped = true;
                loads[cell] = isOrdered((int) readers, stamp) ? stamp : (long) stamp << Integer.SIZE | (int) readers;
            }
            int writer = (int) stores[cell];
            return writer > 0 && races(writer, site, stamp) ? writer : 0;
        }

        private boolean races(int earlier, AccessSite site, int stamp) {
            Visit visit = earlier == 0 ? null : visitOf(earlier);
            return visit != null
                    && !(visit.site.order() == AccessSite.Order.ATOMIC && site.order() == AccessSite.Order.ATOMIC)
                    && !isOrdered(visit, earlier, stamp);
        }

        private boolean isOrdered(int earlier, int stamp) {
            Visit visit = visitOf(earlier);
            return visit != null && isOrdered(visit, earlier, stamp);
        }

        @SuppressWarnings("ReferenceEquality")
        private boolean isOrdered(Visit visit, int earlier, int stamp) {
            int other = earlier & (RegisterFile.MAX_LANES - 1);
            int lane = stamp & (RegisterFile.MAX_LANES - 1);
            if (visit.batch == this
                    && (other == lane
                            || (visit.time < subgroupBarrier && (other ^ lane) < shape.subgroupSize)
                            || (visit.time < workgroupBarrier
                                    && other / shape.workgroupLanes == lane / shape.workgroupLanes))) {
                return true;
            }
            return visit.batch.shape == shape
                    ? shape.repeats && visit.batch.invocations[other] == invocations[lane]
                    : visit.batch.shape.leads;
        }
    }
}
