package org.bromo.pipeline.emit;

import static org.bromo.pipeline.emit.ClassNames.LIVE_LANES_TYPE;
import static org.bromo.pipeline.emit.ClassNames.OBJECT_TYPE;
import static org.bromo.pipeline.emit.ClassNames.REGISTER_FILE_TYPE;

import java.util.List;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Bytecode;
import org.bromo.pipeline.schedule.Fusion;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes the steps that access memory, as calls of the register file's {@code Gather} and {@code Scatter}. */
final class AccessCode {
    private static final String TWO_OBJECTS = OBJECT_TYPE + OBJECT_TYPE;
    private static final String UPDATES_TYPE = "L" + ClassNames.ATOMIC_UPDATES + ";";

    private final StepCode steps;
    private final MethodVisitor code;
    private final RegisterCode registers;
    private final LineTable lines;
    private final RoutineEmitter routine;

    AccessCode(StepCode steps, MethodVisitor code, RegisterCode registers, LineTable lines, RoutineEmitter routine) {
        this.steps = steps;
        this.code = code;
        this.registers = registers;
        this.lines = lines;
        this.routine = routine;
    }

    private void uniformLoads(List<Value> loads) {
        int[] fields = new int[2 * loads.size()];
        for (int i = 0; i < loads.size(); i++) {
            fields[2 * i] = (int) loads.get(i).operand(Op.DISPLACEMENT).immediate;
            fields[2 * i + 1] = routine.schedule.register(loads.get(i));
        }
        code.visitVarInsn(Opcodes.ALOAD, StepCode.REGISTER_FILE);
        pushPlace(loads.getFirst());
        steps.tableEntry("fields", "[[I", routine.tables.fields.size());
        routine.tables.fields.add(fields);
        Bytecode.callStatic(code, ClassNames.CHECKED_ACCESS, "loadFields", "(" + REGISTER_FILE_TYPE + "JII[I)V");
    }

    /** Pushes an access's base, limit and offset. */
    private void pushPlace(Value access) {
        registers.push(access.operand(Op.BASE));
        registers.push(access.operand(Op.LIMIT));
        if (access.operand(Op.OFFSET).isLaneOffset()) {
            code.visitFieldInsn(Opcodes.GETSTATIC, ClassNames.REGISTER_FILE, "LANE_OFFSETS", "[I");
        } else {
            registers.push(access.operand(Op.OFFSET));
        }
    }

