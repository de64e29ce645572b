package org.bromo.pipeline.emit;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes a kernel's class: a plain loop and, where the operation has one, a vector loop that takes over from it. C2
 * compiles the second in a tenth of the time that it needs to vectorise the first.
 */
final class KernelEmitter implements ScalarCode.Source {
    /** The static field that holds the class's one object. */
    static final String SELF = "SELF";

    /** By {@link Jvm#kind}. */
    private static final Type[] TYPES = {Type.I32, Type.I64, Type.F32, Type.F64};

    /** Holds the instructions that kernels are written from. */
    private static final Program VALUES = new Builder("kernels").finish();

    private static final String SUPERCLASS = Jvm.RUN + "VectorKernel";
    private static final String SELF_TYPE = Jvm.join("L", SUPERCLASS, ";");
    private static final String QUAD_SWIZZLE_TYPE = "(" + Jvm.OBJECT_TYPE + Jvm.OBJECT_TYPE + "III)V";
    private static final String PLAIN = "plain";
    private static final String RUN = "run";

    private final Value value;
    private final int vectorLanes;
    private final String name;
    private final String descriptor;
    private final ClassWriter writer;

    // The parameters: the result's array, then the operands, then the first lane and the end.
    private final int[] locals;
    private final int lane;

    private MethodVisitor code;

    /**
     * @param signature in {@link Kernel#LETTERS}
     */
    KernelEmitter(Op op, char[] signature, int vectorLanes) {
        this.vectorLanes = vectorLanes;
        Type type = TYPES[Kernel.LETTERS.indexOf(signature[0])];
        Value[] operands = new Value[signature.length - 1];
        locals = new int[operands.length];
        int next = 1;
        StringBuilder parameters = new StringBuilder("(").append(Jvm.array(type));
        for (int i = 0; i < operands.length; i++) {
            int letter = Kernel.LETTERS.indexOf(signature[i + 1]);
            Type from = TYPES[letter % TYPES.length];
            boolean varying = letter < TYPES.length;
            operands[i] = VALUES.create(Op.INPUT, from, 0, new Port("operand", from, varying, i), null);
            parameters.append(varying ? Jvm.array(from) : Jvm.scalar(from));
            locals[i] = next;
            next += !varying && from.isWide() ? 2 : 1;
        }
        lane = next;
        value = VALUES.create(op, type, 0, null, null, operands);
        value.varying = true;
        name = Jvm.join(Jvm.KERNELS, op.name(), "_", new String(signature), "_", Integer.toString(vectorLanes));
        descriptor = parameters.append("II)V").toString();
        writer = Jvm.beginClass(name, vectorLanes == 0 ? "java/lang/Object" : SUPERCLASS);
        code = method(Opcodes.ACC_STATIC, PLAIN, descriptor);
    }

    Kernel kernel() {
        return new Kernel(name, vectorLanes == 0 ? PLAIN : RUN, descriptor);
    }

    byte[] classFile() {
        plainLoop();
        if (vectorLanes != 0) {
            vectorLoop();
            rehearsalCall();
            instance();
        }
        return writer.toByteArray();
    }

    private MethodVisitor method(int access, String method, String type) {
        return writer.visitMethod(Opcodes.ACC_PUBLIC | access, method, type, null, null);
    }

    private void self() {
        code.visitFieldInsn(Opcodes.GETSTATIC, name, SELF, SELF_TYPE);
    }

    private void plainLoop() {
        if (vectorLanes != 0) {
            self();
            code.visitVarInsn(Opcodes.ILOAD, lane + 1);
            code.visitVarInsn(Opcodes.ILOAD, lane);
            code.visitInsn(Opcodes.ISUB);
            Jvm.callVirtual(code, SUPERCLASS, "count", "(I)V");
        }
        if (value.op == Op.QUAD_SWIZZLE) {
            parameters();
            callWithRange(Jvm.RUN + "CrossLane", "quadSwizzle", QUAD_SWIZZLE_TYPE, lane);
        } else {
            CountedLoop loop = CountedLoop.begin(code, lane, lane + 1);
            code.visitVarInsn(Opcodes.ALOAD, 0);
            code.visitVarInsn(Opcodes.ILOAD, lane);
            ScalarCode.emit(code, value.op, value.type, ScalarCode.operandTypes(value), this);
            code.visitInsn(Opcodes.IASTORE + Jvm.kind(value.type));
            loop.end(1);
        }
        Jvm.endMethod(code);
    }

