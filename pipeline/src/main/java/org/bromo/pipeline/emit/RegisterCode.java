package org.bromo.pipeline.emit;

import java.util.List;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Bytecode;
import org.bromo.pipeline.schedule.Schedule;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes the code that moves values between the register file and the JVM's stack. */
final class RegisterCode {
    private final MethodVisitor code;
    private final Schedule schedule;
    private final List<Long> constants;

    /**
     * @param constants gains the bits of each constant that the code reads from its {@code RoutineCode}
     */
    RegisterCode(MethodVisitor code, Schedule schedule, List<Long> constants) {
        this.code = code;
        this.schedule = schedule;
        this.constants = constants;
    }

    /** Pushes a varying value's array, or a uniform value itself. */
    void push(Value value) {
        if (value.varying || value.op == Op.OUTPUT) {
            array(value);
        } else if (value.isConstant()) {
            constant(value, value.type);
        } else {
            bits(value);
            Jvm.fromBits(code, value.type);
        }
    }

    /** Constants are data, so that routines which differ only in them have the same class. */
    private void constant(Value value, Type as) {
        code.visitVarInsn(Opcodes.ALOAD, StepCode.CODE);
        Jvm.constants(code, as);
        Bytecode.push(code, constants.size());
        code.visitInsn(Opcodes.IALOAD + Jvm.kind(as));
        constants.add(value.immediate);
    }

    private void array(Value value) {
        if (value.op == Op.LANE) {
            code.visitFieldInsn(Opcodes.GETSTATIC, ClassNames.REGISTER_FILE, "LANE_INDICES", "[I");
            return;
        }
        code.visitVarInsn(Opcodes.ALOAD, StepCode.REGISTER_FILE);
        Jvm.table(code, value.op == Op.OUTPUT ? value.port().type() : value.type);
        number(value);
        code.visitInsn(Opcodes.AALOAD);
    }

    /** Pushes the index of a value's register in its table. */
    void number(Value value) {
        Bytecode.push(code, schedule.register(value));
    }

    /** Pushes a uniform value's bits as a long. */
    void bits(Value value) {
        if (value.isConstant()) {
            constant(value, Type.I64);
        } else {
            uniformElement(value);
            code.visitInsn(Opcodes.LALOAD);
        }
    }

    /** Pushes the array and the index that hold a uniform value. */
    void uniformElement(Value value) {
        code.visitVarInsn(Opcodes.ALOAD, StepCode.REGISTER_FILE);
        code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.REGISTER_FILE, "uniforms", "[J");
        Bytecode.push(code, schedule.register(value));
    }
}
