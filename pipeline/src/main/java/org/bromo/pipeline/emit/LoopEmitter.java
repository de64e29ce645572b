package org.bromo.pipeline.emit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.run.VectorLoop;
import org.bromo.pipeline.schedule.RunShape;
import org.bromo.pipeline.schedule.Schedule;
import org.bromo.pipeline.schedule.Step;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes the fused form of a run: one Vector API loop over the live lanes, with its values in CPU registers. */
public final class LoopEmitter {
    private static final int FRAME = 1;
    private static final int REGISTERS = 2;
    private static final int FIRST = 3;
    private static final int VECTORS = 4;
    private static final int FOUND = 6;
    private static final int LANE = 8;
    private static final int ZERO = 9;
    private static final int FIRST_FREE_LOCAL = 10;

    private final Schedule schedule;
    private final MethodVisitor code;
    private final VectorCode vectors;

    /** The local that holds a varying value's array, or a uniform value's bits, from before the loop. */
    private final Map<Value, Integer> sources = new HashMap<>();

    /** A condition may be held as a vector and as either kind of mask, and is converted when needed. */
    private final Map<Value, Map<VectorKind, VectorCode.Local>> held = new HashMap<>();

    private LoopEmitter(Schedule schedule, MethodVisitor code, int lanes) {
        this.schedule = schedule;
        this.code = code;
        vectors = new VectorCode(code, lanes, FIRST_FREE_LOCAL);
    }

    public static VectorLoop load(Schedule schedule, Step.Run run, int lanes) {
        GeneratedClasses loader = new GeneratedClasses(Kernel.LOADER);
        VectorModule.openTo(loader);
        String name = className(schedule, run);
        loader.add(name, classFile(schedule, run, lanes));
        return loader.instantiate(name, VectorLoop.class);
    }

    private static String className(Schedule schedule, Step.Run run) {
        return Jvm.className(Jvm.LOOPS, schedule.program, schedule.number(run));
    }

