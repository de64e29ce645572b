package org.bromo.pipeline.jdk;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Short forms of ASM's calls, which {@link VectorCode} shares with the emitter. */
public final class Bytecode {
    private Bytecode() {}

    /** Concatenates without {@code invokedynamic}, which takes milliseconds to link at each site. */
    public static String join(String... parts) {
        return String.join("", parts);
    }

    public static void push(MethodVisitor code, int value) {
        if (value >= -1 && value <= 5) {
            code.visitInsn(Opcodes.ICONST_0 + value);
        } else if (value == (short) value) {
            code.visitIntInsn(value == (byte) value ? Opcodes.BIPUSH : Opcodes.SIPUSH, value);
        } else {
            code.visitLdcInsn(value);
        }
    }

    public static void callStatic(MethodVisitor code, String owner, String name, String descriptor) {
        code.visitMethodInsn(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
    }

    public static void callVirtual(MethodVisitor code, String owner, String name, String descriptor) {
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, owner, name, descriptor, false);
    }

    /** Pushes an element of the array of ints in a local, with no check of the index. */
    public static void uncheckedInt(MethodVisitor code, int array, int index) {
        code.visitFieldInsn(Opcodes.GETSTATIC, "org/bromo/pipeline/jdk/Native", "UNSAFE", "Ljdk/internal/misc/Unsafe;");
        code.visitVarInsn(Opcodes.ALOAD, array);
        code.visitLdcInsn(HeapObjects.INT_ARRAY_HEADER + 4L * index);
        callVirtual(code, "jdk/internal/misc/Unsafe", "getInt", "(Ljava/lang/Object;J)I");
    }
}
