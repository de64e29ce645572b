package org.bromo.pipeline.emit;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.run.VectorLoop;
import org.bromo.pipeline.schedule.Schedule;
import org.bromo.pipeline.schedule.Step;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes the fused form of a run: one Vector API loop over the live lanes, with its values in CPU registers. */
public final class LoopEmitter {
    private static final int FRAME = 1;
    private static final int LANES = 2;
    private static final int LANE = 3;
    private static final int ZERO = LANE + 4;
    private static final int FIRST_FREE_LOCAL = ZERO + 1;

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
        String descriptor = "(" + Jvm.FRAME_TYPE + Jvm.LANES_TYPE + ")V";
        MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC, "run", descriptor, null, null);
        new LoopEmitter(schedule, code, lanes).loop(run.values(), lanes);
        return writer.toByteArray();
    }

    private void loop(List<Value> values, int lanes) {
        code.visitVarInsn(Opcodes.ALOAD, FRAME);
        code.visitFieldInsn(Opcodes.GETFIELD, Jvm.FRAME, "opaqueZero", "I");
        code.visitVarInsn(Opcodes.ISTORE, ZERO);
        CountedLoop ranges = CountedLoop.overRanges(code, LANES, LANE);
        fetchSources(values);
        CountedLoop loop = CountedLoop.begin(code, LANE, LANE + 1);
        LineTable lines = new LineTable(code);
        for (Value value : values) {
            lines.mark(value.line);
            hold(value, compute(value));
            if (schedule.leavesItsRun(value)) {
                vectors.store(source(value), LANE, vector(value));
            }
        }
        // With a stride that it cannot know, C2 makes one copy of the loop, not six, and so compiles it sooner.
        code.visitVarInsn(Opcodes.ILOAD, LANE);
        code.visitVarInsn(Opcodes.ILOAD, ZERO);
        Jvm.push(code, lanes);
        code.visitInsn(Opcodes.IOR);
        code.visitInsn(Opcodes.IADD);
        code.visitVarInsn(Opcodes.ISTORE, LANE);
        loop.end(0);
        ranges.end(0);
        Jvm.endMethod(code);
    }

    private void fetchSources(List<Value> values) {
        RegisterCode registers = new RegisterCode(code, schedule, FRAME);
        Set<Value> inRun = new HashSet<>(values);
        Set<Value> needed = new LinkedHashSet<>();
        for (Value value : values) {
            for (int i = 0; i < value.arity(); i++) {
                if (!inRun.contains(value.operand(i)) && !value.operand(i).isConstant()) {
                    needed.add(value.operand(i));
                }
            }
            if (schedule.leavesItsRun(value)) {
                needed.add(value);
            }
        }
        for (Value value : needed) {
            int local = vectors.newLocal();
            sources.put(value, local);
            if (value.varying || value.op == Op.OUTPUT) {
                registers.push(value);
                vectors.requireNonNull();
                code.visitVarInsn(Opcodes.ASTORE, local);
            } else {
                registers.bits(value);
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
        return (value.op == Op.OUTPUT ? value.port().type() : value.type) == Type.F32
                ? VectorKind.FLOATS
                : VectorKind.INTS;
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
