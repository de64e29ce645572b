package org.bromo.pipeline.emit;

import static org.bromo.pipeline.emit.ClassNames.REGISTER_FILE_TYPE;
import static org.bromo.pipeline.emit.ClassNames.ROUTINE_CODE_TYPE;

import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.schedule.Schedule;
import org.bromo.pipeline.schedule.Step;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes a routine's classes: its control flow, its uniform arithmetic, and its calls of kernels and fusion groups. All
 * state is in the register file, so any series of steps can be a method of its own, and any method can be in another
 * class.
 */
public final class RoutineEmitter {
    /** The estimated bytes that one method may take. HotSpot by default compiles no method of more than 8,000. */
    private static final int METHOD_BUDGET = 5000;

    /**
     * The estimated bytes that one class may take, which keeps its constant pool far below the limit of 65,535 entries.
     */
    private static final int CLASS_BUDGET = 100_000;

    private static final int STEP_BYTES = 40;
    private static final int OPERAND_BYTES = 16;

    /** The bytes of the test that precedes each step in a routine that can be resumed. */
    private static final int SKIP_BYTES = 16;

    final Schedule schedule;

    /** The routine's resume points, or null unless a loop may wait for other lanes. */
    final @Nullable ResumePoints resumePoints;

    final EmittedRoutine.Tables tables = new EmittedRoutine.Tables();

    /** The number of loops around the step that is being written. */
    int loopNesting;

    private final Map<String, ClassWriter> classes = new LinkedHashMap<>();
    private final IdentityHashMap<Step, Integer> sizes = new IdentityHashMap<>();
    private final List<Value> instructions;
    private final String mainClass;
    private String currentClass;
    private int classSize;
    private int methods;

    private RoutineEmitter(Schedule schedule) {
        this.schedule = schedule;
        resumePoints = schedule.mayWait ? new ResumePoints(schedule.steps) : null;
        instructions = schedule.program.instructions();
        mainClass = Jvm.className(Jvm.ROUTINES, schedule.program, 0);
        currentClass = mainClass;
        MethodVisitor code = beginClass(ClassNames.ROUTINE_CODE)
                .visitMethod(Opcodes.ACC_PUBLIC, "run", "(" + REGISTER_FILE_TYPE + ")V", null, null);
        fill(new StepCode(this, code), schedule.steps, 0);
    }

    public static EmittedRoutine emit(Schedule schedule) {
        RoutineEmitter emitter = new RoutineEmitter(schedule);
        Map<String, byte[]> files = new LinkedHashMap<>();
        for (Map.Entry<String, ClassWriter> entry : emitter.classes.entrySet()) {
            files.put(entry.getKey(), entry.getValue().toByteArray());
        }
        return new EmittedRoutine(emitter.mainClass, files, emitter.tables);
    }

    private ClassWriter beginClass(String superclass) {
        ClassWriter writer = Jvm.beginClass(currentClass, superclass);
        LineTable.nameSource(writer, instructions);
        classes.put(currentClass, writer);
        classSize = 0;
        return writer;
    }

    /** Writes steps into a method, or calls to other methods if they are too long for it. */
    void sequence(StepCode code, List<Step> steps, int depth) {
        if (size(steps) <= METHOD_BUDGET / 2) {
            for (Step step : steps) {
                code.step(step, depth);
            }
        } else {
            fill(outline(code, Math.min(size(steps), METHOD_BUDGET)), steps, depth);
        }
    }

    private void fill(StepCode code, List<Step> steps, int depth) {
        if (steps.size() <= 1 || size(steps) <= METHOD_BUDGET) {
            for (Step step : steps) {
                code.step(step, depth);
            }
        } else {
            sequence(code, steps.subList(0, steps.size() / 2), depth);
            sequence(code, steps.subList(steps.size() / 2, steps.size()), depth);
        }
        code.end();
    }

    /** Begins a new method, and calls it from another. */
    StepCode outline(StepCode caller, int size) {
        if (classSize > CLASS_BUDGET) {
            currentClass = Jvm.className(Jvm.ROUTINES, schedule.program, classes.size());
            beginClass("java/lang/Object");
        }
        classSize += size;
        String name = "part".concat(Integer.toString(methods++));
        String descriptor = "(" + ROUTINE_CODE_TYPE + REGISTER_FILE_TYPE + ")V";
        caller.callPart(currentClass, name, descriptor);
        ClassWriter writer = Objects.requireNonNull(classes.get(currentClass));
        return new StepCode(this, writer.visitMethod(Opcodes.ACC_STATIC, name, descriptor, null, null));
    }

    private int size(List<Step> steps) {
        int total = 0;
        for (Step step : steps) {
            Integer known = sizes.get(step);
            if (known == null) {
                known = size(step) + (resumePoints == null ? 0 : SKIP_BYTES);
                sizes.put(step, known);
            }
            total += known;
        }
        return total;
    }

    private int size(Step step) {
        if (step instanceof Step.Branch branch) {
            return STEP_BYTES + size(branch.body());
        }
        if (step instanceof Step.Repeat repeat) {
            return 2 * STEP_BYTES + size(repeat.head()) + size(repeat.tail());
        }
        if (step instanceof Step.Call call) {
            return STEP_BYTES
                    + OPERAND_BYTES
                            * (call.call().arity()
                                    + call.call().callee().outputs().size());
        }
        if (step instanceof Step.Scalars scalars) {
            return (STEP_BYTES + OPERAND_BYTES) * scalars.values().size();
        }
        if (step instanceof Step.LookUps) {
            return 2 * STEP_BYTES;
        }
        if (step instanceof Step.Loads loads) {
            return 2 * STEP_BYTES
                    + (loads.values().getFirst().varying
                            ? 2 * OPERAND_BYTES * loads.values().size()
                            : 0);
        }
        if (step instanceof Step.Stores stores) {
            return 2 * STEP_BYTES + 2 * OPERAND_BYTES * stores.values().size();
        }
        if (step instanceof Step.Single single) {
            return STEP_BYTES + OPERAND_BYTES * single.value().arity();
        }
        if (step instanceof Step.FusionGroup) {
            return STEP_BYTES;
        }
        throw Step.unhandled(step);
    }
}
