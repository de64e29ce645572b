package org.bromo.pipeline.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.run.Lanes;
import org.bromo.pipeline.run.Probe;
import org.bromo.pipeline.spirv.Instruction;

/**
 * Finds accesses to the same shared memory that no barrier orders. Lockstep gives them one order, which does not matter:
 * whichever comes second finds the other in the history.
 */
public final class Races {
    private static final int LANE_BITS = Integer.numberOfTrailingZeros(Frame.MAX_LANES);
    private static final int LANE_MASK = Frame.MAX_LANES - 1;
    private static final ThreadLocal<History> HISTORIES = ThreadLocal.withInitial(History::new);

    /** What an instruction does to memory. */
    public enum Access {
        READ("read"),
        WRITE("write"),
        ATOMIC("atomic operation"),
        ATOMIC_READ("atomic read");

        private final String noun;

        Access(String noun) {
            this.noun = noun;
        }

        private boolean conflictsWith(Access other) {
            return switch (this) {
                case READ -> other == WRITE || other == ATOMIC;
                case WRITE -> true;
                case ATOMIC -> other == WRITE || other == READ;
                case ATOMIC_READ -> other == WRITE;
            };
        }
    }

    private static final Access[] ACCESSES = Access.values();

    /**
     * One worker's knowledge of its batch. A <em>stamp</em> is the time in its upper half, then a site and a lane. Time
     * moves at each batch and barrier, so nothing needs clearing.
     */
    private static final class History {
        long now;

        /** For each lane, the times of its workgroup's last barrier and of its subgroup's. */
        final long[] workgroupBarriers = new long[Frame.MAX_LANES];

        final long[] subgroupBarriers = new long[Frame.MAX_LANES];

        /** By access and cell: the first stamp since a barrier, and the last of another lane. */
        long[][] firsts = new long[ACCESSES.length][0];

        long[][] others = new long[ACCESSES.length][0];

        /** For each cell, the last stamp that changed it. */
        long[] changes = new long[0];

        void begin(int cells) {
            if (cells > changes.length || now >= 1L << 62) {
                firsts = new long[ACCESSES.length][cells];
                others = new long[ACCESSES.length][cells];
                changes = new long[cells];
                Arrays.fill(subgroupBarriers, 0);
                now = 0;
            }
            Arrays.fill(workgroupBarriers, tick());
        }

        long tick() {
            now += 1L << 32;
            return now;
        }
    }

    /** The lanes of a batch, and its shared memory. A cell is the unit in which that is watched. */
    public record Layout(int workgroupLanes, int subgroupSize, int workgroups, int workgroupBytes, int cellBytes) {}

    private final Reporter reporter;
    private final Layout layout;
    private final List<Site> sites = new ArrayList<>();

    /** Call it where the shader begins. */
    public Races(Reporter reporter, Layout layout) {
        this.reporter = reporter;
        this.layout = layout;
        int cells = layout.workgroups * layout.workgroupBytes / layout.cellBytes;
        Probe.insertForBatch(
                reporter.b,
                reporter.b.bool(true),
                List.of(),
                _ -> HISTORIES.get().begin(cells));
    }

    /** Orders what came before it with what follows, in each workgroup or subgroup that has a lane here. */
    public void barrier(boolean ofWorkgroup) {
        int group = ofWorkgroup ? layout.workgroupLanes : layout.subgroupSize;
        Probe.insertForBatch(reporter.b, reporter.b.bool(true), List.of(), values -> {
            History history = HISTORIES.get();
            long[] times = ofWorkgroup ? history.workgroupBarriers : history.subgroupBarriers;
            long now = history.tick();
            for (int lane : values.lanes()) {
                if (times[lane] != now) {
                    Arrays.fill(times, lane / group * group, (lane / group + 1) * group, now);
                }
            }
        });
    }

    /**
     * Watches an access by the lanes that meet a condition.
     *
     * @param offset in the batch's shared memory, within which all the bytes lie
     * @param start of the variable in a workgroup's part
     */
    public void access(Instruction at, Access access, String name, int start, Value offset, int bytes, Value when) {
        Site site = new Site(
                sites,
                layout,
                reporter.invocations,
                reporter.fault(Category.RACE, at, name),
                access,
                name,
                start,
                bytes);
        sites.add(site);
        reporter.probe(when, List.of(offset), site);
    }

