package org.bromo.pipeline.run;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.ir.Port;

/** A routine's own registers and live blocks, as some lanes of a batch had them when they were suspended. */
final class SavedRegisters {
    private final Registers registers;
    private final BitSet members;
    private final BitSet groups;
    private final int first;
    private final List<Object> varying = new ArrayList<>();
    private final long[] uniforms;
    private final Lanes[] live;

    /**
     * @param groups the members, and the inactive lanes of their subgroups or quads, through which a reduction passes
     */
    SavedRegisters(Frame frame, Registers registers, BitSet members, BitSet groups) {
        this.registers = registers;
        this.members = members;
        this.groups = groups;
        first = groups.nextSetBit(0);
        for (Object register : own(frame)) {
            Object copy = Array.newInstance(register.getClass().componentType(), groups.length() - first);
            System.arraycopy(register, first, copy, 0, groups.length() - first);
            varying.add(copy);
        }
        uniforms = Arrays.copyOfRange(frame.uniforms, Port.LIMIT, Port.LIMIT + registers.uniforms());
        live = new Lanes[registers.depth()];
        for (int depth = 0; depth < live.length; depth++) {
            live[depth] = new Lanes();
            live[depth].copy(frame.lanes[depth]);
        }
    }

    private List<Object> own(Frame frame) {
        List<Object> all = new ArrayList<>();
        all.addAll(Arrays.asList(frame.ints).subList(Port.LIMIT, Port.LIMIT + registers.ints()));
        all.addAll(Arrays.asList(frame.floats).subList(Port.LIMIT, Port.LIMIT + registers.floats()));
        all.addAll(Arrays.asList(frame.longs).subList(Port.LIMIT, Port.LIMIT + registers.longs()));
        all.addAll(Arrays.asList(frame.doubles).subList(Port.LIMIT, Port.LIMIT + registers.doubles()));
        return all;
    }

    /**
     * Makes the members the only lanes of the frame. Other groups get zero in every register that may hold a mask, and
     * since each later mask is part of an earlier one, they have no further effect.
     *
     * @param block the lanes that run or are skipped together
     */
    void restore(Frame frame, int block) {
        List<Object> own = own(frame);
        for (int i = 0; i < own.size(); i++) {
            System.arraycopy(varying.get(i), 0, own.get(i), first, groups.length() - first);
        }
        System.arraycopy(uniforms, 0, frame.uniforms, Port.LIMIT, uniforms.length);
        int[] active = frame.ints(Port.ACTIVE);
        int end = (frame.laneCount() + block - 1) & -block;
        for (int lane = 0; lane < end; lane++) {
            active[lane] = members.get(lane) ? -1 : 0;
        }
        for (int number = Port.LIMIT; number < Port.LIMIT + registers.ints(); number++) {
            int[] register = frame.ints[number];
            for (int lane = groups.nextClearBit(0); lane < end; lane = groups.nextClearBit(lane + 1)) {
                register[lane] = 0;
            }
        }
        for (int depth = 0; depth < live.length; depth++) {
            live[depth].scan(active);
            // The rest of an open construct must run on some blocks, even if no member is in it.
            if (!frame.lanes[depth].narrow(live[depth], block)) {
                frame.lanes[depth].copy(live[depth]);
            }
        }
    }
}
