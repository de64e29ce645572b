package org.bromo.pipeline.emit;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.run.VectorKernel;
import org.bromo.pipeline.schedule.Fusion;
import org.bromo.pipeline.schedule.Schedule;
import org.objectweb.asm.MethodVisitor;

/**
 * A loop that does one operation over a range of lanes. There is one for each operation, type, and choice of uniform
 * operands. All routines share them, so they are warm for a new shader.
 *
 * @param method what a routine calls
 */
record Kernel(String className, String method, String descriptor) {
    /** A signature has one of these for the result and for each operand, by {@link Jvm#kind}, varying ones first. */
    static final String LETTERS = "IJFDijfd";

    /** The parent of every routine's loader. */
    static final GeneratedClasses LOADER = new GeneratedClasses(Objects.requireNonNull(Kernel.class.getClassLoader()));

    private static final Map<Long, Kernel> ALL = new HashMap<>();

    /** What to pass in a position. Where the order is free a uniform goes second, which makes for fewer kernels. */
    static Value operand(Value value, int position) {
        boolean swaps = position < 2
                && (value.op.isCommutative() || value.op == Op.FMA)
                && !value.operand(0).varying
                && value.operand(1).varying;
        return value.operand(swaps ? 1 - position : position);
    }

    /**
     * Calls the kernel of an instruction, given its result's array, its operands, a quad swizzle's pattern, a first
     * lane and an end.
     *
     * @param vectorLanes the lanes of a vector, of which ranges hold a whole number, or 0 to keep to a plain loop
     */
    static void call(MethodVisitor code, Value value, int vectorLanes) {
        char[] signature = new char[value.arity() + (value.op == Op.QUAD_SWIZZLE ? 2 : 1)];
        signature[signature.length - 1] = 'i';
        signature[0] = LETTERS.charAt(Jvm.kind(Schedule.typeOf(value)));
        for (int i = 0; i < value.arity(); i++) {
            Value operand = operand(value, i);
            signature[i + 1] = LETTERS.charAt(Jvm.kind(operand.type) + (operand.varying ? 0 : 4));
        }
        Op op = value.op == Op.OUTPUT ? Op.COPY : value.op;
        Kernel kernel = of(op, signature, Fusion.hasVectorForm(value) ? vectorLanes : 0);
        Jvm.callStatic(code, kernel.className, kernel.method, kernel.descriptor);
    }

    static synchronized Kernel of(Op op, char[] signature, int vectorLanes) {
        long key = op.ordinal() << 8 | vectorLanes;
        for (char letter : signature) {
            key = key << 8 | letter;
        }
        key = key << 3 | signature.length;
        Kernel kernel = ALL.get(key);
        if (kernel == null) {
            KernelEmitter emitter = new KernelEmitter(op, signature, vectorLanes);
            kernel = emitter.kernel();
            LOADER.add(kernel.className, emitter.classFile());
            ALL.put(key, kernel);
        }
        return kernel;
    }

    /** The counts of a kernel that has a vector loop. */
    VectorKernel instance() {
        return LOADER.constant(className, KernelEmitter.SELF, VectorKernel.class);
    }
}