    void loads(List<Value> loads, int depth) {
        Value first = loads.getFirst();
        lines.mark(first.line);
        if (!first.varying) {
            uniformLoads(loads);
            return;
        }
        if (first.op == Op.LOAD_VOLATILE) {
            Bytecode.callStatic(code, "java/lang/invoke/VarHandle", "acquireFence", "()V");
        }
        code.visitVarInsn(Opcodes.ALOAD, StepCode.REGISTER_FILE);
        code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.REGISTER_FILE, "gather", "L" + ClassNames.GATHER + ";");
        code.visitInsn(Opcodes.DUP);
        pushPlace(first);
        boolean ownRanges = Fusion.hasVaryingRange(first);
        if (ownRanges) {
            registers.push(first.operand(Op.MASK));
        }
        steps.pushLiveLanes(depth);
        Bytecode.push(code, loads.size());
        String begin = ownRanges ? "([J[I[I[I" + LIVE_LANES_TYPE + "I)V" : "(JI[I" + LIVE_LANES_TYPE + "I)V";
        Bytecode.callVirtual(code, ClassNames.GATHER, "begin", begin);
        for (int next = 0; next < loads.size(); ) {
            Value load = loads.get(next);
            int words = neighbours(loads, next);
            lines.mark(load.line);
            code.visitInsn(Opcodes.DUP);
            for (int word = 0; word < words; word++) {
                registers.push(loads.get(next++));
            }
            registers.push(load.operand(Op.DISPLACEMENT));
            if (words == 4) {
                Bytecode.callVirtual(code, ClassNames.GATHER, "quad", "(" + TWO_OBJECTS + TWO_OBJECTS + "I)V");
            } else if (words == 3) {
                Bytecode.callVirtual(code, ClassNames.GATHER, "triple", "(" + TWO_OBJECTS + OBJECT_TYPE + "I)V");
            } else if (words == 2) {
                Bytecode.callVirtual(code, ClassNames.GATHER, "pair", "(" + TWO_OBJECTS + "I)V");
            } else if (load.type.isWide()) {
                Bytecode.callVirtual(code, ClassNames.GATHER, "wide", "(" + OBJECT_TYPE + "I)V");
            } else {
                Bytecode.push(code, load.width());
                Bytecode.callVirtual(code, ClassNames.GATHER, "words", "(" + OBJECT_TYPE + "II)V");
            }
        }
        code.visitInsn(Opcodes.POP);
    }

    /** Begins a scatter, and leaves it on the stack. */
    private void beginScatter(Value access, int depth) {
        lines.mark(access.line);
        code.visitVarInsn(Opcodes.ALOAD, StepCode.REGISTER_FILE);
        code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.REGISTER_FILE, "scatter", "L" + ClassNames.SCATTER + ";");
        code.visitInsn(Opcodes.DUP);
        pushPlace(access);
        registers.push(access.operand(Op.MASK));
        steps.pushLiveLanes(depth);
        Bytecode.push(code, access.space() == Space.PRIVATE ? 1 : 0);
        String begin = Fusion.hasVaryingRange(access)
                ? "([J[I[I[I" + LIVE_LANES_TYPE + "Z)V"
                : "(JI[I[I" + LIVE_LANES_TYPE + "Z)V";
        Bytecode.callVirtual(code, ClassNames.SCATTER, "begin", begin);
    }

    void stores(List<Value> stores, int depth) {
        beginScatter(stores.getFirst(), depth);
        for (int next = 0; next < stores.size(); ) {
            Value store = stores.get(next);
            int words = Integer.highestOneBit(neighbours(stores, next));
            lines.mark(store.line);
            code.visitInsn(Opcodes.DUP);
            for (int word = 0; word < words; word++) {
                registers.push(stores.get(next++).operand(Op.DATA));
            }
            registers.push(store.operand(Op.DISPLACEMENT));
            if (words == 4) {
                Bytecode.callVirtual(code, ClassNames.SCATTER, "quad", "(" + TWO_OBJECTS + TWO_OBJECTS + "I)V");
            } else if (words == 2) {
                Bytecode.callVirtual(code, ClassNames.SCATTER, "pair", "(" + TWO_OBJECTS + "I)V");
            } else {
                Bytecode.push(code, store.width());
                Bytecode.callVirtual(code, ClassNames.SCATTER, "store", "(" + OBJECT_TYPE + "II)V");
            }
        }
        code.visitInsn(Opcodes.POP);
    }

    /** Returns how many accesses from an index on, up to four, touch neighbouring words. */
    private static int neighbours(List<Value> accesses, int first) {
        int end = first + 1;
        while (end < Math.min(first + 4, accesses.size())
                && Fusion.areNeighbours(accesses.get(end - 1), accesses.get(end))) {
            end++;
        }
        return end - first;
    }

    void atomic(Value atomic, int depth) {
        beginScatter(atomic, depth);
        registers.push(atomic);
        registers.push(atomic.operand(Op.DATA));
        registers.push(atomic.operand(Op.COMPARAND));
        registers.push(atomic.operand(Op.DISPLACEMENT));
        steps.tableEntry("atomics", "[" + UPDATES_TYPE, routine.tables.atomics.size());
        routine.tables.atomics.add(atomic);
        Bytecode.callVirtual(
                code, ClassNames.SCATTER, "atomic", "(" + OBJECT_TYPE + TWO_OBJECTS + "I" + UPDATES_TYPE + ")V");
    }
}
