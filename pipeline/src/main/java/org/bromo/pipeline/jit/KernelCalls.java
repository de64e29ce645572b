package org.bromo.pipeline.jit;

import java.util.List;
import org.bromo.pipeline.emit.Kernel;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Value;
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

    private final VectorKernel[] kernels;
    private final int[] table;

    /**
     * @param vectorLanes the lanes of a vector, which must divide every range, or {@link Kernel#NO_VECTORS}
     */
    KernelCalls(Schedule schedule, List<Value> values, int vectorLanes) {
        kernels = new VectorKernel[values.size()];
        table = new int[INTS * kernels.length];
        for (int call = 0; call < kernels.length; call++) {
            Value value = values.get(call);
            int at = INTS * call;
            kernels[call] = Kernel.vectorKernel(value, vectorLanes);
            table[at] = schedule.register(value);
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
    }

    void run(RegisterFile registers, int first, int end) {
        int[] ints = table;
        int at = 0;
        for (VectorKernel kernel : kernels) {
            int a = ints[at + OPERANDS];
            int b = ints[at + (OPERANDS + 1)];
            int c = ints[at + (OPERANDS + 2)];
            int fetched = ints[at + FETCHED];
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
