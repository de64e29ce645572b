package org.bromo.pipeline.emit;

import static org.bromo.pipeline.emit.ClassNames.OBJECT_TYPE;
import static org.bromo.pipeline.emit.ClassNames.REGISTER_FILE_TYPE;

import java.util.Arrays;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Bytecode;
import org.bromo.pipeline.jdk.VectorCode;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes a kernel's class: a plain loop and, where the operation has one, a vector loop that takes over from it. C2
 * compiles the second in a tenth of the time that it needs to vectorise the first.
 */
final class KernelEmitter implements ScalarCode.Source {
    static final String PLAIN = "plain";
    static final String VECTORS = "runVectors";

    /** The vectors in one iteration of an unrolled kernel. */
    private static final int UNROLLED = 4;

    /** The type of each {@link Jvm#kind}. */
    private static final Type[] TYPES = {Type.I32, Type.I64, Type.F32, Type.F64};

    /** This program only holds the instructions that kernels are written from. */
    private static final Program VALUES = new Builder("kernels").finish();

    private static final String VIRTUAL_TYPE = "(" + REGISTER_FILE_TYPE + "IIIIII)V";
    private static final String QUAD_SWIZZLE_TYPE = "(" + OBJECT_TYPE + OBJECT_TYPE + "III)V";

    private final Value value;
    private final ClassWriter writer;

    /** The result, and then the operands. */
    private final Value[] arguments;

    // These are the locals of the parameters: the register file, the arguments, and the first lane, which the end
    // follows.
    private final int registerFile;
    private final int[] locals;
    private final int lane;
    private final boolean isVectorKernel;

    private MethodVisitor code;

    private KernelEmitter(String className, Op op, char[] signature, boolean isVectorKernel) {
        this.isVectorKernel = isVectorKernel;
        arguments = new Value[signature.length];
        locals = new int[signature.length];
        registerFile = isVectorKernel ? 1 : 0;
        int next = registerFile + 1;
        for (int i = 0; i < signature.length; i++) {
            int letter = Kernel.LETTERS.indexOf(signature[i]);
            Type type = TYPES[letter % TYPES.length];
            arguments[i] = signature[i] == 'L'
                    ? VALUES.create(Op.LANE, type, 0, null, null)
                    : VALUES.create(Op.INPUT, type, 0, new Port("operand", type, letter < TYPES.length, i), null);
            locals[i] = next;
            next += !isVectorKernel && isWideUniform(i) ? 2 : 1;
        }
        lane = isVectorKernel ? registerFile + 5 : next;
        value = VALUES.create(op, arguments[0].type, 0, null, null, Arrays.copyOfRange(arguments, 1, arguments.length));
        value.varying = true;
        arguments[0] = value;
        writer = Jvm.beginClass(className, isVectorKernel ? ClassNames.VECTOR_KERNEL : "java/lang/Object");
        code = isVectorKernel ? begin(0, PLAIN, VIRTUAL_TYPE) : begin(Opcodes.ACC_STATIC, PLAIN, descriptor(signature));
    }

    /**
     * Returns a class whose static method is the plain loop.
     *
     * @param signature a string of {@link Kernel#LETTERS}
     */
    static byte[] staticKernel(String className, Op op, char[] signature) {
        KernelEmitter emitter = new KernelEmitter(className, op, signature, /* isVectorKernel= */ false);
        emitter.plainLoop();
        return emitter.writer.toByteArray();
    }

    static String descriptor(char[] signature) {
        StringBuilder descriptor = new StringBuilder("(").append(REGISTER_FILE_TYPE);
        for (char letter : signature) {
            descriptor.append(Character.isLowerCase(letter) ? Character.toUpperCase(letter) : 'I');
        }
        return descriptor.append("II)V").toString();
    }

    /**
     * Returns a subclass of {@code VectorKernel}.
     *
     * @param vectorLanes the lanes of a vector, {@link VectorCode#CPU_LANES} or {@link Kernel#NO_VECTORS}
     */
    static byte[] vectorKernel(String className, Op op, char[] signature, int vectorLanes, boolean unrolls) {
        KernelEmitter emitter = new KernelEmitter(className, op, signature, /* isVectorKernel= */ true);
        emitter.uniformsFromBits();
        emitter.plainLoop();
        if (vectorLanes != Kernel.NO_VECTORS) {
            emitter.vectorLoop(vectorLanes, unrolls);
        }
        return emitter.writer.toByteArray();
    }

    private MethodVisitor begin(int access, String method, String type) {
        return writer.visitMethod(Opcodes.ACC_PUBLIC | access, method, type, null, null);
    }

    private boolean isWideUniform(int argument) {
        return !arguments[argument].varying && arguments[argument].type.isWide();
    }

