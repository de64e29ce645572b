package org.bromo.pipeline.jit;

import java.util.List;
import org.bromo.pipeline.emit.Kernel;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.VectorKernel;
import org.bromo.pipeline.schedule.Schedule;

/**
 * The kernel form of a run: a table of calls. As bytecode, each series would be written, verified, linked, interpreted
 * and compiled twice before it was as fast as this one loop.
 */
final class KernelCalls {
    /** A call's ints: its result's register, three operands, and a bit for each that is a uniform register's number. */
    private static final int INTS = 5;

    private final VectorKernel[] kernels;
    private final int[] table;

    /**
     * @param vectorLanes the lanes of a vector, of which ranges hold a whole number, or 0 to keep to plain loops
     */
    KernelCalls(Schedule schedule, List<Value> values, int vectorLanes) {
        kernels = new VectorKernel[values.size()];
        table = new int[INTS * kernels.length];
        for (int call = 0; call < kernels.length; call++) {
            Value value = values.get(call);
            int at = INTS * call;
            kernels[call] = Kernel.object(value, vectorLanes);
            table[at] = schedule.register(value);
            for (int i = 0; i < value.arity(); i++) {
                Value operand = Kernel.operand(value, i);
                if (operand.isConstant()) {
                    table[at + 1 + i] = (int) operand.immediate;
                } else if (operand.op != Op.LANE) {
                    table[at + 1 + i] = schedule.register(operand);
                    table[at + 4] |= operand.varying ? 0 : 1 << i;
                }
            }
            if (value.op == Op.QUAD_SWIZZLE) {
                table[at + 2] = (int) value.immediate;
            }
        }
    }

    void run(RegisterFile registers, int first, int end) {
        int[] ints = table;
        int at = 0;
        for (VectorKernel kernel : kernels) {
            int a = ints[at + 1];
            int b = ints[at + 2];
            int c = ints[at + 3];
            int fetched = ints[at + 4];
            if (fetched != 0) {
                a = (fetched & 1) == 0 ? a : (int) registers.uniforms[a];
                b = (fetched & 2) == 0 ? b : (int) registers.uniforms[b];
                c = (fetched & 4) == 0 ? c : (int) registers.uniforms[c];
            }
            if (kernel.isPromoted()) {
                kernel.runVectors(registers, ints[at], a, b, c, first, end);
            } else {
                kernel.runCold(registers, ints[at], a, b, c, first, end);
            }
            at += INTS;
        }
    }
}
