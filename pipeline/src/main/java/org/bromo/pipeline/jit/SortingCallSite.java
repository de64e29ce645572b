package org.bromo.pipeline.jit;

import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.CallRunner;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.RecordCallee;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.schedule.RegisterCounts;

/**
 * A call of a {@link RecordCallee}. It packs the lanes of each record into a small batch, for a member that reads the
 * record once. If there are too many records, it packs the lanes of each key instead, for a member that reads them in
 * every lane.
 *
 * <p>The callee's register file gives one scratch register for each port, and a second for each output.
 */
final class SortingCallSite extends CallRunner {
    /** A call costs as much as reading the records in about so many lanes. */
    private static final int LANES_A_CALL = 6;

    private static final ThreadLocal<LaneSorter> SORTERS = new ThreadLocal<>() {
        @Override
        protected LaneSorter initialValue() {
            return new LaneSorter();
        }
    };

    private static final int[] ALL_SET = new int[RegisterFile.MAX_LANES];

    static {
        Arrays.fill(ALL_SET, -1);
    }

    private final RecordCallee callee;
    private final CallSite sharing;
    private final CallSite reading;
    private final Port[] inputs;
    private final Port[] outputs;
    private final RegisterCounts scratch;
    private final int block;

    SortingCallSite(RecordCallee callee, int wanted, JitTarget target) {
        this.callee = callee;
        sharing = new CallSite(callee.sharingRecords(), wanted, target);
        reading = new CallSite(callee, wanted, target);
        inputs = callee.inputs().toArray(new Port[0]);
        List<Port> all = callee.outputs();
        outputs = new Port[Integer.bitCount(wanted)];
        for (int rest = wanted, i = 0; rest != 0; rest &= rest - 1) {
            outputs[i++] = all.get(Integer.numberOfTrailingZeros(rest));
        }
        int registers = inputs.length + 2 * outputs.length + 1;
        scratch = new RegisterCounts(registers, registers, Math.max(inputs.length, 2), 0, 0, 2);
        block = Math.max(target.lanes(), 8);
    }

    @Override
    public void call(RegisterFile registers, long firstKey, long secondKey, LiveLanes lanes) {
        registers.reserve(scratch);
        RegisterFile inner = registers.callee();
        LaneSorter sorter = SORTERS.get();
        int[] mask = registers.ints(Port.ACTIVE);
        long[] first = registers.longs(inputs[0]);
        long[] second = registers.longs(inputs[callee.records() - 1]);
        int groups = sorter.sort(lanes, mask, first, second);
        boolean shares = groups * LANES_A_CALL <= lanes.count();
        if (!shares) {
            groups = sorter.sort(lanes, mask, keys(registers, 0, first, lanes), keys(registers, 1, second, lanes));
        }
        bind(registers, inner);
        for (int group = 0; group < groups; group++) {
            int count = gather(registers, inner, sorter, group, shares ? callee.records() : 0);
            LiveLanes packed = registers.lanes[1];
            packed.cover(0, count, block);
            long a = sorter.firsts[group];
            long b = sorter.seconds[group];
            if (shares) {
                inner.set(inputs[callee.records() - 1], b);
                inner.set(inputs[0], a);
                sharing.call(inner, callee.key(0, a), callee.key(1, b), packed);
            } else {
                reading.call(inner, a, b, packed);
            }
            for (int i = 0; i < outputs.length; i++) {
                scatter(result(registers, i), array(inner, outputs[i].type(), outputs[i].number()), sorter, group);
            }
        }
        // An output may share its register with an input, so it is written only now.
        for (int i = 0; i < outputs.length; i++) {
            Object output = array(registers, outputs[i].type(), outputs[i].number());
            for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
                int lane = lanes.bounds[range];
                System.arraycopy(result(registers, i), lane, output, lane, lanes.bounds[range + 1] - lane);
            }
        }
    }

    /** Reads the keys of the active lanes. */
    private long[] keys(RegisterFile registers, int which, long[] records, LiveLanes lanes) {
        int[] mask = registers.ints(Port.ACTIVE);
        long[] keys = registers.longs[Port.LIMIT + which];
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int lane = lanes.bounds[range]; lane < lanes.bounds[range + 1]; lane++) {
                keys[lane] = callee.key(which, records[lane] & mask[lane]);
            }
        }
        return keys;
    }

    /** Makes scratch registers the ports of the inner register file, and passes on the uniform inputs. */
    private void bind(RegisterFile registers, RegisterFile inner) {
        for (int i = 0; i < inputs.length + outputs.length; i++) {
            Port port = i < inputs.length ? inputs[i] : outputs[i - inputs.length];
            if (!port.varying()) {
                inner.uniforms[port.number()] = registers.uniforms[port.number()];
            } else if (port.type() == Type.I64) {
                inner.longs[port.number()] = registers.longs[Port.LIMIT + i];
            } else if (port.type() == Type.F32) {
                inner.floats[port.number()] = registers.floats[Port.LIMIT + i];
            } else {
                inner.ints[port.number()] = registers.ints[Port.LIMIT + i];
            }
        }
        inner.ints[Port.ACTIVE.number()] = registers.ints[Port.LIMIT + scratch.ints() - 1];
    }

    private Object result(RegisterFile registers, int output) {
        return array(registers, outputs[output].type(), Port.LIMIT + inputs.length + outputs.length + output);
    }

    private static Object array(RegisterFile registers, Type type, int number) {
        return type == Type.I64
                ? registers.longs[number]
                : type == Type.F32 ? registers.floats[number] : registers.ints[number];
    }

    /** Packs a group's mask, and its varying inputs from one on. Returns the number of packed lanes. */
    private int gather(RegisterFile registers, RegisterFile inner, LaneSorter sorter, int group, int firstInput) {
        int rounding = callee.readsQuads() ? 3 : 0;
        int count = sorter.pack(group, rounding);
        int[] mask = inner.ints(Port.ACTIVE);
        Arrays.fill(mask, 0, (count + block - 1) & -block, 0);
        for (int run = sorter.firstRun(group); run >= 0; run = sorter.nextRun(run)) {
            copy(ALL_SET, run, sorter.end(run), mask, sorter.shift(run));
        }
        for (int input = firstInput; input < inputs.length; input++) {
            Port port = inputs[input];
            if (!port.varying()) {
                continue;
            }
            Object from = array(registers, port.type(), port.number());
            Object to = array(inner, port.type(), port.number());
            for (int run = sorter.firstRun(group); run >= 0; run = sorter.nextRun(run)) {
                int first = run & ~rounding;
                int end = (sorter.end(run) + rounding) & ~rounding;
                if (port.type() == Type.I64) {
                    System.arraycopy(from, first, to, first + sorter.shift(run), end - first);
                } else {
                    copy(from, first, end, to, sorter.shift(run));
                }
            }
        }
        return count;
    }

    private static void scatter(Object to, Object from, LaneSorter sorter, int group) {
        for (int run = sorter.firstRun(group); run >= 0; run = sorter.nextRun(run)) {
            int shift = sorter.shift(run);
            copy(from, run + shift, sorter.end(run) + shift, to, -shift);
        }
    }

    /** Copies a range of lanes, which is not empty, between two registers of ints or two of floats. */
    private static void copy(Object from, int first, int end, Object to, int shift) {
        if (end - first == 1) {
            Native.setWord(to, (long) first + shift, Native.word(from, first));
        } else if (from instanceof float[] floats) {
            System.arraycopy(floats, first, (float[]) to, first + shift, end - first);
        } else {
            System.arraycopy((int[]) from, first, (int[]) to, first + shift, end - first);
        }
    }
}
