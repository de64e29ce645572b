package org.bromo.pipeline.emit;

import static org.bromo.pipeline.emit.ClassNames.LIVE_LANES_TYPE;

import org.bromo.pipeline.jdk.Bytecode;
import org.bromo.pipeline.schedule.Step;
import org.bromo.pipeline.schedule.WaitLoop;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes the calls by which a routine lets the {@code BatchSplitter} suspend and resume it. A routine is resumed by
 * running it again while it skips every step before the point, and suspended by skipping every step after it. For a
 * routine that cannot wait, nothing is written.
 */
final class SplitCode {

    private final MethodVisitor code;
    private final @Nullable ResumePoints points;

    SplitCode(MethodVisitor code, @Nullable ResumePoints points) {
        this.code = code;
        this.points = points;
    }

    /** Jumps if the routine is on its way to a point outside a step. */
    void jumpIfSkipped(Step step, Label target) {
        if (points != null) {
            splitter();
            Bytecode.push(code, range(step).first());
            Bytecode.push(code, range(step).last());
            Bytecode.callVirtual(code, ClassNames.BATCH_SPLITTER, "enters", "(II)Z");
            code.visitJumpInsn(Opcodes.IFEQ, target);
        }
    }

    /** Jumps, from inside a step, if the routine is being resumed or suspended. */
    void jumpIfSkipping(Step step, Label target) {
        if (!range(step).isEmpty()) {
            splitter();
            Bytecode.callVirtual(code, ClassNames.BATCH_SPLITTER, "isSkipping", "()Z");
            code.visitJumpInsn(Opcodes.IFNE, target);
        }
    }

    void beginWait(Step.Repeat repeat, WaitLoop wait) {
        point(repeat);
        Bytecode.push(code, wait.pollsOnePlace() ? 1 : 0);
        Bytecode.callVirtual(code, ClassNames.BATCH_SPLITTER, "beginWait", "(IZ)V");
    }

    /** Pushes the splitter and a step's own point, which are the first arguments of {@link #jumpUnlessRepeats}. */
    void point(Step step) {
        splitter();
        Bytecode.push(code, range(step).first());
    }

    /**
     * Jumps if the splitter ends the loop. The stack must hold the point, the mask of the waiting lanes and the live
     * blocks.
     */
    void jumpUnlessRepeats(Label exit) {
        Bytecode.callVirtual(code, ClassNames.BATCH_SPLITTER, "repeats", "(I[I" + LIVE_LANES_TYPE + ")Z");
        code.visitJumpInsn(Opcodes.IFEQ, exit);
    }

    /** Lets a step that is a workgroup barrier wait for the workgroup's other splits. */
    void meet(Step.Single step) {
        if (!range(step).isEmpty()) {
            point(step);
            Bytecode.callVirtual(code, ClassNames.BATCH_SPLITTER, "barrier", "(I)V");
        }
    }

    private ResumePoints.Range range(Step step) {
        return points == null ? ResumePoints.NONE : points.within(step);
    }

    private void splitter() {
        code.visitVarInsn(Opcodes.ALOAD, StepCode.REGISTER_FILE);
        code.visitFieldInsn(
                Opcodes.GETFIELD, ClassNames.REGISTER_FILE, "splitter", "L" + ClassNames.BATCH_SPLITTER + ";");
    }
}
