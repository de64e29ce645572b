package org.bromo.pipeline.emit;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Bytecode;
import org.bromo.pipeline.jdk.Intrinsic;
import org.bromo.pipeline.jdk.VectorCode;
import org.bromo.pipeline.jdk.VectorKind;
import org.bromo.pipeline.runtime.CrossLane;
import org.bromo.pipeline.schedule.Schedule;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes the body of a vector loop: the IR's instructions, on one vector of lanes. */
final class LaneCode {
    /** Stands for the local that holds zero in a loop which has none. C2 then broadcasts uniforms in each iteration. */
    static final int NO_ZERO = -1;

    private final MethodVisitor code;
    private final VectorCode vectors;
    private final int lane;
    private final int zero;
    private int ahead;

    /** The vectors of ints and of longs that hold {@link #zero}. */
    private final Map<VectorKind, VectorCode.Local> zeros = new HashMap<>();

    /**
     * For each operand, the local that holds its array if it is varying, or its bits if it is uniform. A constant needs
     * none.
     */
    private final Map<Value, Integer> sources = new HashMap<>();

    /**
     * The locals that hold each value so far. A condition may be held as a vector and as any kind of mask, and is
     * converted when needed.
     */
    private final Map<Value, Map<VectorKind, VectorCode.Local>> held = new HashMap<>();

    /**
     * @param lane the local that holds the number of the vector's first lane
     * @param zero a local that is always zero, which C2 cannot know, or {@link #NO_ZERO}
     */
    LaneCode(MethodVisitor code, VectorCode vectors, int lane, int zero) {
        this.code = code;
        this.vectors = vectors;
        this.lane = lane;
        this.zero = zero;
    }

    /** Takes a varying value's array, or a uniform value's bits as an int or a long, from the stack. */
    void bind(Value value) {
        int local = vectors.newWideLocal();
        sources.put(value, local);
        if (value.varying || value.op == Op.OUTPUT) {
            vectors.requireNonNull();
            code.visitVarInsn(Opcodes.ASTORE, local);
        } else {
            code.visitVarInsn(value.type.isWide() ? Opcodes.LSTORE : Opcodes.ISTORE, local);
        }
    }

    /** Begins the instructions anew, on the lanes that lie so many vectors further on. */
    void beginVector(int further) {
        held.clear();
        ahead = further;
    }

    void evaluate(Value value) {
        hold(value, compute(value));
    }

    void store(Value value) {
        vectors.store(source(value), lane, ahead, vector(value));
    }

    private int source(Value value) {
        return Objects.requireNonNull(sources.get(value));
    }

    private void pushBits(Value uniform) {
        if (!sources.containsKey(uniform)) {
            Bytecode.push(code, (int) uniform.immediate);
        } else {
            code.visitVarInsn(uniform.type.isWide() ? Opcodes.LLOAD : Opcodes.ILOAD, source(uniform));
        }
    }

    private VectorCode.Local hold(Value value, VectorCode.Local local) {
        forms(value).put(local.kind(), local);
        return local;
    }

    private Map<VectorKind, VectorCode.Local> forms(Value value) {
        Map<VectorKind, VectorCode.Local> forms = held.get(value);
        if (forms == null) {
            forms = new LinkedHashMap<>();
            held.put(value, forms);
        }
        return forms;
    }

