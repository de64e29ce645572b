package org.bromo.pipeline.emit;

import static org.bromo.pipeline.emit.ClassNames.LIVE_LANES_TYPE;
import static org.bromo.pipeline.emit.ClassNames.OBJECT_TYPE;
import static org.bromo.pipeline.emit.ClassNames.REGISTER_FILE_TYPE;

import java.util.List;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.SourceLine;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Bytecode;
import org.bromo.pipeline.schedule.Step;
import org.bromo.pipeline.schedule.WaitLoop;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes steps into one method, whose first two locals are the routine's {@code RoutineCode} and the register file. */
final class StepCode {
    static final int CODE = 0;
    static final int REGISTER_FILE = 1;
    private static final int SCRATCH = 2;
    private static final int FIRST_LANE = 3;

    private static final String TWO_OBJECTS = "(" + OBJECT_TYPE + OBJECT_TYPE;

    /** The most uniforms that one method sets to zero. */
    private static final int ZEROED_AT_ONCE = 200;

    private final RoutineEmitter routine;
    private final MethodVisitor code;
    private final RegisterCode registers;
    private final LineTable lines;
    private final SplitCode splits;
    private final AccessCode accesses;

    StepCode(RoutineEmitter routine, MethodVisitor code) {
        this.routine = routine;
        this.code = code;
        registers = new RegisterCode(code, routine.schedule, routine.tables.constants);
        lines = new LineTable(code);
        splits = new SplitCode(code, routine.resumePoints);
        accesses = new AccessCode(this, code, registers, lines, routine);
    }

    void end() {
        Jvm.endMethod(code, Opcodes.RETURN);
    }

    void callPart(String owner, String name, String descriptor) {
        code.visitVarInsn(Opcodes.ALOAD, CODE);
        code.visitVarInsn(Opcodes.ALOAD, REGISTER_FILE);
        Bytecode.callStatic(code, owner, name, descriptor);
    }

    /**
     * Writes one step.
     *
     * @param depth the index of the register file's set of live lanes for this step
     */
    void step(Step step, int depth) {
        Label skipped = new Label();
        splits.jumpIfSkipped(step, skipped);
        if (step instanceof Step.Single single) {
            single(single.value(), depth);
            splits.meet(single);
        } else if (step instanceof Step.Scalars scalars) {
            new UniformCode(code, registers, SCRATCH).emit(scalars, routine.schedule, lines);
        } else if (step instanceof Step.FusionGroup group) {
            fusionGroup(group, depth);
        } else if (step instanceof Step.Loads loads) {
            accesses.loads(loads.values(), depth);
        } else if (step instanceof Step.Stores stores) {
            accesses.stores(stores.values(), depth);
        } else if (step instanceof Step.LookUps lookUps) {
            lookUps(lookUps.values(), depth);
        } else if (step instanceof Step.Call call) {
            call(call, depth);
        } else if (step instanceof Step.Branch branch) {
            branch(branch, depth);
        } else if (step instanceof Step.Repeat repeat) {
            repeat(repeat, depth);
        } else {
            throw Step.unhandled(step);
        }
        code.visitLabel(skipped);
    }

