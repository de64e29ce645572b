package org.bromo.pipeline.emit;

import java.util.HashMap;
import java.util.Map;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Bytecode;
import org.bromo.pipeline.schedule.Schedule;
import org.bromo.pipeline.schedule.Step;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes straight-line uniform code, and keeps its values in the method's locals. */
final class UniformCode {
    private final MethodVisitor code;
    private final RegisterCode registers;
    private final Map<Value, Integer> locals = new HashMap<>();
    private int freeLocal;

    UniformCode(MethodVisitor code, RegisterCode registers, int freeLocal) {
        this.code = code;
        this.registers = registers;
        this.freeLocal = freeLocal;
    }

    void emit(Step.Scalars step, Schedule schedule, LineTable lines) {
        for (Value value : step.values()) {
            lines.mark(value.line);
            compute(value);
            keep(value);
            if (schedule.leavesItsStep(value)) {
                registers.uniformElement(value);
                push(value);
                Jvm.toBits(code, value.type);
                code.visitInsn(Opcodes.LASTORE);
            }
        }
    }

    /** Writes an instruction, which leaves its value on the stack. */
    void compute(Value value) {
        if (value.op == Op.LOAD) {
            for (int i = 0; i < Op.MASK; i++) {
                push(value.operand(i));
            }
            Bytecode.push(code, value.width());
            Bytecode.callStatic(code, ClassNames.CHECKED_ACCESS, "load", "(JIIII)J");
            Jvm.fromBits(code, value.type);
        } else if (value.op == Op.LOOK_UP) {
            push(value.operand(0));
            code.visitLdcInsn(value.immediate);
            Bytecode.callStatic(code, ClassNames.LOOK_UPS, "lookUp", "(IJ)J");
            Jvm.fromBits(code, value.type);
        } else {
            ScalarCode.emit(code, value.op, value.type, ScalarCode.operandTypes(value), new ScalarCode.Source() {
                @Override
                public void push(int operand) {
                    UniformCode.this.push(value.operand(operand));
                }
            });
        }
    }

    private void push(Value value) {
        if (value.isConstant()) {
            registers.push(value);
            return;
        }
        Integer local = locals.get(value);
        if (local == null) {
            registers.push(value);
            local = keep(value);
        }
        code.visitVarInsn(Opcodes.ILOAD + Jvm.kind(value.type), local);
    }

    /** Moves a value from the stack to a new local. */
    private int keep(Value value) {
        int local = freeLocal;
        freeLocal += value.type.isWide() ? 2 : 1;
        code.visitVarInsn(Opcodes.ISTORE + Jvm.kind(value.type), local);
        locals.put(value, local);
        return local;
    }
}