    private static VectorKind kindOf(Value value) {
        Type type = Schedule.typeOf(value);
        return VectorKind.of(type.isFloat(), type.isWide());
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
            code.visitFieldInsn(Opcodes.GETSTATIC, ClassNames.REGISTER_FILE, "LANE_INDICES", "[I");
            code.visitVarInsn(Opcodes.ASTORE, source(value));
        }
        if (value.varying) {
            return hold(value, vectors.load(kind, source(value), lane, ahead));
        }
        pushBits(value);
        if (!sources.containsKey(value) || zero == NO_ZERO) {
            return hold(value, vectors.broadcast(kind));
        }
        // C2 would repeat a bare broadcast in each iteration, but it hoists the result of an operation out of the loop.
        VectorKind integers = VectorKind.of(/* floating= */ false, kind.isWide());
        VectorCode.Local bits = vectors.lanewise(Intrinsic.OR, vectors.broadcast(integers), zeros(integers));
        return hold(value, kind == integers ? bits : vectors.convert(Intrinsic.BITCAST, bits, kind));
    }

    private VectorCode.Local zeros(VectorKind kind) {
        VectorCode.Local known = zeros.get(kind);
        if (known == null) {
            code.visitVarInsn(Opcodes.ILOAD, zero);
            code.visitInsn(kind.isWide() ? Opcodes.I2L : Opcodes.NOP);
            known = vectors.broadcast(kind);
            zeros.put(kind, known);
        }
        return known;
    }

    private VectorCode.Local ints(int constant) {
        Bytecode.push(code, constant);
        return vectors.broadcast(VectorKind.INTS);
    }

    private boolean isMask(Value value) {
        return anyMask(value) != null;
    }

    private VectorCode.@Nullable Local anyMask(Value condition) {
        for (VectorCode.Local form : forms(condition).values()) {
            if (form.kind().isMask()) {
                return form;
            }
        }
        return null;
    }

    VectorCode.Local mask(Value condition, VectorKind kind) {
        if (!isMask(condition)) {
            hold(condition, vectors.compare(Intrinsic.LT, vector(condition), ints(0)));
        }
        VectorCode.Local known = forms(condition).get(kind);
        if (known != null) {
            return known;
        }
        return hold(condition, vectors.convert(Intrinsic.CONVERT, Objects.requireNonNull(anyMask(condition)), kind));
    }

    private VectorCode.Local compute(Value value) {
        Value a = value.operand(0);
        Value b = value.operand(Math.min(1, value.arity() - 1));
        VectorKind kind = kindOf(value);
        if (value.op.isComparison()) {
            return vectors.compare(intrinsic(value.op), vector(a), vector(b));
        }
        return switch (value.op) {
            case COPY, OUTPUT -> vector(a);
            case SELECT -> vectors.blend(vector(value.operand(2)), vector(b), mask(a, kind.mask()));
            case BITCAST, CONVERT -> vectors.convert(intrinsic(value.op), vector(a), kind);
            case UCONVERT -> zeroExtend(vector(a));
            case QUAD_SWIZZLE -> quadSwizzle(vector(a), value);
            case SHL, SHR, SAR -> shift(intrinsic(value.op), vector(a), b);
            default -> lanewise(value);
        };
    }

    private VectorCode.Local zeroExtend(VectorCode.Local ints) {
        VectorCode.Local longs = vectors.convert(Intrinsic.CONVERT, ints, VectorKind.LONGS);
        code.visitLdcInsn(0xffffffffL);
        return vectors.lanewise(Intrinsic.AND, longs, vectors.broadcast(VectorKind.LONGS));
    }

    /** In a kernel the pattern is a second operand. In a fused loop it is the instruction's immediate. */
    private VectorCode.Local quadSwizzle(VectorCode.Local from, Value swizzle) {
        if (swizzle.arity() > 1) {
            pushBits(swizzle.operand(1));
        } else {
            Bytecode.push(code, (int) swizzle.immediate);
        }
        boolean floats = from.kind() == VectorKind.FLOATS;
        VectorCode.Local bits = floats ? vectors.convert(Intrinsic.BITCAST, from, VectorKind.INTS) : from;
        int table = vectors.newLocal();
        code.visitFieldInsn(Opcodes.GETSTATIC, ClassNames.QUAD_SOURCES, "LANES", "[I");
        code.visitVarInsn(Opcodes.ASTORE, table);
        Bytecode.push(code, CrossLane.QuadSources.PER_PATTERN);
        code.visitInsn(Opcodes.IMUL);
        VectorCode.Local permuted = vectors.permute(bits, table);
        return floats ? vectors.convert(Intrinsic.BITCAST, permuted, VectorKind.FLOATS) : permuted;
    }

    private static Intrinsic intrinsic(Op op) {
        return Intrinsic.valueOf(op.name());
    }

    private VectorCode.Local shift(Intrinsic op, VectorCode.Local shifted, Value count) {
        boolean wide = shifted.kind().isWide();
        int largest = wide ? 63 : 31;
        if (count.varying) {
            VectorCode.Local counts = vectors.lanewise(Intrinsic.AND, vector(count), ints(largest));
            return vectors.lanewise(
                    op, shifted, wide ? vectors.convert(Intrinsic.CONVERT, counts, VectorKind.LONGS) : counts);
        }
        pushBits(count);
        Bytecode.push(code, largest);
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
        return vectors.lanewise(intrinsic(value.op), operands);
    }
}
