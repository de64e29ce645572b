package org.bromo.pipeline.emit;

import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.schedule.Schedule;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Moves values between a frame's registers and the JVM's stack. */
final class RegisterCode {
    private final MethodVisitor code;
    private final Schedule schedule;
    private final int frame;

    /**
     * @param frame the local that holds the frame
     */
    RegisterCode(MethodVisitor code, Schedule schedule, int frame) {
        this.code = code;
        this.schedule = schedule;
        this.frame = frame;
    }

    /** Pushes a varying value's array, or a uniform value itself. */
    void push(Value value) {
        if (value.varying || value.op == Op.OUTPUT) {
            array(value);
        } else if (value.isConstant() && Jvm.kind(value.type) == 0) {
            Jvm.push(code, (int) value.immediate);
        } else if (value.isConstant()
                && value.type == Type.F32
                && !Float.isNaN(Float.intBitsToFloat((int) value.immediate))) {
            code.visitLdcInsn(Float.intBitsToFloat((int) value.immediate));
        } else {
            bits(value);
            Jvm.fromBits(code, value.type);
        }
    }

    private void array(Value value) {
        if (value.op == Op.LANE) {
            code.visitFieldInsn(Opcodes.GETSTATIC, Jvm.FRAME, "LANE_INDICES", "[I");
            return;
        }
        code.visitVarInsn(Opcodes.ALOAD, frame);
        Jvm.table(code, value.op == Op.OUTPUT ? value.port().type() : value.type);
        number(value);
        code.visitInsn(Opcodes.AALOAD);
    }

    /** Pushes the index of a value's register in its table. */
    void number(Value value) {
        Jvm.push(code, schedule.register(value));
    }

    /** Pushes a uniform value's bits as a long. */
    void bits(Value value) {
        if (value.isConstant()) {
            code.visitLdcInsn(value.immediate);
        } else {
            uniformElement(value);
            code.visitInsn(Opcodes.LALOAD);
        }
    }

    /** Pushes the array and the index that hold a uniform value. */
    void uniformElement(Value value) {
        code.visitVarInsn(Opcodes.ALOAD, frame);
        code.visitFieldInsn(Opcodes.GETFIELD, Jvm.FRAME, "uniforms", "[J");
        Jvm.push(code, schedule.register(value));
    }
}
