package org.bromo.pipeline.jit;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.emit.Kernel;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.VectorKernel;
import org.bromo.pipeline.schedule.Schedule;

/**
 * Runs a fusion group as a table of kernel calls, one for each instruction. If the calls were bytecode, each group
 * would be written, verified, linked, interpreted and compiled twice before it was as fast as this one loop.
 */
final class KernelCalls {
    // Each call takes five ints of the table. The first is the number of its result's register.
    private static final int INTS = 5;

    /** The offset of the call's three operands, each of which is a register's number or a constant's bits. */
    private static final int OPERANDS = 1;

    /** The offset of a mask with a bit for each operand that must be fetched from a uniform register. */
    private static final int FETCHED = 4;

    /** One call takes about as long as so many lanes of it. */
    private static final int CALL_LANES = 200;

    /** The lanes after which the kernels are told of their work. */
    private static final int COUNTED_LANES = 1 << 18;

    private final TieredKernel[] kernels;
    private final int[] table;

    /** The calls whose results are read after the group, so that they may write only live lanes. */
    private final int[] leaving;

    /** Threads race on this count harmlessly, as it need not be exact. */
    private int uncounted;

    /**
     * @param vectorLanes the lanes of a vector, which must divide every range, or {@link Kernel#NO_VECTORS}
     */
    KernelCalls(Schedule schedule, List<Value> values, int vectorLanes) {
        Map<Value, Value> copies = foldedCopies(schedule, values);
        kernels = new TieredKernel[values.size() - copies.size()];
        table = new int[INTS * kernels.length];
        int[] leavers = new int[kernels.length];
        int leaverCount = 0;
        int call = 0;
        for (Value value : values) {
            if (!isCopy(value) || copies.get(value.operand(0)) != value) {
                kernels[call] = TieredKernel.of(Kernel.vectorKernel(value, vectorLanes));
                Value result = copies.getOrDefault(value, value);
                if (schedule.leavesItsStep(result)) {
                    leavers[leaverCount++] = call;
                }
                describe(schedule, value, result, INTS * call++);
            }
        }
        leaving = Arrays.copyOf(leavers, leaverCount);
    }

    private static boolean isCopy(Value value) {
        return value.op == Op.COPY || value.op == Op.OUTPUT;
    }

    /** Returns the instructions that can write straight to the register of their only user, a copy, and those copies. */
    private static Map<Value, Value> foldedCopies(Schedule schedule, List<Value> values) {
        Map<Value, Value> copies = new HashMap<>();
        for (int at = 0; at < values.size(); at++) {
            Value copy = values.get(at);
            int source = isCopy(copy) ? values.indexOf(copy.operand(0)) : -1;
            if (source >= 0 && canFold(schedule, values, source, at)) {
                copies.put(copy.operand(0), copy);
            }
        }
        return copies;
    }

    private static boolean canFold(Schedule schedule, List<Value> values, int sourceAt, int copyAt) {
        Value source = values.get(sourceAt);
        Value copy = values.get(copyAt);
        boolean free = source.op.isArithmetic() && !isCopy(source) && !schedule.leavesItsStep(source);
        for (int at = sourceAt + 1; free && at < values.size(); at++) {
            Value other = values.get(at);
            free = at >= copyAt || !sharesRegister(schedule, other, copy);
            for (int i = 0; at != copyAt && i < other.arity(); i++) {
                Value operand = other.operand(i);
                free &= operand != source && (at > copyAt || !sharesRegister(schedule, operand, copy));
            }
        }
        return free;
    }

    private static boolean sharesRegister(Schedule schedule, Value value, Value copy) {
        return (value.varying || value.op == Op.OUTPUT)
                && value.op != Op.LANE
                && Schedule.typeOf(value).isFloat() == Schedule.typeOf(copy).isFloat()
                && schedule.register(value) == schedule.register(copy);
    }

    private void describe(Schedule schedule, Value value, Value result, int at) {
        table[at] = schedule.register(result);
        for (int i = 0; i < value.arity(); i++) {
            Value operand = Kernel.operand(value, i);
            if (operand.isConstant()) {
                table[at + OPERANDS + i] = (int) operand.immediate;
            } else if (operand.op != Op.LANE) {
                table[at + OPERANDS + i] = schedule.register(operand);
                table[at + FETCHED] |= operand.varying || operand.type.isWide() ? 0 : 1 << i;
            }
        }
        if (value.op == Op.QUAD_SWIZZLE) {
            table[at + (OPERANDS + 1)] = (int) value.immediate;
        }
    }

    /**
     * Makes the calls for the live lanes. Where those are ragged, a result that stays in the group is computed in one
     * call, for the gaps too.
     *
     * @return what the calls cost, in lanes
     */
    int run(RegisterFile registers, LiveLanes lanes) {
        int used = lanes.ranges();
        int[] bounds = lanes.bounds;
        if (used == 0) {
            return 0;
        }
        int apart = lanes.count() + CALL_LANES * used / 2;
        int together = bounds[used - 1] - bounds[0] + CALL_LANES;
        if (together < apart) {
            runAcrossGaps(registers, bounds, used);
        } else {
            runRanges(registers, 0, kernels.length, bounds, used);
        }
        return Math.min(apart, (3 * together + apart) / 4);
    }

    private void runAcrossGaps(RegisterFile registers, int[] bounds, int used) {
        int from = 0;
        for (int call : leaving) {
            runCalls(registers, from, call, bounds[0], bounds[used - 1]);
            from = call + 1;
            runRanges(registers, call, from, bounds, used);
        }
        runCalls(registers, from, kernels.length, bounds[0], bounds[used - 1]);
    }

    private void runRanges(RegisterFile registers, int from, int to, int[] bounds, int used) {
        for (int range = 0; range < used; range += 2) {
            runCalls(registers, from, to, bounds[range], bounds[range + 1]);
        }
    }

    /**
     * Makes a series of calls for one range of lanes. This method is small and goes to C2 early, because until then the
     * workers contend for HotSpot's counter of its loop.
     */
    private void runCalls(RegisterFile registers, int from, int to, int first, int end) {
        int[] ints = table;
        for (int call = from; call != to; call += 1 | registers.opaqueZero) {
            int at = INTS * call;
            int a = ints[at + OPERANDS];
            int b = ints[at + (OPERANDS + 1)];
            int c = ints[at + (OPERANDS + 2)];
            int fetched = ints[at + FETCHED];
            if (fetched != 0) {
                a = operand(registers, a, -(fetched & 1));
                b = operand(registers, b, -(fetched >> 1 & 1));
                c = operand(registers, c, -(fetched >> 2));
            }
            VectorKernel kernel = kernels[call].best;
            if (kernel.isPromoted()) {
                kernel.runVectors(registers, ints[at], a, b, c, first, end);
            } else {
                kernel.runCold(registers, ints[at], a, b, c, first, end);
            }
        }
    }

    /**
     * Returns an entry of the table if the mask is clear, and otherwise the uniform that it names. C2 would discard its
     * code at each branch that a short profile had missed.
     */
    private static int operand(RegisterFile registers, int entry, int mask) {
        return (entry & ~mask) | ((int) registers.uniforms[entry & mask] & mask);
    }

    /** Counts lanes that each of the calls has done. */
    void count(int lanes) {
        int sum = uncounted + lanes;
        uncounted = sum < COUNTED_LANES ? sum : 0;
        if (sum >= COUNTED_LANES) {
            for (TieredKernel kernel : kernels) {
                kernel.count(sum);
            }
        }
    }
}
