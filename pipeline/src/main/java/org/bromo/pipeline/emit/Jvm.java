package org.bromo.pipeline.emit;

import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.AotCache;
import org.bromo.pipeline.jdk.Bytecode;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes what all generated classes have in common: their headers, the ends of their methods, and the IR's types. */
final class Jvm {

    // Generated classes go in these packages, which jvm.options and jit_directives.json also name.
    static final String ROUTINES = "org/bromo/generated/routines/";
    static final String LOOPS = "org/bromo/generated/loops/";
    static final String KERNELS = "org/bromo/generated/kernels/";

    // These arrays have the order in which the JVM numbers its typed instructions: int, long, float, double.
    private static final String[] SCALARS = {"I", "J", "F", "D"};
    private static final String[] ARRAYS = {"[I", "[J", "[F", "[D"};
    private static final String[] TABLES = {"[[I", "[[J", "[[F", "[[D"};
    private static final String[] TABLE_NAMES = {"ints", "longs", "floats", "doubles"};

    private Jvm() {}

    /** Returns what to add to an instruction for ints, such as {@code IADD}, to get the one for this type. */
    static int kind(Type type) {
        return (type.isFloat() ? 2 : 0) + (type.isWide() ? 1 : 0);
    }

    static String scalar(Type type) {
        return SCALARS[kind(type)];
    }

    static String array(Type type) {
        return ARRAYS[kind(type)];
    }

    /** Replaces a register file on the stack by its table of registers for a type. */
    static void table(MethodVisitor code, Type type) {
        code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.REGISTER_FILE, TABLE_NAMES[kind(type)], TABLES[kind(type)]);
    }

    /** Replaces a {@code RoutineCode} on the stack by its constants as values of a type. */
    static void constants(MethodVisitor code, Type type) {
        code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.ROUTINE_CODE, TABLE_NAMES[kind(type)], array(type));
    }

    /** Replaces a value on the stack by its bits as a long. */
    static void toBits(MethodVisitor code, Type type) {
        if (type == Type.F32) {
            Bytecode.callStatic(code, "java/lang/Float", "floatToRawIntBits", "(F)I");
        } else if (type == Type.F64) {
            Bytecode.callStatic(code, "java/lang/Double", "doubleToRawLongBits", "(D)J");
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
            Bytecode.callStatic(code, "java/lang/Float", "intBitsToFloat", "(I)F");
        } else if (type == Type.F64) {
            Bytecode.callStatic(code, "java/lang/Double", "longBitsToDouble", "(J)D");
        }
    }

    static ClassWriter beginClass(String name, String superclass) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        writer.visit(Opcodes.V25, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, name, null, superclass, null);
        if (AotCache.isTraining()) {
            // A class that equals one of the training run inherits its profile, and would wait for C1 for ever.
            writer.newUTF8("training");
        }
        return writer;
    }

    /** Ends a method with one of the instructions that return. */
    static void endMethod(MethodVisitor code, int returning) {
        code.visitInsn(returning);
        code.visitMaxs(0, 0);
        code.visitEnd();
    }

    /** Returns the name of a routine's generated class, which stack traces and profiles show. */
    static String className(String inPackage, Program program, int number) {
        StringBuilder name = new StringBuilder(inPackage);
        for (int i = 0; i < Math.min(program.name.length(), 80); i++) {
            char letter = program.name.charAt(i);
            name.append(letter < 128 && Character.isLetterOrDigit(letter) ? letter : '_');
        }
        return name.append('_').append(number).toString();
    }
}
