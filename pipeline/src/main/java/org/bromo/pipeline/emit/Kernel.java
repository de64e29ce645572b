package org.bromo.pipeline.emit;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Bytecode;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.jdk.VectorCode;
import org.bromo.pipeline.runtime.VectorKernel;
import org.bromo.pipeline.schedule.Fusion;
import org.bromo.pipeline.schedule.Schedule;
import org.objectweb.asm.MethodVisitor;

/**
 * A kernel is a loop that does one operation over a range of lanes. There is one for each operation, type and choice of
 * uniform operands. All routines share them, so they are already compiled when a new shader needs them.
 *
 * <p>The kernel of an operation that can be fused is a {@link VectorKernel}. Any other kernel is a static method, which
 * an instance of this class names.
 */
public final class Kernel {
    /** Stands for the lanes of a vector in a kernel that has no vector loop. */
    public static final int NO_VECTORS = 0;

    /**
     * A kernel's signature has one letter for the result and one for each operand. Capitals stand for varying values,
     * in the order of {@link Jvm#kind}, small letters for uniform values, and {@code L} for the lane's index. So
     * {@code MUL_FFf} multiplies a varying float by a uniform one.
     */
    static final String LETTERS = "IJFDijfdL";

    /** The loader of the kernels, which is the parent of every routine's loader. */
    private static final GeneratedClasses LOADER =
            new GeneratedClasses(Objects.requireNonNull(Kernel.class.getClassLoader()));

    private static final Map<Long, Kernel> STATIC_KERNELS = new HashMap<>();
    private static final Map<Long, VectorKernel> VECTOR_KERNELS = new HashMap<>();
    private static final Map<VectorKernel, Variant> VARIANTS = new HashMap<>();

    private final String className;
    private final String descriptor;

    /** What a vector kernel was written from. */
    private record Variant(Op op, String signature, int lanes) {}

    private Kernel(String className, String descriptor) {
        this.className = className;
        this.descriptor = descriptor;
    }

    /** Returns an empty loader whose classes can call the kernels. */
    public static GeneratedClasses newLoader() {
        return new GeneratedClasses(LOADER);
    }

    /**
     * Returns the operand to pass in a position. Where the order is free, a uniform operand goes second, so that fewer
     * kernels are needed.
     */
    public static Value operand(Value value, int position) {
        boolean swaps = position < 2
                && (value.op.isCommutative() || value.op == Op.FMA)
                && !value.operand(0).varying
                && value.operand(1).varying;
        return value.operand(swaps ? 1 - position : position);
    }

    private static Op op(Value value) {
        return value.op == Op.OUTPUT ? Op.COPY : value.op;
    }

    private static char[] signature(Value value) {
        char[] signature = new char[value.arity() + (value.op == Op.QUAD_SWIZZLE ? 2 : 1)];
        signature[0] = LETTERS.charAt(Jvm.kind(Schedule.typeOf(value)));
        for (int i = 0; i < value.arity(); i++) {
            Value operand = operand(value, i);
            signature[i + 1] =
                    operand.op == Op.LANE ? 'L' : LETTERS.charAt(Jvm.kind(operand.type) + (operand.varying ? 0 : 4));
        }
        if (value.op == Op.QUAD_SWIZZLE) {
            signature[2] = 'i';
        }
        return signature;
    }

    private static long key(Op op, char[] signature, int vectorLanes) {
        long key = vectorLanes;
        for (char letter : signature) {
            key = key << 8 | letter;
        }
        return (key << 3 | signature.length) << 8 | op.ordinal();
    }

    /** @param vectorLanes as for {@link KernelEmitter#vectorKernel} */
    private static String className(Op op, char[] signature, int vectorLanes) {
        StringBuilder name =
                new StringBuilder(Jvm.KERNELS).append(op.name()).append('_').append(signature);
        return (vectorLanes == VectorCode.CPU_LANES ? name : name.append('_').append(vectorLanes)).toString();
    }

    /**
     * Pushes the arguments of an instruction that has no vector form, which go between the register file and the range
     * of lanes, and returns its kernel. A varying value is passed as its register's number: C1 takes four times as long
     * over a call that looks arrays up.
     */
    static Kernel pushArguments(MethodVisitor code, RegisterCode registers, Value value) {
        registers.number(value);
        for (int i = 0; i < value.arity(); i++) {
            Value operand = operand(value, i);
            if (operand.op == Op.LANE) {
                Bytecode.push(code, 0);
            } else if (operand.varying) {
                registers.number(operand);
            } else {
                registers.push(operand);
            }
        }
        if (value.op == Op.QUAD_SWIZZLE) {
            Bytecode.push(code, (int) value.immediate);
        }
        return staticKernel(op(value), signature(value));
    }

    void call(MethodVisitor code) {
        Bytecode.callStatic(code, className, KernelEmitter.PLAIN, descriptor);
    }

    private static synchronized Kernel staticKernel(Op op, char[] signature) {
        Long key = key(op, signature, NO_VECTORS);
        Kernel kernel = STATIC_KERNELS.get(key);
        if (kernel == null) {
            kernel = new Kernel(className(op, signature, NO_VECTORS), KernelEmitter.descriptor(signature));
            LOADER.add(kernel.className, KernelEmitter.staticKernel(kernel.className, op, signature));
            STATIC_KERNELS.put(key, kernel);
        }
        return kernel;
    }

    /**
     * Returns the shared kernel of an instruction that has a vector form.
     *
     * @param vectorLanes the lanes of a vector, or {@link #NO_VECTORS}
     */
    public static VectorKernel vectorKernel(Value value, int vectorLanes) {
        boolean halves = vectorLanes != NO_VECTORS && Fusion.isWide(value);
        return vectorKernel(op(value), signature(value), halves ? Fusion.wideLanes(vectorLanes) : vectorLanes);
    }

    static synchronized VectorKernel vectorKernel(Op op, char[] signature, int vectorLanes) {
        Long key = key(op, signature, vectorLanes);
        VectorKernel kernel = VECTOR_KERNELS.get(key);
        if (kernel == null) {
            int lanes = vectorLanes == Cpu.VECTOR_LANES ? VectorCode.CPU_LANES : vectorLanes;
            String name = className(op, signature, lanes);
            if (!CommonKernels.isBuilt(name)) {
                LOADER.add(name, KernelEmitter.vectorKernel(name, op, signature, lanes, /* unrolls= */ false));
            }
            kernel = LOADER.instantiate(name, VectorKernel.class);
            if (lanes == NO_VECTORS) {
                kernel.keepPlain();
            }
            VECTOR_KERNELS.put(key, kernel);
            VARIANTS.put(kernel, new Variant(op, String.valueOf(signature), lanes));
        }
        return kernel;
    }

    /** Writes the unrolled form of a kernel that has a vector loop. It must be asked for only once. */
    public static VectorKernel unrolled(VectorKernel kernel) {
        Variant variant = variantOf(kernel);
        char[] signature = variant.signature.toCharArray();
        String name = className(variant.op, signature, variant.lanes).concat("_unrolled");
        LOADER.add(name, KernelEmitter.vectorKernel(name, variant.op, signature, variant.lanes, /* unrolls= */ true));
        return LOADER.instantiate(name, VectorKernel.class);
    }

    private static synchronized Variant variantOf(VectorKernel kernel) {
        return Objects.requireNonNull(VARIANTS.get(kernel));
    }
}
