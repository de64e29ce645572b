package org.bromo.pipeline.emit;

import java.util.Arrays;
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

    static final String PLAIN = "plain";
    static final String RUN = "runVectors";

    /** By {@link Jvm#kind}. */
    private static final Type[] TYPES = {Type.I32, Type.I64, Type.F32, Type.F64};

    /** Holds the instructions that kernels are written from. */
    private static final Program VALUES = new Builder("kernels").finish();

    private static final String SUPERCLASS = Jvm.RUN + "VectorKernel";
    private static final String SELF_TYPE = Jvm.join("L", SUPERCLASS, ";");
    private static final String QUAD_SWIZZLE_TYPE = "(" + Jvm.OBJECT_TYPE + Jvm.OBJECT_TYPE + "III)V";

    private final Value value;
    private final int vectorLanes;
    private final String name;
    private final String descriptor;
    private final ClassWriter writer;

    /** The result, and then the operands. */
    private final Value[] arguments;

    // The parameters: the frame, then the arguments, then the first lane and the end.
    private final int[] locals;
    private final int lane;

    private MethodVisitor code;

    /**
     * @param signature in {@link Kernel#LETTERS}
     */
    KernelEmitter(Op op, char[] signature, int vectorLanes) {
        this.vectorLanes = vectorLanes;
        arguments = new Value[signature.length];
        locals = new int[signature.length];
        int next = 1;
        for (int i = 0; i < signature.length; i++) {
            int letter = Kernel.LETTERS.indexOf(signature[i]);
            Type type = TYPES[letter % TYPES.length];
            arguments[i] = signature[i] == 'L'
                    ? VALUES.create(Op.LANE, type, 0, null, null)
                    : VALUES.create(Op.INPUT, type, 0, new Port("operand", type, letter < TYPES.length, i), null);
            locals[i] = next;
            next += !arguments[i].varying && type.isWide() ? 2 : 1;
        }
        lane = next;
        value = VALUES.create(op, arguments[0].type, 0, null, null, Arrays.copyOfRange(arguments, 1, arguments.length));
        value.varying = true;
        arguments[0] = value;
        Kernel kernel = Kernel.named(op, signature, vectorLanes);
        name = kernel.className();
        descriptor = kernel.descriptor();
        writer = Jvm.beginClass(name, vectorLanes == 0 ? "java/lang/Object" : SUPERCLASS);
        code = method(Opcodes.ACC_STATIC, PLAIN, descriptor);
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
            for (int i = 0; i < arguments.length; i++) {
                fetch(i);
            }
            callWithRange(Jvm.RUN + "CrossLane", "quadSwizzle", QUAD_SWIZZLE_TYPE, lane);
        } else {
            eachLane();
        }
        Jvm.endMethod(code);
    }

    /** An array takes the place of its register's number. */
    private void eachLane() {
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i].varying) {
                fetch(i);
                code.visitVarInsn(Opcodes.ASTORE, locals[i]);
            }
        }
        CountedLoop loop = CountedLoop.begin(code, lane, lane + 1);
        element(0);
        ScalarCode.emit(code, value.op, value.type, ScalarCode.operandTypes(value), this);
        code.visitInsn(Opcodes.IASTORE + Jvm.kind(value.type));
        loop.end(1);
    }

    private void element(int argument) {
        code.visitVarInsn(Opcodes.ALOAD, locals[argument]);
        code.visitVarInsn(Opcodes.ILOAD, lane);
    }

    @Override
    public void push(int operand) {
        if (value.operand(operand).varying) {
            element(operand + 1);
            code.visitInsn(Opcodes.IALOAD + Jvm.kind(value.operand(operand).type));
        } else {
            parameter(operand + 1);
        }
    }

    private void parameter(int argument) {
        int kind = arguments[argument].varying ? 0 : Jvm.kind(arguments[argument].type);
        code.visitVarInsn(Opcodes.ILOAD + kind, locals[argument]);
    }

    /** Pushes a varying argument's array, or a uniform one itself. */
    private void fetch(int argument) {
        if (arguments[argument].op == Op.LANE) {
            code.visitFieldInsn(Opcodes.GETSTATIC, Jvm.FRAME, "LANE_INDICES", "[I");
        } else if (arguments[argument].varying) {
            code.visitVarInsn(Opcodes.ALOAD, 0);
            Jvm.table(code, arguments[argument].type);
            parameter(argument);
            code.visitInsn(Opcodes.AALOAD);
        } else {
            parameter(argument);
        }
    }

    private void vectorLoop() {
        code = method(Opcodes.ACC_STATIC, RUN, descriptor);
        leaveIfCold();
        // With a stride that it cannot know, C2 makes one copy of the loop, not six, and so compiles it sooner.
        int stride = lane + 2;
        VectorCode vectors = new VectorCode(code, vectorLanes, stride + 1);
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitFieldInsn(Opcodes.GETFIELD, Jvm.FRAME, "opaqueZero", "I");
        vectors.pushLanes();
        code.visitInsn(Opcodes.IOR);
        code.visitVarInsn(Opcodes.ISTORE, stride);
        LaneCode body = new LaneCode(code, vectors, lane, -1);
        for (int i = 0; i < arguments.length; i++) {
            fetch(i);
            if (!arguments[i].varying && arguments[i].type == Type.F32) {
                Jvm.callStatic(code, "java/lang/Float", "floatToRawIntBits", "(F)I");
            }
            body.bind(arguments[i]);
        }
        CountedLoop loop = CountedLoop.begin(code, lane, lane + 1);
        body.evaluate(value);
        body.store(value);
        code.visitVarInsn(Opcodes.ILOAD, stride);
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
        code.visitVarInsn(Opcodes.ALOAD, 0);
        for (int i = 0; i < arguments.length; i++) {
            parameter(i);
        }
        callWithRange(name, PLAIN, descriptor, lane);
        code.visitInsn(Opcodes.RETURN);
        code.visitLabel(vectors);
    }

    private void callWithRange(String owner, String method, String type, int first) {
        code.visitVarInsn(Opcodes.ILOAD, first);
        code.visitVarInsn(Opcodes.ILOAD, first + 1);
        Jvm.callStatic(code, owner, method, type);
    }

    private void rehearsalCall() {
        code = method(0, "call", "(" + Jvm.FRAME_TYPE + "II)V");
        code.visitVarInsn(Opcodes.ALOAD, 1);
        for (Value argument : arguments) {
            code.visitInsn(!argument.varying && argument.type.isFloat() ? Opcodes.FCONST_0 : Opcodes.ICONST_0);
        }
        callWithRange(name, RUN, descriptor, 2);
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
