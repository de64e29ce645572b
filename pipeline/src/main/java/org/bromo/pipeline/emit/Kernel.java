package org.bromo.pipeline.emit;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * A plain loop that does one operation over a range of lanes, which C2 vectorises where it can. There is one for each
 * operation, type, and choice of uniform operands. All routines share them, so they are warm for a new shader.
 */
final class Kernel {
    private static final Map<String, Kernel> ALL = new ConcurrentHashMap<>();

    /** The parent of every routine's loader. */
    static final GeneratedClasses LOADER = new GeneratedClasses(Objects.requireNonNull(Kernel.class.getClassLoader()));

    private final String className;
    private final String descriptor;

    private Kernel(String className, String descriptor) {
        this.className = className;
        this.descriptor = descriptor;
    }

    /** Calls the kernel of an instruction, given its result's array, its operands, a first lane and an end. */
    static void call(MethodVisitor code, Value value) {
        Op op = value.op == Op.OUTPUT ? Op.COPY : value.op;
        Type type = value.op == Op.OUTPUT ? value.port().type() : value.type;
        if ((op == Op.COPY || op == Op.BITCAST) && value.operand(0).varying && !type.isWide()) {
            Jvm.callStatic(
                    code,
                    "org/bromo/pipeline/host/Native",
                    "copyWords",
                    "(" + Jvm.OBJECT_TYPE + Jvm.OBJECT_TYPE + "II)V");
            return;
        }
        StringBuilder name =
                new StringBuilder(Jvm.KERNELS).append(op.name()).append('_').append(Jvm.scalar(type));
        for (int i = 0; i < value.arity(); i++) {
            name.append(value.operand(i).varying ? "_v" : "_u").append(Jvm.scalar(value.operand(i).type));
        }
        String key = name.toString();
        Kernel kernel = ALL.get(key);
        if (kernel == null) {
            kernel = generate(key, op, type, value);
            ALL.put(key, kernel);
        }
        Jvm.callStatic(code, kernel.className, "run", kernel.descriptor);
    }

    private static Kernel generate(String name, Op op, Type type, Value example) {
        Type[] types = ScalarCode.operandTypes(example);
        int[] locals = new int[types.length];
        int next = 1;
        StringBuilder parameters = new StringBuilder("(").append(Jvm.array(type));
        for (int i = 0; i < types.length; i++) {
            boolean varying = example.operand(i).varying;
            parameters.append(varying ? Jvm.array(types[i]) : Jvm.scalar(types[i]));
            locals[i] = next;
            next += !varying && types[i].isWide() ? 2 : 1;
        }
        String descriptor = parameters.append("II)V").toString();
        int lane = next;
        ClassWriter writer = Jvm.beginClass(name, "java/lang/Object");
        MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, "run", descriptor, null, null);
        CountedLoop loop = CountedLoop.begin(code, lane, lane + 1);
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitVarInsn(Opcodes.ILOAD, lane);
        ScalarCode.emit(code, op, type, types, new ScalarCode.Source() {
            @Override
            public void push(int operand) {
                int kind = Jvm.kind(types[operand]);
                if (example.operand(operand).varying) {
                    code.visitVarInsn(Opcodes.ALOAD, locals[operand]);
                    code.visitVarInsn(Opcodes.ILOAD, lane);
                    code.visitInsn(Opcodes.IALOAD + kind);
                } else {
                    code.visitVarInsn(Opcodes.ILOAD + kind, locals[operand]);
                }
            }
        });
        code.visitInsn(Opcodes.IASTORE + Jvm.kind(type));
        loop.end(1);
        Jvm.endMethod(code);
        LOADER.add(name, writer.toByteArray());
        return new Kernel(name, descriptor);
    }
}
