package org.bromo.pipeline.emit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.bromo.pipeline.host.Settings.Jit;
import org.bromo.pipeline.ir.Arithmetic;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.RegisterFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares each form of the wide and the expanded operations with {@link Arithmetic}. */
class OperationFormsTest {
    private static final int LANES = RegisterFile.MAX_LANES;
    private static final List<JitTarget> TARGETS =
            List.of(new JitTarget(Jit.KERNELS, 256), new JitTarget(Jit.FUSED, 256), new JitTarget(Jit.FUSED, 512));
    private static final long[] EDGES = {
        0,
        1,
        -1,
        2,
        63,
        64,
        Integer.MIN_VALUE,
        Integer.MAX_VALUE,
        1L << 32,
        Long.MIN_VALUE,
        Long.MAX_VALUE,
        0xffffffffL,
        (1L << 53) + 1,
        Long.MIN_VALUE + (1L << 39) + 1,
        Long.MIN_VALUE + 1025
    };
    private static final double[] REALS = {
        0.0,
        -0.0,
        -0.5,
        1,
        0x1p31,
        0x1p32,
        0x1p32 - 0.5,
        0x1p63,
        0x1p64,
        -0x1p31,
        65_519.99,
        65_520,
        0x1p-25,
        Double.NaN,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY
    };

    record Form(Op op, Type type, List<Type> operands) {}

    static List<Form> forms() {
        List<Form> forms = new ArrayList<>();
        for (Op op : Op.values()) {
            switch (op) {
                case DIV, UDIV, REM, UREM, BIT_COUNT, LEADING_ZEROS, REVERSE_BITS -> {
                    forms.add(closed(op, Type.I32));
                    forms.add(closed(op, Type.I64));
                }
                case ADD, SUB, MUL, NEG, ABS -> {
                    forms.add(closed(op, Type.I64));
                    forms.add(closed(op, Type.F64));
                }
                case MIN, MAX, UMIN, UMAX, AND, OR, XOR -> forms.add(closed(op, Type.I64));
                case FMA, SQRT -> forms.add(closed(op, Type.F64));
                case SHL, SHR, SAR -> forms.add(new Form(op, Type.I64, List.of(Type.I64, Type.I32)));
                case ULT, ULE -> forms.add(new Form(op, Type.BOOL, List.of(Type.I64, Type.I64)));
                case EQ, NE, LT, LE -> {
                    forms.add(new Form(op, Type.BOOL, List.of(Type.I64, Type.I64)));
                    forms.add(new Form(op, Type.BOOL, List.of(Type.F64, Type.F64)));
                }
                case SELECT -> {
                    forms.add(new Form(op, Type.I64, List.of(Type.BOOL, Type.I64, Type.I64)));
                    forms.add(new Form(op, Type.F64, List.of(Type.BOOL, Type.F64, Type.F64)));
                }
                case CONVERT, UCONVERT -> {
                    List<Type> numbers = List.of(Type.I32, Type.F32, Type.I64, Type.F64);
                    numbers.forEach(to -> numbers.forEach(from -> forms.add(new Form(op, to, List.of(from)))));
                }
                default -> {}
            }
        }
        forms.addAll(List.of(closed(Op.DIV, Type.F64), closed(Op.REM, Type.F64), closed(Op.REM, Type.F32)));
        return forms;
    }

    private static Form closed(Op op, Type type) {
        return new Form(op, type, Collections.nCopies(op.arity(), type));
    }

    private static long random(Random random, Type type) {
        if (type.isFloat()) {
            double real = random.nextBoolean()
                    ? REALS[random.nextInt(REALS.length)]
                    : Math.scalb(random.nextGaussian(), random.nextInt(-30, 70));
            return type.isWide() ? Double.doubleToLongBits(real) : Float.floatToIntBits((float) real);
        }
        long bits =
                random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : random.nextLong() >> random.nextInt(64);
        return type == Type.BOOL ? -(bits & 1) : type.isWide() ? bits : (int) bits;
    }