    static byte[] classFile(Schedule schedule, Step.Run run, int lanes) {
        ClassWriter writer = Jvm.beginClass(className(schedule, run), Jvm.RUN + "VectorLoop");
        LineTable.nameSource(writer, run.values());
        MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC, "run", "(" + Jvm.FRAME_TYPE + "[IIJ)J", null, null);
        new LoopEmitter(schedule, code, lanes).loop(run);
        return writer.toByteArray();
    }

    /** C2 would make six copies of a counted loop. Of one over bits it makes one, and so compiles it sooner. */
    private void loop(Step.Run run) {
        code.visitVarInsn(Opcodes.ALOAD, FRAME);
        code.visitFieldInsn(Opcodes.GETFIELD, Jvm.FRAME, "opaqueZero", "I");
        code.visitVarInsn(Opcodes.ISTORE, ZERO);
        fetchSources(new RunShape(schedule, run).operands);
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
        Jvm.callStatic(code, "java/lang/Long", "numberOfTrailingZeros", "(J)I");
        code.visitInsn(Opcodes.ICONST_3);
        code.visitInsn(Opcodes.ISHL);
        code.visitVarInsn(Opcodes.ILOAD, FIRST);
        code.visitInsn(Opcodes.IADD);
        code.visitVarInsn(Opcodes.ISTORE, LANE);
        LineTable lines = new LineTable(code);
        for (Value value : run.values()) {
            lines.mark(value.line);
            hold(value, compute(value));
            if (schedule.leavesItsRun(value)) {
                vectors.store(source(value), LANE, vector(value));
            }
        }
        if (run.test() != null) {
            noteIfAny(run.test());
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
        code.visitInsn(Opcodes.LRETURN);
        Jvm.pad(code);
    }

    /** Without a branch: {@code found |= (-bits >> 63) & vectors & -vectors}. */
    private void noteIfAny(Value test) {
        vectors.bits(mask(test, VectorKind.INT_MASK));
        code.visitInsn(Opcodes.LNEG);
        Jvm.push(code, 63);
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

    private void fetchSources(List<Value> operands) {
        for (int i = 0; i < operands.size(); i++) {
            Value value = operands.get(i);
            int local = vectors.newLocal();
            sources.put(value, local);
            boolean array = value.varying || value.op == Op.OUTPUT;
            code.visitVarInsn(Opcodes.ALOAD, FRAME);
            if (array) {
                Jvm.table(code, Schedule.typeOf(value));
            } else {
                code.visitFieldInsn(Opcodes.GETFIELD, Jvm.FRAME, "uniforms", "[J");
            }
            code.visitVarInsn(Opcodes.ALOAD, REGISTERS);
            Jvm.push(code, i);
            code.visitInsn(Opcodes.IALOAD);
            if (array) {
                code.visitInsn(Opcodes.AALOAD);
                vectors.requireNonNull();
                code.visitVarInsn(Opcodes.ASTORE, local);
            } else {
                code.visitInsn(Opcodes.LALOAD);
                code.visitInsn(Opcodes.L2I);
                code.visitVarInsn(Opcodes.ISTORE, local);
            }
        }
    }

    private int source(Value value) {
        return Objects.requireNonNull(sources.get(value));
    }

    private void pushBits(Value uniform) {
        if (uniform.isConstant()) {
            Jvm.push(code, (int) uniform.immediate);
        } else {
            code.visitVarInsn(Opcodes.ILOAD, source(uniform));
        }
    }

    private VectorCode.Local hold(Value value, VectorCode.Local local) {
        forms(value).put(local.kind(), local);
        return local;
    }

    private Map<VectorKind, VectorCode.Local> forms(Value value) {
        Map<VectorKind, VectorCode.Local> forms = held.get(value);
        if (forms == null) {
            forms = new HashMap<>();
            held.put(value, forms);
        }
        return forms;
    }

    private static VectorKind kindOf(Value value) {
        return Schedule.typeOf(value) == Type.F32 ? VectorKind.FLOATS : VectorKind.INTS;
    }

    private VectorCode.Local vector(Value value) {
        VectorKind kind = kindOf(value);
        VectorCode.Local known = forms(value).get(kind);
        if (known != null) {
            return known;
        }
        if (isMask(value)) {
            return hold(value, vectors.blend(ints(0), ints(-1), mask(value, VectorKind.INT_MASK)));
        }
        if (value.op == Op.LANE) {
            sources.put(value, vectors.newLocal());
            code.visitFieldInsn(Opcodes.GETSTATIC, Jvm.FRAME, "LANE_INDICES", "[I");
            code.visitVarInsn(Opcodes.ASTORE, source(value));
        }
        if (value.varying) {
            return hold(value, vectors.load(kind, source(value), LANE));
        }
        pushBits(value);
        if (value.isConstant()) {
            return hold(value, vectors.broadcast(kind));
        }
        // C2 would repeat a bare broadcast in each iteration. The result of an operation it computes once.
        VectorCode.Local bits = vectors.broadcast(VectorKind.INTS);
        code.visitVarInsn(Opcodes.ILOAD, ZERO);
        bits = vectors.lanewise(Intrinsic.OR, bits, vectors.broadcast(VectorKind.INTS));
        return hold(value, kind == VectorKind.INTS ? bits : vectors.convert(Intrinsic.BITCAST, bits, kind));
    }

    private VectorCode.Local ints(int constant) {
        Jvm.push(code, constant);
        return vectors.broadcast(VectorKind.INTS);
    }

    private boolean isMask(Value value) {
        return forms(value).containsKey(VectorKind.INT_MASK) || forms(value).containsKey(VectorKind.FLOAT_MASK);
    }

    private VectorCode.Local mask(Value condition, VectorKind kind) {
        if (!isMask(condition)) {
            hold(condition, vectors.compare(Intrinsic.LT, vector(condition), ints(0)));
        }
        VectorCode.Local known = forms(condition).get(kind);
        if (known != null) {
            return known;
        }
        VectorKind other = kind == VectorKind.INT_MASK ? VectorKind.FLOAT_MASK : VectorKind.INT_MASK;
        return hold(
                condition,
                vectors.convert(
                        Intrinsic.CONVERT,
                        Objects.requireNonNull(forms(condition).get(other)),
                        kind));
    }

    private VectorCode.Local compute(Value value) {
        Value a = value.operand(0);
        Value b = value.operand(Math.min(1, value.arity() - 1));
        VectorKind kind = kindOf(value);
        if (value.op.isComparison()) {
            return vectors.compare(Intrinsic.of(value.op), vector(a), vector(b));
        }
        return switch (value.op) {
            case COPY, OUTPUT -> vector(a);
            case SELECT -> vectors.blend(vector(value.operand(2)), vector(b), mask(a, kind.mask()));
            case BITCAST, CONVERT -> vectors.convert(Intrinsic.of(value.op), vector(a), kind);
            case QUAD_SWIZZLE -> vectors.quadSwizzle(vector(a), (int) value.immediate);
            case SHL, SHR, SAR -> shift(Intrinsic.of(value.op), vector(a), b);
            default -> lanewise(value);
        };
    }

    private VectorCode.Local shift(Intrinsic op, VectorCode.Local shifted, Value count) {
        if (count.varying) {
            return vectors.lanewise(op, shifted, vectors.lanewise(Intrinsic.AND, vector(count), ints(31)));
        }
        pushBits(count);
        Jvm.push(code, 31);
        code.visitInsn(Opcodes.IAND);
        return vectors.shift(op, shifted);
    }

    private VectorCode.Local lanewise(Value value) {
        boolean onMasks = value.type == Type.BOOL;
        for (int i = 0; i < value.arity(); i++) {
            onMasks &= !value.operand(i).varying || isMask(value.operand(i));
        }
        VectorCode.Local[] operands = new VectorCode.Local[value.arity()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = onMasks ? mask(value.operand(i), VectorKind.INT_MASK) : vector(value.operand(i));
        }
        return vectors.lanewise(Intrinsic.of(value.op), operands);
    }
}
