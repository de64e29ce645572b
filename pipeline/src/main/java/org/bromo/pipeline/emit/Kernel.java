package org.bromo.pipeline.emit;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.host.Cpu;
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
    /**
     * A signature has one of these for the result and for each operand: varying values by {@link Jvm#kind}, then uniform
     * ones, then the lane's index.
     */
    static final String LETTERS = "IJFDijfdL";

    /** The parent of every routine's loader. */
    static final GeneratedClasses LOADER = new GeneratedClasses(Objects.requireNonNull(Kernel.class.getClassLoader()));

    private static final Map<Long, Kernel> ALL = new HashMap<>();

    /** What to pass in a position. Where the order is free a uniform goes second, which makes for fewer kernels. */
    private static Value operand(Value value, int position) {
        boolean swaps = position < 2
                && (value.op.isCommutative() || value.op == Op.FMA)
                && !value.operand(0).varying
                && value.operand(1).varying;
        return value.operand(swaps ? 1 - position : position);
    }

    /**
     * Pushes an instruction's arguments, which go between the frame and the range of lanes, and returns its kernel. A
     * varying value is passed as its register's number: C1 takes four times as long over a call that looks arrays up.
     *
     * @param vectorLanes the lanes of a vector, of which ranges hold a whole number, or 0 to keep to a plain loop
     */
    static Kernel pushArguments(MethodVisitor code, RegisterCode registers, Value value, int vectorLanes) {
        char[] signature = new char[value.arity() + (value.op == Op.QUAD_SWIZZLE ? 2 : 1)];
        signature[0] = LETTERS.charAt(Jvm.kind(Schedule.typeOf(value)));
        registers.number(value);
        for (int i = 0; i < value.arity(); i++) {
            Value operand = operand(value, i);
            signature[i + 1] = LETTERS.charAt(Jvm.kind(operand.type) + (operand.varying ? 0 : 4));
            if (operand.op == Op.LANE) {
                signature[i + 1] = 'L';
                Jvm.push(code, 0);
            } else if (operand.varying) {
                registers.number(operand);
            } else {
                registers.push(operand);
            }
        }
        if (value.op == Op.QUAD_SWIZZLE) {
            signature[2] = 'i';
            Jvm.push(code, (int) value.immediate);
        }
        return of(value.op == Op.OUTPUT ? Op.COPY : value.op, signature, Fusion.hasVectorForm(value) ? vectorLanes : 0);
    }

    void call(MethodVisitor code) {
        Jvm.callStatic(code, className, method, descriptor);
    }

    static synchronized Kernel of(Op op, char[] signature, int vectorLanes) {
        long key = (long) op.ordinal() << 8 | vectorLanes;
        for (char letter : signature) {
            key = key << 8 | letter;
        }
        key = key << 3 | signature.length;
        Kernel kernel = ALL.get(key);
        if (kernel == null) {
            int lanes = vectorLanes == Cpu.VECTOR_LANES ? VectorCode.CPU_LANES : vectorLanes;
            kernel = named(op, signature, lanes);
            if (!CommonKernels.isBuilt(kernel)) {
                LOADER.add(kernel.className, new KernelEmitter(op, signature, lanes).classFile());
            }
            ALL.put(key, kernel);
        }
        return kernel;
    }

    /** Only names a kernel, whose class may not exist. */
    static Kernel named(Op op, char[] signature, int vectorLanes) {
        StringBuilder name =
                new StringBuilder(Jvm.KERNELS).append(op.name()).append('_').append(signature);
        if (vectorLanes != VectorCode.CPU_LANES) {
            name.append('_').append(vectorLanes);
        }
        StringBuilder descriptor = new StringBuilder("(").append(Jvm.FRAME_TYPE);
        for (char letter : signature) {
            descriptor.append(Character.isLowerCase(letter) ? Character.toUpperCase(letter) : 'I');
        }
        String method = vectorLanes == 0 ? KernelEmitter.PLAIN : KernelEmitter.RUN;
        return new Kernel(name.toString(), method, descriptor.append("II)V").toString());
    }

    /** The counts of a kernel that has a vector loop. */
    VectorKernel instance() {
        return LOADER.constant(className, KernelEmitter.SELF, VectorKernel.class);
    }
}