    void pushLiveLanes(int depth) {
        code.visitVarInsn(Opcodes.ALOAD, REGISTER_FILE);
        code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.REGISTER_FILE, "lanes", "[" + LIVE_LANES_TYPE);
        Bytecode.push(code, depth);
        code.visitInsn(Opcodes.AALOAD);
    }

    /** Pushes an element of one of the arrays of the routine's {@code RoutineCode}. */
    void tableEntry(String array, String type, int index) {
        code.visitVarInsn(Opcodes.ALOAD, CODE);
        code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.ROUTINE_CODE, array, type);
        Bytecode.push(code, index);
        code.visitInsn(Opcodes.AALOAD);
    }

    /** Jumps if a mask has no lane. A varying mask also narrows the live lanes at one depth into those at another. */
    private void jumpIfNone(Value mask, int from, int to, Label target) {
        if (mask.varying) {
            pushLiveLanes(to);
            pushLiveLanes(from);
            Bytecode.push(code, routine.schedule.block);
            Bytecode.callVirtual(code, ClassNames.LIVE_LANES, "narrow", "(" + LIVE_LANES_TYPE + "I)Z");
        } else {
            registers.push(mask);
        }
        code.visitJumpInsn(Opcodes.IFEQ, target);
    }

    private void branch(Step.Branch branch, int depth) {
        Label body = new Label();
        splits.jumpIfSkipping(branch, body);
        List<Value> leaving = routine.schedule.uniformsLeaving(branch);
        for (int from = 0; from < leaving.size(); from += ZEROED_AT_ONCE) {
            List<Value> some = leaving.subList(from, Math.min(from + ZEROED_AT_ONCE, leaving.size()));
            if (leaving.size() <= 4) {
                zero(some);
            } else {
                StepCode part = routine.outline(this, 10 * some.size());
                part.zero(some);
                part.end();
            }
        }
        int inner = branch.mask().varying ? depth + 1 : depth;
        Label skipped = new Label();
        jumpIfNone(branch.mask(), depth, inner, skipped);
        code.visitLabel(body);
        routine.sequence(this, branch.body(), inner);
        code.visitLabel(skipped);
    }

    private void zero(List<Value> uniforms) {
        for (Value value : uniforms) {
            registers.uniformElement(value);
            code.visitInsn(Opcodes.LCONST_0);
            code.visitInsn(Opcodes.LASTORE);
        }
    }

    private void repeat(Step.Repeat repeat, int depth) {
        int inner = repeat.mask().varying ? depth + 1 : depth;
        WaitLoop wait = repeat.mayWait();
        Label head = new Label();
        Label tested = new Label();
        Label exit = new Label();
        splits.jumpIfSkipping(repeat, head);
        if (inner != depth) {
            pushLiveLanes(inner);
            pushLiveLanes(depth);
            Bytecode.callVirtual(code, ClassNames.LIVE_LANES, "copy", "(" + LIVE_LANES_TYPE + ")V");
        }
        if (wait != null) {
            splits.beginWait(repeat, wait);
        }
        code.visitLabel(head);
        routine.loopNesting++;
        routine.sequence(this, repeat.head(), inner);
        splits.jumpIfSkipping(repeat, tested);
        jumpIfNone(repeat.mask(), inner, inner, exit);
        code.visitLabel(tested);
        if (wait != null) {
            splits.point(repeat);
            registers.push(wait.lanes());
            pushLiveLanes(inner);
            splits.jumpUnlessRepeats(exit);
        }
        routine.sequence(this, repeat.tail(), inner);
        splits.jumpIfSkipping(repeat, exit);
        routine.loopNesting--;
        poll(repeat.line());
        code.visitJumpInsn(Opcodes.GOTO, head);
        code.visitLabel(exit);
    }

    /** Writes the poll of the watchdog that ends each iteration of a loop. */
    private void poll(@Nullable SourceLine line) {
        String loop = line == null
                ? "a loop; compile the shader with -g to see its line"
                : "the loop at " + LineTable.fileOf(line) + ":" + line.line();
        code.visitVarInsn(Opcodes.ALOAD, REGISTER_FILE);
        code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.REGISTER_FILE, "watchdog", "L" + ClassNames.WATCHDOG + ";");
        tableEntry("loops", "[Ljava/lang/String;", routine.tables.loops.size());
        routine.tables.loops.add(routine.schedule.program.name + ", in " + loop);
        Bytecode.push(code, routine.loopNesting);
        Bytecode.callVirtual(code, ClassNames.WATCHDOG, "poll", "(Ljava/lang/String;I)V");
    }

    private void fusionGroup(Step.FusionGroup group, int depth) {
        if (!group.values().isEmpty()) {
            lines.mark(group.values().getFirst().line);
        }
        tableEntry("groups", "[L" + ClassNames.GROUP_RUNNER + ";", routine.tables.groups.size());
        routine.tables.groups.add(group);
        code.visitVarInsn(Opcodes.ALOAD, REGISTER_FILE);
        pushLiveLanes(depth);
        Bytecode.callVirtual(code, ClassNames.GROUP_RUNNER, "run", "(" + REGISTER_FILE_TYPE + LIVE_LANES_TYPE + ")V");
    }

    private void overRanges(Value value, int depth) {
        pushLiveLanes(depth);
        code.visitVarInsn(Opcodes.ASTORE, SCRATCH);
        CountedLoop loop = CountedLoop.overRanges(code, SCRATCH, FIRST_LANE);
        if (value.op.isArithmetic() || value.op == Op.OUTPUT || value.op == Op.QUAD_SWIZZLE) {
            kernel(value);
        } else {
            handWritten(value);
        }
        loop.end(0);
    }

    private void kernel(Value value) {
        code.visitVarInsn(Opcodes.ALOAD, REGISTER_FILE);
        Kernel kernel = Kernel.pushArguments(code, registers, value);
        pushRange();
        kernel.call(code);
    }

    private void pushRange() {
        code.visitVarInsn(Opcodes.ILOAD, FIRST_LANE);
        code.visitVarInsn(Opcodes.ILOAD, FIRST_LANE + 1);
    }

    /**
     * Writes the call of a kernel of {@code runtime}. Its parameters are the result, the IR's operands in order, the
     * immediate, and the range of lanes.
     */
    private void handWritten(Value value) {
        registers.push(value);
        for (int i = 0; i < value.arity(); i++) {
            registers.push(value.operand(i));
        }
        Bytecode.push(code, (int) value.immediate);
        pushRange();
        switch (value.op) {
            case SHUFFLE -> Bytecode.callStatic(code, ClassNames.CROSS_LANE, "shuffle", TWO_OBJECTS + "[IIII)V");
            case BALLOT -> Bytecode.callStatic(code, ClassNames.CROSS_LANE, "ballot", "(" + OBJECT_TYPE + "[IIII)V");
            default -> throw new IllegalArgumentException(value.op.name());
        }
    }

    private void single(Value value, int depth) {
        lines.mark(value.line);
        if (value.op == Op.BARRIER) {
            if ((value.immediate & Op.FENCE) != 0) {
                Bytecode.callStatic(code, "java/lang/invoke/VarHandle", "fullFence", "()V");
            }
        } else if (!value.varying && value.op != Op.OUTPUT) {
            uniform(value, depth);
        } else if (value.op == Op.ATOMIC) {
            accesses.atomic(value, depth);
        } else {
            overRanges(value, depth);
        }
    }

    private void uniform(Value value, int depth) {
        registers.uniformElement(value);
        if (value.op == Op.FIRST) {
            registers.push(value.operand(0));
            registers.push(value.operand(1));
            pushLiveLanes(depth);
            Bytecode.callStatic(code, ClassNames.CROSS_LANE, "first", "([I" + OBJECT_TYPE + LIVE_LANES_TYPE + ")J");
        } else if (value.op == Op.COPY) {
            registers.bits(value.operand(0));
        } else {
            new UniformCode(code, registers, SCRATCH).compute(value);
            Jvm.toBits(code, value.type);
        }
        code.visitInsn(Opcodes.LASTORE);
    }

    private void lookUps(List<Value> lookUps, int depth) {
        lines.mark(lookUps.getFirst().line);
        Value[] byByte = new Value[3];
        for (Value lookUp : lookUps) {
            byByte[(int) lookUp.immediate & 3] = lookUp;
        }
        code.visitVarInsn(Opcodes.ALOAD, REGISTER_FILE);
        for (Value lookUp : byByte) {
            if (lookUp == null) {
                code.visitInsn(Opcodes.ACONST_NULL);
            } else {
                registers.push(lookUp);
            }
        }
        registers.push(lookUps.getFirst().operand(0));
        code.visitLdcInsn(lookUps.getFirst().immediate & -4);
        pushLiveLanes(depth);
        Bytecode.callStatic(
                code, ClassNames.LOOK_UPS, "lookUp", "(" + REGISTER_FILE_TYPE + "[F[F[F[IJ" + LIVE_LANES_TYPE + ")V");
    }

    /** Arguments and results are not copied: the callee's ports become the caller's own arrays. */
    private void call(Step.Call step, int depth) {
        Value call = step.call();
        lines.mark(call.line);
        tableEntry("sites", "[L" + ClassNames.CALL_RUNNER + ";", routine.tables.calls.size());
        routine.tables.calls.add(step);
        code.visitVarInsn(Opcodes.ALOAD, REGISTER_FILE);
        Bytecode.callVirtual(code, ClassNames.REGISTER_FILE, "callee", "()" + REGISTER_FILE_TYPE);
        bind(Port.ACTIVE, call.operand(0));
        for (int i = Op.ARGUMENTS; i < call.arity(); i++) {
            bind(call.callee().inputs().get(i - Op.ARGUMENTS), call.operand(i));
        }
        for (Value result : step.results()) {
            bind(call.callee().outputs().get((int) result.immediate), result);
        }
        registers.bits(call.operand(1));
        registers.bits(call.operand(2));
        pushLiveLanes(depth);
        Bytecode.callVirtual(
                code, ClassNames.CALL_RUNNER, "call", "(" + REGISTER_FILE_TYPE + "JJ" + LIVE_LANES_TYPE + ")V");
    }

    /** Sets a port of the register file that is on the stack, and leaves the register file there. */
    private void bind(Port port, Value value) {
        code.visitInsn(Opcodes.DUP);
        if (port.varying()) {
            Jvm.table(code, port.type());
            Bytecode.push(code, port.number());
            registers.push(value);
            code.visitInsn(Opcodes.AASTORE);
        } else {
            code.visitFieldInsn(Opcodes.GETFIELD, ClassNames.REGISTER_FILE, "uniforms", "[J");
            Bytecode.push(code, port.number());
            registers.bits(value);
            code.visitInsn(Opcodes.LASTORE);
        }
    }
}