    /** Pushes the bits of a wide uniform, for which a vector kernel gets the register's number. */
    private void wideBits(int argument) {
        code.visitVarInsn(Opcodes.ALOAD, registerFile);
        code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.REGISTER_FILE, "uniforms", "[J");
        code.visitVarInsn(Opcodes.ILOAD, locals[argument]);
        code.visitInsn(Opcodes.LALOAD);
    }

    /** Returns the local of an argument in the plain loop. Those of a vector kernel's wide uniforms come last. */
    private int plainLocal(int argument) {
        return isVectorKernel && isWideUniform(argument) ? lane + 2 * (argument + 1) : locals[argument];
    }

    private void uniformsFromBits() {
        for (int i = 0; i < arguments.length; i++) {
            if (isWideUniform(i)) {
                wideBits(i);
                Jvm.fromBits(code, arguments[i].type);
                code.visitVarInsn(Opcodes.ISTORE + Jvm.kind(arguments[i].type), plainLocal(i));
            } else if (!arguments[i].varying && arguments[i].type == Type.F32) {
                code.visitVarInsn(Opcodes.ILOAD, locals[i]);
                Bytecode.callStatic(code, "java/lang/Float", "intBitsToFloat", "(I)F");
                code.visitVarInsn(Opcodes.FSTORE, locals[i]);
            }
        }
    }

    private void plainLoop() {
        if (value.op == Op.QUAD_SWIZZLE) {
            for (int i = 0; i < arguments.length; i++) {
                fetch(i);
            }
            code.visitVarInsn(Opcodes.ILOAD, lane);
            code.visitVarInsn(Opcodes.ILOAD, lane + 1);
            Bytecode.callStatic(code, ClassNames.CROSS_LANE, "quadSwizzle", QUAD_SWIZZLE_TYPE);
        } else {
            eachLane();
        }
        Jvm.endMethod(code, Opcodes.RETURN);
    }

    /** Writes the scalar loop. Before it, each varying argument's array replaces the register's number in its local. */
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
        code.visitVarInsn(Opcodes.ILOAD + kind, plainLocal(argument));
    }

    /** Pushes a varying argument's array, or a uniform one itself. */
    private void fetch(int argument) {
        if (arguments[argument].op == Op.LANE) {
            code.visitFieldInsn(Opcodes.GETSTATIC, ClassNames.REGISTER_FILE, "LANE_INDICES", "[I");
        } else if (arguments[argument].varying) {
            code.visitVarInsn(Opcodes.ALOAD, registerFile);
            Jvm.table(code, arguments[argument].type);
            parameter(argument);
            code.visitInsn(Opcodes.AALOAD);
        } else {
            parameter(argument);
        }
    }

    private void vectorLoop(int vectorLanes, boolean unrolls) {
        code = begin(0, VECTORS, VIRTUAL_TYPE);
        // With a stride that it cannot know, C2 makes one copy of the loop, not six, and so compiles it sooner.
        int stride = lane + 2;
        VectorCode vectors = new VectorCode(code, vectorLanes, stride + 1);
        code.visitVarInsn(Opcodes.ALOAD, registerFile);
        code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.REGISTER_FILE, "opaqueZero", "I");
        vectors.pushLanes();
        code.visitInsn(Opcodes.IOR);
        code.visitVarInsn(Opcodes.ISTORE, stride);
        LaneCode body = new LaneCode(code, vectors, lane, LaneCode.NO_ZERO);
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i].varying) {
                fetch(i);
            } else if (isWideUniform(i)) {
                wideBits(i);
            } else {
                code.visitVarInsn(Opcodes.ILOAD, locals[i]);
            }
            body.bind(arguments[i]);
        }
        if (unrolls) {
            int unrolledEnd = vectors.newLocal();
            code.visitVarInsn(Opcodes.ILOAD, lane + 1);
            addStrides(stride, 1 - UNROLLED, unrolledEnd);
            loopUntil(unrolledEnd, body, stride, UNROLLED);
        }
        loopUntil(lane + 1, body, stride, 1);
        Jvm.endMethod(code, Opcodes.RETURN);
    }

    /** Writes a loop that does so many vectors in each iteration, while the lane is before a local's value. */
    private void loopUntil(int end, LaneCode body, int stride, int copies) {
        CountedLoop loop = CountedLoop.begin(code, lane, end);
        for (int copy = 0; copy < copies; copy++) {
            body.beginVector(copy);
            body.evaluate(value);
            body.store(value);
        }
        code.visitVarInsn(Opcodes.ILOAD, lane);
        addStrides(stride, copies, lane);
        loop.end(0);
    }

    /** Adds a multiple of the stride to the int on the stack, and stores the sum. */
    private void addStrides(int stride, int count, int sum) {
        code.visitVarInsn(Opcodes.ILOAD, stride);
        Bytecode.push(code, count);
        code.visitInsn(Opcodes.IMUL);
        code.visitInsn(Opcodes.IADD);
        code.visitVarInsn(Opcodes.ISTORE, sum);
    }
}
