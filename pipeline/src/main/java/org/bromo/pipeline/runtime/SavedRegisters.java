package org.bromo.pipeline.runtime;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.schedule.RegisterCounts;

/** A routine's own registers and live blocks, as some lanes of a batch had them when they were suspended. */
final class SavedRegisters {
    private final RegisterCounts counts;
    private final BitSet members;
    private final BitSet groups;
    private final int first;
    private final List<Object> varying = new ArrayList<>();
    private final long[] uniforms;
    private final LiveLanes[] live;

    /**
     * @param groups the members, and the inactive lanes of their subgroups or quads, through which a reduction passes
     */
    SavedRegisters(RegisterFile registers, RegisterCounts counts, BitSet members, BitSet groups) {
        this.counts = counts;
        this.members = members;
        this.groups = groups;
        first = groups.nextSetBit(0);
        for (Object register : own(registers)) {
            Object copy = Array.newInstance(register.getClass().componentType(), groups.length() - first);
            System.arraycopy(register, first, copy, 0, groups.length() - first);
            varying.add(copy);
        }
        uniforms = Arrays.copyOfRange(registers.uniforms, Port.LIMIT, Port.LIMIT + counts.uniforms());
        live = new LiveLanes[counts.depth()];
        for (int depth = 0; depth < live.length; depth++) {
            live[depth] = new LiveLanes();
            live[depth].copy(registers.lanes[depth]);
        }
    }

    private List<Object> own(RegisterFile registers) {
        List<Object> all = new ArrayList<>();
        all.addAll(Arrays.asList(registers.ints).subList(Port.LIMIT, Port.LIMIT + counts.ints()));
        all.addAll(Arrays.asList(registers.floats).subList(Port.LIMIT, Port.LIMIT + counts.floats()));
        all.addAll(Arrays.asList(registers.longs).subList(Port.LIMIT, Port.LIMIT + counts.longs()));
        all.addAll(Arrays.asList(registers.doubles).subList(Port.LIMIT, Port.LIMIT + counts.doubles()));
        return all;
    }

    /**
     * Makes the members the only lanes of the batch. Other groups get zero in every register that may hold a mask, and
     * since each later mask is part of an earlier one, they have no further effect.
     *
     * @param block the lanes that run or are skipped together
     */
    void restore(RegisterFile registers, int block) {
        List<Object> own = own(registers);
        for (int i = 0; i < own.size(); i++) {
            System.arraycopy(varying.get(i), 0, own.get(i), first, groups.length() - first);
        }
        System.arraycopy(uniforms, 0, registers.uniforms, Port.LIMIT, uniforms.length);
        int[] active = registers.ints(Port.ACTIVE);
        int end = (registers.laneCount() + block - 1) & -block;
        for (int lane = 0; lane < end; lane++) {
            active[lane] = members.get(lane) ? -1 : 0;
        }
        for (int number = Port.LIMIT; number < Port.LIMIT + counts.ints(); number++) {
            int[] register = registers.ints[number];
            for (int lane = groups.nextClearBit(0); lane < end; lane = groups.nextClearBit(lane + 1)) {
                register[lane] = 0;
            }
        }
        for (int depth = 0; depth < live.length; depth++) {
            live[depth].scan(active);
            // The rest of an open construct must run on some blocks, even if no member is in it.
            if (!registers.lanes[depth].narrow(live[depth], block)) {
                registers.lanes[depth].copy(live[depth]);
            }
        }
    }
}
