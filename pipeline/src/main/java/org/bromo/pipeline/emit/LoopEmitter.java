package org.bromo.pipeline.emit;

import static org.bromo.pipeline.emit.ClassNames.REGISTER_FILE_TYPE;

import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Bytecode;
import org.bromo.pipeline.jdk.VectorCode;
import org.bromo.pipeline.jdk.VectorKind;
import org.bromo.pipeline.schedule.FusionShape;
import org.bromo.pipeline.schedule.Schedule;
import org.bromo.pipeline.schedule.Step;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes the fused loop of a fusion group: one vector loop over the live lanes, which keeps its values in CPU
 * registers.
 */
public final class LoopEmitter {
    /** This constant and the next ones number the locals of {@code runVectors}, which begin with its parameters. */
    private static final int REGISTER_FILE = 1;

    private static final int ARGUMENTS = 2;
    private static final int FIRST = 3;
    private static final int VECTORS = 4;
    private static final int FOUND = 6;
    private static final int LANE = 8;
    private static final int ZERO = 9;
    private static final int FIRST_FREE_LOCAL = 10;

    private final Schedule schedule;
    private final MethodVisitor code;
    private final VectorCode vectors;
    private final LaneCode body;

    private LoopEmitter(Schedule schedule, MethodVisitor code, int lanes) {
        this.schedule = schedule;
        this.code = code;
        vectors = new VectorCode(code, lanes, FIRST_FREE_LOCAL);
        body = new LaneCode(code, vectors, LANE, ZERO);
    }

    public static String className(Schedule schedule, Step.FusionGroup group) {
        return Jvm.className(Jvm.LOOPS, schedule.program, schedule.number(group));
    }

    /**
     * Returns a subclass of {@code VectorLoop}.
     *
     * @param open which of the shape's constants are arguments of the loop, and not part of its code
     */
    public static byte[] classFile(Schedule schedule, Step.FusionGroup group, BitSet open, int lanes) {
        ClassWriter writer = Jvm.beginClass(className(schedule, group), ClassNames.VECTOR_LOOP);
        LineTable.nameSource(writer, group.values());
        MethodVisitor code =
                writer.visitMethod(Opcodes.ACC_PUBLIC, "runVectors", "(" + REGISTER_FILE_TYPE + "[IIJ)J", null, null);
        new LoopEmitter(schedule, code, lanes).loop(group, open);
        return writer.toByteArray();
    }

    /**
     * Writes a loop over the set bits of {@code vectors}. C2 would make six copies of a counted loop, but makes only
     * one of this loop, and so compiles it sooner.
     */
    private void loop(Step.FusionGroup group, BitSet open) {
        code.visitVarInsn(Opcodes.ALOAD, REGISTER_FILE);
        code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.REGISTER_FILE, "opaqueZero", "I");
        code.visitVarInsn(Opcodes.ISTORE, ZERO);
        fetchSources(new FusionShape(schedule, group).operands, open);
        code.visitInsn(Opcodes.LCONST_0);
        code.visitVarInsn(Opcodes.LSTORE, FOUND);
        Label head = new Label();
        Label exit = new Label();
        code.visitLabel(head);
        code.visitVarInsn(Opcodes.LLOAD, VECTORS);
        code.visitInsn(Opcodes.LCONST_0);
        code.visitInsn(Opcodes.LCMP);
        code.visitJumpInsn(Opcodes.IFEQ, exit);
        code.visitVarInsn(Opcodes.LLOAD, VECTORS);
        Bytecode.callStatic(code, "java/lang/Long", "numberOfTrailingZeros", "(J)I");
        code.visitInsn(Opcodes.ICONST_3);
        code.visitInsn(Opcodes.ISHL);
        code.visitVarInsn(Opcodes.ILOAD, FIRST);
        code.visitInsn(Opcodes.IADD);
        code.visitVarInsn(Opcodes.ISTORE, LANE);
        LineTable lines = new LineTable(code);
        for (Value value : group.values()) {
            lines.mark(value.line);
            body.evaluate(value);
            if (schedule.leavesItsStep(value)) {
                body.store(value);
            }
        }
        if (group.test() != null) {
            noteIfAny(group.test());
        }
        code.visitVarInsn(Opcodes.LLOAD, VECTORS);
        code.visitInsn(Opcodes.DUP2);
        code.visitInsn(Opcodes.LCONST_1);
        code.visitInsn(Opcodes.LSUB);
        code.visitInsn(Opcodes.LAND);
        code.visitVarInsn(Opcodes.LSTORE, VECTORS);
        code.visitJumpInsn(Opcodes.GOTO, head);
        code.visitLabel(exit);
        code.visitVarInsn(Opcodes.LLOAD, FOUND);
        Jvm.endMethod(code, Opcodes.LRETURN);
    }

    /**
     * Records, without a branch, whether the test has a lane in this vector:
     * {@code found |= (-bits >> 63) & vectors & -vectors}.
     */
    private void noteIfAny(Value test) {
        vectors.bits(body.mask(test, VectorKind.INT_MASK));
        code.visitInsn(Opcodes.LNEG);
        Bytecode.push(code, 63);
        code.visitInsn(Opcodes.LSHR);
        code.visitVarInsn(Opcodes.LLOAD, VECTORS);
        code.visitInsn(Opcodes.DUP2);
        code.visitInsn(Opcodes.LNEG);
        code.visitInsn(Opcodes.LAND);
        code.visitInsn(Opcodes.LAND);
        code.visitVarInsn(Opcodes.LLOAD, FOUND);
        code.visitInsn(Opcodes.LOR);
        code.visitVarInsn(Opcodes.LSTORE, FOUND);
    }

    /**
     * Fetches the arrays and the uniform values. Each check here would be a way back to the interpreter that keeps all
     * earlier locals alive, and together those cost C2 more than half as much as the loop.
     */
    private void fetchSources(List<Value> operands, BitSet open) {
        code.visitVarInsn(Opcodes.ALOAD, ARGUMENTS);
        vectors.requireNonNull();
        code.visitInsn(Opcodes.POP);
        for (int i = 0; i < operands.size(); i++) {
            Value value = operands.get(i);
            if (value.isConstant()) {
                if (!open.get(i)) {
                    continue;
                }
                argument(i);
            } else if (value.varying || value.op == Op.OUTPUT) {
                code.visitVarInsn(Opcodes.ALOAD, REGISTER_FILE);
                Jvm.table(code, Schedule.typeOf(value));
                index(i);
                code.visitInsn(Opcodes.AALOAD);
            } else {
                code.visitVarInsn(Opcodes.ALOAD, REGISTER_FILE);
                code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.REGISTER_FILE, "uniforms", "[J");
                index(i);
                code.visitInsn(Opcodes.LALOAD);
                code.visitInsn(value.type.isWide() ? Opcodes.NOP : Opcodes.L2I);
            }
            body.bind(value);
        }
    }

    /** Pushes an argument as an index into the table on the stack. The mask changes nothing, but spares a range check. */
    private void index(int argument) {
        code.visitInsn(Opcodes.DUP);
        code.visitInsn(Opcodes.ARRAYLENGTH);
        code.visitInsn(Opcodes.ICONST_M1);
        code.visitInsn(Opcodes.IADD);
        argument(argument);
        code.visitInsn(Opcodes.IAND);
    }

    private void argument(int index) {
        Bytecode.uncheckedInt(code, ARGUMENTS, index);
    }
}
