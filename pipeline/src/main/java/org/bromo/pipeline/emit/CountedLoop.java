package org.bromo.pipeline.emit;

import org.bromo.pipeline.jdk.Bytecode;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes a loop that counts one local up to the value of another. */
record CountedLoop(MethodVisitor code, int counter, Label head, Label exit) {
    static CountedLoop begin(MethodVisitor code, int counter, int end) {
        CountedLoop loop = new CountedLoop(code, counter, new Label(), new Label());
        code.visitLabel(loop.head);
        code.visitVarInsn(Opcodes.ILOAD, counter);
        code.visitVarInsn(Opcodes.ILOAD, end);
        code.visitJumpInsn(Opcodes.IF_ICMPGE, loop.exit);
        return loop;
    }

    /**
     * Begins a loop over the ranges of a {@code LiveLanes}.
     *
     * @param lanes the local that holds the {@code LiveLanes}
     * @param first the first of four locals: a range's first lane, its end, and two that the loop itself needs
     */
    static CountedLoop overRanges(MethodVisitor code, int lanes, int first) {
        int range = first + 2;
        code.visitInsn(Opcodes.ICONST_0);
        code.visitVarInsn(Opcodes.ISTORE, range);
        code.visitVarInsn(Opcodes.ALOAD, lanes);
        Bytecode.callVirtual(code, ClassNames.LIVE_LANES, "ranges", "()I");
        code.visitVarInsn(Opcodes.ISTORE, range + 1);
        CountedLoop loop = begin(code, range, range + 1);
        for (int side = 0; side < 2; side++) {
            code.visitVarInsn(Opcodes.ALOAD, lanes);
            code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.LIVE_LANES, "bounds", "[I");
            code.visitVarInsn(Opcodes.ILOAD, range);
            code.visitInsn(Opcodes.IALOAD);
            code.visitVarInsn(Opcodes.ISTORE, first + side);
            code.visitIincInsn(range, 1);
        }
        return loop;
    }

    void end(int step) {
        if (step != 0) {
            code.visitIincInsn(counter, step);
        }
        code.visitJumpInsn(Opcodes.GOTO, head);
        code.visitLabel(exit);
    }
}
