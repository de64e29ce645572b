package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.jspecify.annotations.Nullable;

/**
 * Finds accesses to the same shared memory that no barrier orders (Vulkan, "Data Race"). The order that lockstep gives
 * them does not matter, because whichever comes second finds the other in the {@link AccessHistory}.
 */
final class Races {

    /** What an instruction does to memory. */
    enum Access {
        READ("read"),
        WRITE("write"),
        ATOMIC("atomic operation"),
        ATOMIC_READ("atomic read");

        final String noun;

        Access(String noun) {
            this.noun = noun;
        }

        boolean conflictsWith(Access other) {
            return switch (this) {
                case READ -> other == WRITE || other == ATOMIC;
                case WRITE -> true;
                case ATOMIC -> other == WRITE || other == READ;
                case ATOMIC_READ -> other == WRITE;
            };
        }
    }

    /**
     * The shape of a batch and of its shared memory. A cell is the unit in which accesses to that memory are compared.
     */
    record Layout(int workgroupLanes, int subgroupSize, int workgroups, int workgroupBytes, int cellBytes) {}

    /**
     * The bytes that an access touches.
     *
     * @param start the offset of the variable in a workgroup's part of the memory
     * @param offset the offset of the access in the batch's shared memory, within which all its bytes lie
     */
    record Place(String name, int start, Value offset, int bytes) {}

    private final Reporter reporter;
    private final Layout layout;
    private final List<Site> sites = new ArrayList<>();

    /** Starts each batch's history, so the builder must be at the shader's beginning. */
    Races(Reporter reporter, Layout layout) {
        this.reporter = reporter;
        this.layout = layout;
        Probe.insertForBatch(
                reporter.b,
                reporter.b.bool(true),
                List.of(),
                values -> AccessHistory.ofThread().begin(layout, values.count()));
    }

    /** Orders what came before a barrier with what follows it, in each workgroup or subgroup that has a lane here. */
    void barrier(boolean ofWorkgroup) {
        Probe.insertForBatch(
                reporter.b,
                reporter.b.bool(true),
                List.of(),
                values -> AccessHistory.ofThread().barrier(ofWorkgroup, values));
    }

    /** Tells the {@link Fences} of a memory barrier that covers the workgroup's shared memory. */
    void fence() {
        Probe.insertForBatch(
                reporter.b,
                reporter.b.bool(true),
                List.of(),
                values -> AccessHistory.ofThread().fence(values));
    }

    /** Tells the {@link Fences} of an atomic operation. */
    void atomic(Instruction at) {
        boolean reads = at.opcode != SpvOpAtomicStore;
        boolean writes = at.opcode != SpvOpAtomicLoad;
        Probe.insertForBatch(
                reporter.b,
                reporter.b.bool(true),
                List.of(),
                values -> AccessHistory.ofThread().atomic(reads, writes, values));
    }

    /**
     * Checks an access by the lanes that meet a condition.
     *
     * @param digest for a write, a hash of its value, since two stores of the same value do not race
     * @param ofPatch whether lanes that write the same value together do not even race with reads
     */
    void access(Instruction at, Access access, Place place, Value when, @Nullable Value digest, boolean ofPatch) {
        Site site = new Site(
                reporter.fault(Category.RACE, at, place.name),
                new AccessHistory.Source(sites.size(), access, place.bytes),
                place.name,
                place.start,
                Grammar.isCooperative(at.opcode),
                new ConcurrentHashMap<>());
        sites.add(site);
        Messages messages = new Messages(sites, layout, reporter.invocations);
        reporter.probe(
                when,
                digest == null ? List.of(place.offset) : List.of(place.offset, digest),
                (values, tally) -> AccessHistory.ofThread()
                        .access(
                                site.source,
                                values.ints(Reporter.FIRST),
                                values.ints(Reporter.FIRST + (access == Access.WRITE ? 1 : 0)),
                                ofPatch ? withoutAgreed(values) : values.mask(),
                                values.blocks(),
                                (lane, where, rival, rivalLane) ->
                                        messages.add(tally, site, lane, where, rival, rivalLane)));
    }

    /** Returns a store's mask without the lanes whose place several write, and all with one value. */
    private static int[] withoutAgreed(Probe.View values) {
        int[] offsets = values.ints(Reporter.FIRST);
        int[] lanes = values.lanes();
        Map<Integer, Integer> firsts = new HashMap<>();
        Map<Integer, Boolean> agreed = new HashMap<>();
        for (int lane : lanes) {
            Integer first = firsts.putIfAbsent(offsets[lane], lane);
            if (first != null) {
                boolean same = values.bits(Reporter.FIRST + 1, lane) == values.bits(Reporter.FIRST + 1, first);
                agreed.merge(offsets[lane], same, Boolean::logicalAnd);
            }
        }
        int[] mask = values.mask().clone();
        for (int lane : lanes) {
            mask[lane] = agreed.getOrDefault(offsets[lane], false) ? 0 : mask[lane];
        }
        return mask;
    }

    /**
     * An instruction that accesses shared memory.
     *
     * @param ofSubgroup whether Vulkan leaves open which of a subgroup's invocations makes the access
     * @param faults its races, by the number of the other site
     */
    private record Site(
            FaultSite own,
            AccessHistory.Source source,
            String name,
            int start,
            boolean ofSubgroup,
            Map<Integer, FaultSite> faults) {
        /** Whichever of two sites comes second, they make one fault. */
        FaultSite faultWith(Site other) {
            return faults.computeIfAbsent(other.source.number(), _ -> {
                String one = own.identity();
                String two = other.own.identity();
                return new FaultSite(Category.RACE, own.place(), one.compareTo(two) < 0 ? one + two : two + one);
            });
        }
    }

    private record Messages(List<Site> sites, Layout layout, Invocations invocations) {
        void add(Reporter.Tally tally, Site site, int lane, int offset, int rival, int rivalLane) {
            Site other = sites.get(rival);
            if ((site.ofSubgroup || other.ofSubgroup) && (lane ^ rivalLane) < layout.subgroupSize) {
                return;
            }
            tally.add(
                    site.faultWith(other),
                    lane,
                    () -> "this " + site.source.access().noun + " of byte "
                            + (offset % layout.workgroupBytes - site.start) + " of " + site.name
                            + " has no barrier between it and the " + other.source.access().noun + " by "
                            + invocations.local(rivalLane % layout.workgroupLanes) + " at " + other.own.place());
        }
    }
}
