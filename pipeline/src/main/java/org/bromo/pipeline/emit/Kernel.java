package org.bromo.pipeline.emit;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.schedule.Fusion;
import org.objectweb.asm.MethodVisitor;

/**
 * A loop that does one operation over a range of lanes. There is one for each operation, type, and choice of uniform
 * operands. All routines share them, so they are warm for a new shader.
 *
 * @param method what a routine calls
 */
record Kernel(String className, String method, String descriptor) {
    private static final Map<Integer, Kernel> ALL = new HashMap<>();

    /** The parent of every routine's loader. */
    static final GeneratedClasses LOADER = new GeneratedClasses(Objects.requireNonNull(Kernel.class.getClassLoader()));

    /**
     * Calls the kernel of an instruction, given its result's array, its operands, a first lane and an end.
     *
     * @param vectorLanes the lanes of a vector, of which ranges hold a whole number, or 0 to keep to a plain loop
     */
    static void call(MethodVisitor code, Value value, int vectorLanes) {
        Kernel kernel = of(value, Fusion.hasVectorForm(value) ? vectorLanes : 0);
        Jvm.callStatic(code, kernel.className, kernel.method, kernel.descriptor);
    }

    private static synchronized Kernel of(Value value, int vectorLanes) {
        Op op = value.op == Op.OUTPUT ? Op.COPY : value.op;
        Type type = value.op == Op.OUTPUT ? value.port().type() : value.type;
        int key = (op.ordinal() * 32 + vectorLanes) * 4 + Jvm.kind(type);
        for (int i = 0; i < 3; i++) {
            key *= 8;
            key += i < value.arity() ? 2 * Jvm.kind(value.operand(i).type) + (value.operand(i).varying ? 1 : 0) : 0;
        }
        Kernel kernel = ALL.get(key);
        if (kernel == null) {
            KernelEmitter emitter = new KernelEmitter(op, type, value, vectorLanes);
            kernel = emitter.kernel();
            LOADER.add(kernel.className, emitter.classFile());
            ALL.put(key, kernel);
        }
        return kernel;
    }
}
