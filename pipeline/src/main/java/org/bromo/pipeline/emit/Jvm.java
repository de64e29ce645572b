package org.bromo.pipeline.emit;

import jdk.internal.misc.CDS;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** How the IR's types and the run-time classes appear in bytecode. */
final class Jvm {
    static final String RUNTIME = "org/bromo/pipeline/runtime/";
    static final String JIT = "org/bromo/pipeline/jit/";
    static final String REGISTER_FILE = RUNTIME + "RegisterFile";
    static final String LANES = RUNTIME + "LiveLanes";
    static final String CODE = JIT + "RoutineCode";
    static final String REGISTER_FILE_TYPE = "L" + REGISTER_FILE + ";";
    static final String LANES_TYPE = "L" + LANES + ";";
    static final String CODE_TYPE = "L" + CODE + ";";
    static final String OBJECT_TYPE = "Ljava/lang/Object;";

    // The packages of generated classes. The flags of the driver's own JVM name the first.
    static final String ROUTINES = "org/bromo/generated/routines/";
    static final String LOOPS = "org/bromo/generated/loops/";
    static final String KERNELS = "org/bromo/generated/kernels/";

    // In the order in which the JVM numbers its typed instructions: int, long, float, double.
    private static final String[] SCALARS = {"I", "J", "F", "D"};
    private static final String[] ARRAYS = {"[I", "[J", "[F", "[D"};
    private static final String[] TABLES = {"[[I", "[[J", "[[F", "[[D"};
    private static final String[] TABLE_NAMES = {"ints", "longs", "floats", "doubles"};

    private static final int MAX_INLINED_BYTES = 325;

    private Jvm() {}

    /** What to add to an instruction for ints, such as {@code IADD}, to get the one for this type. */
    static int kind(Type type) {
        return (type.isFloat() ? 2 : 0) + (type.isWide() ? 1 : 0);
    }

    static String scalar(Type type) {
        return SCALARS[kind(type)];
    }

    static String array(Type type) {
        return ARRAYS[kind(type)];
    }

    /** Concatenates without {@code invokedynamic}, which takes milliseconds to link at each site. */
    static String join(String... parts) {
        return String.join("", parts);
    }

    static void push(MethodVisitor code, int value) {
        if (value >= -1 && value <= 5) {
            code.visitInsn(Opcodes.ICONST_0 + value);
        } else if (value == (short) value) {
            code.visitIntInsn(value == (byte) value ? Opcodes.BIPUSH : Opcodes.SIPUSH, value);
        } else {
            code.visitLdcInsn(value);
        }
    }

    /** Replaces a frame on the stack by its table of registers for a type. */
    static void table(MethodVisitor code, Type type) {
        code.visitFieldInsn(Opcodes.GETFIELD, REGISTER_FILE, TABLE_NAMES[kind(type)], TABLES[kind(type)]);
    }

    /** Replaces a {@code Code} on the stack by its constants as values of a type. */
    static void constants(MethodVisitor code, Type type) {
        code.visitFieldInsn(Opcodes.GETFIELD, CODE, TABLE_NAMES[kind(type)], array(type));
    }

    /** Replaces a value on the stack by its bits as a long. */
    static void toBits(MethodVisitor code, Type type) {
        if (type == Type.F32) {
            callStatic(code, "java/lang/Float", "floatToRawIntBits", "(F)I");
        } else if (type == Type.F64) {
            callStatic(code, "java/lang/Double", "doubleToRawLongBits", "(D)J");
        }
        if (!type.isWide()) {
            code.visitInsn(Opcodes.I2L);
        }
    }

    static void fromBits(MethodVisitor code, Type type) {
        if (!type.isWide()) {
            code.visitInsn(Opcodes.L2I);
        }
        if (type == Type.F32) {
            callStatic(code, "java/lang/Float", "intBitsToFloat", "(I)F");
        } else if (type == Type.F64) {
            callStatic(code, "java/lang/Double", "longBitsToDouble", "(J)D");
        }
    }

    static void callStatic(MethodVisitor code, String owner, String name, String descriptor) {
        code.visitMethodInsn(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
    }

    static void callVirtual(MethodVisitor code, String owner, String name, String descriptor) {
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, owner, name, descriptor, false);
    }

    static ClassWriter beginClass(String name, String superclass) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(Opcodes.V25, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, name, null, superclass, null);
        if (CDS.isDumpingArchive()) {
            // A class that equals one of the training run inherits its profile, and would wait for C1 for ever.
            writer.newUTF8("training");
        }
        return writer;
    }

    static void endMethod(MethodVisitor code) {
        code.visitInsn(Opcodes.RETURN);
        pad(code);
    }

    /**
     * Ends a method with dead code, past the size up to which C2 inlines. With its kernels inlined, one series of calls
     * took C2 two seconds. A flag would do the same, but not in a JVM that the host started.
     */
    static void pad(MethodVisitor code) {
        for (int bytes = 0; bytes <= MAX_INLINED_BYTES; bytes += 3) {
            code.visitIntInsn(Opcodes.SIPUSH, 0);
        }
        code.visitInsn(Opcodes.RETURN);
        code.visitMaxs(0, 0);
        code.visitEnd();
    }

    /** The name of a routine's generated class, which stack traces and profiles show. */
    static String className(String inPackage, Program program, int number) {
        StringBuilder name = new StringBuilder(inPackage);
        for (int i = 0; i < Math.min(program.name.length(), 80); i++) {
            char letter = program.name.charAt(i);
            name.append(letter < 128 && Character.isLetterOrDigit(letter) ? letter : '_');
        }
        return name.append('_').append(number).toString();
    }
}