    private static void set(RegisterFile registers, Port port, int lane, long bits) {
        if (!port.varying()) {
            registers.set(port, bits);
        } else if (port.type().isWide()) {
            registers.longs(port)[lane] = bits;
        } else {
            registers.ints(port)[lane] = (int) bits;
        }
    }

    /** Floats travel as their bits, and only the first {@code varying} operands differ between lanes. */
    private static void check(Form form, int varying, JitTarget target) {
        Builder b = new Builder("form");
        int arity = form.operands.size();
        Port[] ports = new Port[arity];
        Value[] operands = new Value[arity];
        for (int i = 0; i < arity; i++) {
            Type type = form.operands.get(i);
            ports[i] = new Port("operand", type.isFloat() ? type.integer() : type, i < varying, i + 1);
            operands[i] = type.isFloat() ? b.fromBits(b.input(ports[i])) : b.input(ports[i]);
        }
        Value result = b.emit(form.op, form.type, operands);
        Value value = form.type.isFloat() ? b.bits(result) : result;
        Port out = Port.varying("out", value.type, 4);
        b.output(out, value);
        Routine routine = Routine.compile(b.finish(), target);
        Random random = new Random(varying);
        RegisterFile registers = new RegisterFile();
        int lanes = varying == arity ? LANES : 16;
        for (int round = 0; round < (varying == arity ? 1 : 40); round++) {
            long[][] bits = new long[lanes][3];
            for (int lane = 0; lane < lanes; lane++) {
                for (int i = 0; i < arity; i++) {
                    bits[lane][i] = i < varying || lane == 0 ? random(random, form.operands.get(i)) : bits[0][i];
                    set(registers, ports[i], lane, bits[lane][i]);
                }
            }
            registers.activate(lanes);
            routine.run(registers);
            for (int lane = 0; lane < lanes; lane++) {
                long[] in = bits[lane];
                assertEquals(
                        Arithmetic.evaluate(form.op, form.type, form.operands.getFirst(), in[0], in[1], in[2]),
                        out.type().isWide()
                                ? registers.longs(out)[lane]
                                : registers.ints(out)[lane],
                        () -> target + " on " + in[0] + ", " + in[1] + ", " + in[2]);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("forms")
    void everyFormGivesTheEvaluatorsBits(Form form) {
        for (JitTarget target : TARGETS) {
            for (int varying = 0; varying <= form.operands.size(); varying++) {
                check(form, varying, target);
            }
        }
    }

    @Test
    void halfFloatsConvertAsTheEvaluatorDoesAroundEveryHalf() {
        Port in = Port.varying("in", Type.I32, 1);
        List<Port> out = List.of(
                Port.varying("half", Type.I32, 2),
                Port.varying("float", Type.I32, 3),
                Port.varying("both", Type.I32, 4));
        Builder b = new Builder("halves");
        Value half = b.toHalf(b.fromBits(b.input(in)));
        b.output(out.get(0), half);
        b.output(out.get(1), b.bits(b.fromHalf(b.shr(b.input(in), 12))));
        b.output(out.get(2), b.bits(b.fromHalf(half)));
        Routine routine = Routine.compile(b.finish(), TARGETS.getFirst());
        RegisterFile registers = new RegisterFile();
        registers.activate(LANES);
        for (int first = 0; first < 1 << 22; first += LANES) {
            for (int lane = 0; lane < LANES; lane++) {
                // These are each tie, each exact half, and the floats beside them.
                registers.ints(in)[lane] = ((first + lane) >> 2 << 12) + (lane & 3) - 1;
            }
            routine.run(registers);
            for (int lane = 0; lane < LANES; lane++) {
                int bits = registers.ints(in)[lane];
                long expected = Arithmetic.evaluate(Op.TO_HALF, Type.I32, Type.F32, bits, 0, 0);
                assertEquals(expected, registers.ints(out.get(0))[lane]);
                assertEquals(fromHalf(bits >>> 12), registers.ints(out.get(1))[lane]);
                assertEquals(fromHalf(expected), registers.ints(out.get(2))[lane]);
            }
        }
    }

    private static long fromHalf(long half) {
        return Arithmetic.evaluate(Op.FROM_HALF, Type.F32, Type.I32, half, 0, 0);
    }
}