    private static final class Site implements Reporter.Judge {
        private final List<Site> all;
        private final Layout layout;
        private final Invocations invocations;
        private final Fault own;
        private final Access access;
        private final String name;
        private final int start;
        private final int bytes;
        private final long number;

        /** By the other site. Whichever of two comes second, they make one fault. */
        private final Map<Site, Fault> faults = new ConcurrentHashMap<>();

        Site(
                List<Site> all,
                Layout layout,
                Invocations invocations,
                Fault own,
                Access access,
                String name,
                int start,
                int bytes) {
            this.all = all;
            this.layout = layout;
            this.invocations = invocations;
            this.own = own;
            this.access = access;
            this.name = name;
            this.start = start;
            this.bytes = bytes;
            number = (long) all.size() << LANE_BITS;
        }

        @Override
        public void judge(Probe.View values, Reporter.Tally tally) {
            History history = HISTORIES.get();
            Lanes live = values.blocks();
            for (int range = 0, used = live.ranges(); range < used; range += 2) {
                for (int part = 0; part < bytes; part += layout.cellBytes) {
                    visit(history, values, tally, part, live.bounds[range], live.bounds[range + 1]);
                }
            }
        }

        private void visit(History history, Probe.View values, Reporter.Tally tally, int part, int from, int end) {
            int[] mask = values.mask();
            int[] offsets = values.ints(Reporter.FIRST);
            long[] barriers = history.workgroupBarriers;
            long[] changes = history.changes;
            long[] firsts = history.firsts[access.ordinal()];
            long[] others = history.others[access.ordinal()];
            boolean writes = access == Access.WRITE || access == Access.ATOMIC;
            int shift = Integer.numberOfTrailingZeros(layout.cellBytes);
            long stamp = history.now | number;
            for (int lane = from; lane < end; lane++) {
                if (mask[lane] == 0) {
                    continue;
                }
                int cell = (offsets[lane] + part) >> shift;
                long since = barriers[lane];
                if (writes || changes[cell] >= since) {
                    compare(history, tally, cell, lane);
                    changes[cell] = writes ? stamp : changes[cell];
                }
                long first = firsts[cell];
                if (first < since) {
                    firsts[cell] = stamp | lane;
                } else if (((int) first & LANE_MASK) != lane) {
                    others[cell] = stamp | lane;
                }
            }
        }

        private void compare(History history, Reporter.Tally tally, int cell, int lane) {
            for (Access earlier : ACCESSES) {
                long first = history.firsts[earlier.ordinal()][cell];
                if (first >= history.workgroupBarriers[lane] && access.conflictsWith(earlier)) {
                    long rival = races(history, first, lane) ? first : history.others[earlier.ordinal()][cell];
                    if (races(history, rival, lane)) {
                        report(tally, cell, lane, rival);
                        return;
                    }
                }
            }
        }

        private boolean races(History history, long stamp, int lane) {
            int other = (int) stamp & LANE_MASK;
            boolean sameSubgroup = (other ^ lane) < layout.subgroupSize;
            return other != lane
                    && stamp >= history.workgroupBarriers[lane]
                    && !(sameSubgroup && stamp < history.subgroupBarriers[lane]);
        }

        private void report(Reporter.Tally tally, int cell, int lane, long rival) {
            Site other = all.get((int) rival >>> LANE_BITS);
            tally.add(
                    faults.computeIfAbsent(other, this::faultWith),
                    lane,
                    () -> "this " + access.noun + " of byte "
                            + (cell * layout.cellBytes % layout.workgroupBytes - start) + " of " + name
                            + " has no barrier between it and the " + other.access.noun + " by "
                            + invocations.local(((int) rival & LANE_MASK) % layout.workgroupLanes) + " at "
                            + other.own.place());
        }

        private Fault faultWith(Site other) {
            String one = own.identity();
            String two = other.own.identity();
            return new Fault(Category.RACE, own.place(), one.compareTo(two) < 0 ? one + two : two + one);
        }
    }
}