    @Override
    public void push(int operand) {
        parameter(operand);
        if (value.operand(operand).varying) {
            code.visitVarInsn(Opcodes.ILOAD, lane);
            code.visitInsn(Opcodes.IALOAD + Jvm.kind(value.operand(operand).type));
        }
    }

    private void parameter(int operand) {
        Value source = value.operand(operand);
        code.visitVarInsn(source.varying ? Opcodes.ALOAD : Opcodes.ILOAD + Jvm.kind(source.type), locals[operand]);
    }

    private void vectorLoop() {
        code = method(Opcodes.ACC_STATIC, RUN, descriptor);
        leaveIfCold();
        int zero = lane + 2;
        self();
        code.visitFieldInsn(Opcodes.GETFIELD, SUPERCLASS, "opaqueZero", "I");
        code.visitVarInsn(Opcodes.ISTORE, zero);
        LaneCode body = new LaneCode(code, new VectorCode(code, vectorLanes, zero + 1), lane, -1);
        code.visitVarInsn(Opcodes.ALOAD, 0);
        body.bind(value);
        for (int i = 0; i < value.arity(); i++) {
            parameter(i);
            if (!value.operand(i).varying && value.operand(i).type == Type.F32) {
                Jvm.callStatic(code, "java/lang/Float", "floatToRawIntBits", "(F)I");
            }
            body.bind(value.operand(i));
        }
        CountedLoop loop = CountedLoop.begin(code, lane, lane + 1);
        body.evaluate(value);
        body.store(value);
        // With a stride that it cannot know, C2 makes one copy of the loop, not six, and so compiles it sooner.
        code.visitVarInsn(Opcodes.ILOAD, zero);
        Jvm.push(code, vectorLanes);
        code.visitInsn(Opcodes.IOR);
        code.visitVarInsn(Opcodes.ILOAD, lane);
        code.visitInsn(Opcodes.IADD);
        code.visitVarInsn(Opcodes.ISTORE, lane);
        loop.end(0);
        Jvm.endMethod(code);
    }

    private void leaveIfCold() {
        Label vectors = new Label();
        code.visitVarInsn(Opcodes.ILOAD, lane);
        self();
        code.visitFieldInsn(Opcodes.GETFIELD, SUPERCLASS, "vectorsFrom", "I");
        code.visitJumpInsn(Opcodes.IF_ICMPGE, vectors);
        parameters();
        callWithRange(name, PLAIN, descriptor, lane);
        code.visitInsn(Opcodes.RETURN);
        code.visitLabel(vectors);
    }

    private void parameters() {
        code.visitVarInsn(Opcodes.ALOAD, 0);
        for (int i = 0; i < value.arity(); i++) {
            parameter(i);
        }
    }

    private void callWithRange(String owner, String method, String type, int first) {
        code.visitVarInsn(Opcodes.ILOAD, first);
        code.visitVarInsn(Opcodes.ILOAD, first + 1);
        Jvm.callStatic(code, owner, method, type);
    }

    private void rehearsalCall() {
        code = method(0, "call", "([I[FII)V");
        code.visitVarInsn(Opcodes.ALOAD, value.type.isFloat() ? 2 : 1);
        for (int i = 0; i < value.arity(); i++) {
            boolean isFloat = value.operand(i).type.isFloat();
            if (value.operand(i).varying) {
                code.visitVarInsn(Opcodes.ALOAD, isFloat ? 2 : 1);
            } else {
                code.visitInsn(isFloat ? Opcodes.FCONST_1 : Opcodes.ICONST_1);
            }
        }
        callWithRange(name, RUN, descriptor, 3);
        endShortMethod();
    }

    private void instance() {
        writer.visitField(Opcodes.ACC_STATIC | Opcodes.ACC_FINAL, SELF, SELF_TYPE, null, null);
        code = method(0, "<init>", "()V");
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitMethodInsn(Opcodes.INVOKESPECIAL, SUPERCLASS, "<init>", "()V", false);
        endShortMethod();
        code = method(Opcodes.ACC_STATIC, "<clinit>", "()V");
        code.visitTypeInsn(Opcodes.NEW, name);
        code.visitInsn(Opcodes.DUP);
        code.visitMethodInsn(Opcodes.INVOKESPECIAL, name, "<init>", "()V", false);
        code.visitFieldInsn(Opcodes.PUTSTATIC, name, SELF, SELF_TYPE);
        endShortMethod();
    }

    private void endShortMethod() {
        code.visitInsn(Opcodes.RETURN);
        code.visitMaxs(0, 0);
    }
}
