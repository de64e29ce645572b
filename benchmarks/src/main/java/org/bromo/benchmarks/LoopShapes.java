package org.bromo.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Validator;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.schedule.Fusion;

/**
 * Builds a small program for each kind of vector code that the emitter can write. The operations come from {@link Op},
 * and the IR's validator and {@link Fusion} choose their types, so a new operation needs no entry here.
 */
final class LoopShapes {
    private static final int MOST_OPERANDS = 3;
    private static final int RESULT = MOST_OPERANDS + 1;
    private static final List<Type> TYPES = List.of(Type.BOOL, Type.I32, Type.F32, Type.I64, Type.F64);

    /** The places that an operand can come from. A loop holds a comparison's result as a mask of the compared type. */
    private enum Source {
        VARYING,
        UNIFORM,
        INT_MASK,
        FLOAT_MASK
    }

    private record Operand(Type type, Source source) {
        Value read(Builder b, int position) {
            return switch (source) {
                case VARYING -> b.input(port(type, position));
                case UNIFORM -> b.input(Port.uniform("uniform", type, position));
                case INT_MASK -> b.lt(b.input(port(Type.I32, RESULT + position)), b.i32(7));
                case FLOAT_MASK -> b.lt(b.input(port(Type.F32, RESULT + position)), b.f32(7));
            };
        }

        @Override
        public String toString() {
            return source == Source.VARYING
                    ? type.name()
                    : source == Source.UNIFORM ? "uniform " + type : source.name();
        }
    }

    private LoopShapes() {}

    /** Returns the programs by name. Compiling changes a program, so each is built anew when it is needed. */
    static Map<String, Supplier<Program>> all() {
        Map<String, Supplier<Program>> shapes = new LinkedHashMap<>();
        for (Op op : Op.values()) {
            if (op.isArithmetic() && op != Op.COPY) {
                operandLists(op.arity()).forEach(operands -> addIfFused(shapes, op, operands));
            }
        }
        for (Type type : List.of(Type.BOOL, Type.I32, Type.F32)) {
            shapes.put("QUAD_SWIZZLE " + type, program(b -> b.quadSwizzle(b.input(port(type, 1)), 1, 0, 3, 2)));
        }
        if (Cpu.HAS_WIDE_VECTORS) {
            shapes.put("the test of a loop on doubles", program(b -> countUp(b, Type.F64)));
        }
        shapes.put("the lane's index", program(b -> b.add(b.lane(), 3)));
        shapes.put("a float constant", program(b -> b.mul(b.input(port(Type.F32, 1)), 3)));
        shapes.put("the test of a loop on ints", program(b -> countUp(b, Type.I32)));
        shapes.put("the test of a loop on floats", program(b -> countUp(b, Type.F32)));
        return shapes;
    }

    private static void addIfFused(Map<String, Supplier<Program>> shapes, Op op, List<Operand> operands) {
        Type first = operands.getFirst().type();
        for (Type type : TYPES) {
            Function<Builder, Value> body = b -> {
                Value[] values = new Value[operands.size()];
                for (int i = 0; i < values.length; i++) {
                    values[i] = operands.get(i).read(b, i + 1);
                }
                return b.emit(op, type, values);
            };
            // The validator lets these through, and the builder never makes them.
            boolean converts = op == Op.CONVERT || op == Op.UCONVERT || op == Op.BITCAST;
            if ((op.isComparison() && type != Type.BOOL) || (converts && (type == first || type == Type.BOOL))) {
                continue;
            }
            if (isFused(op, body)) {
                shapes.put(op + " " + operands + " to " + type, program(body));
            }
        }
    }

    private static boolean isFused(Op op, Function<Builder, Value> body) {
        try {
            Validator.validate(program(body).get());
        } catch (IllegalStateException _) {
            return false;
        }
        Value value = body.apply(new Builder("shape"));
        return value.op == op && Fusion.hasVectorForm(value);
    }

    /**
     * Returns every list of so many operands. Only the last of several operands is ever uniform: the emitter treats all
     * positions alike.
     */
    private static List<List<Operand>> operandLists(int count) {
        List<List<Operand>> lists = List.of(List.of());
        for (int position = 1; position <= count; position++) {
            List<Operand> choices = new ArrayList<>(
                    List.of(new Operand(Type.BOOL, Source.INT_MASK), new Operand(Type.BOOL, Source.FLOAT_MASK)));
            for (Type type : TYPES) {
                choices.add(new Operand(type, Source.VARYING));
                if (position > 1 && position == count) {
                    choices.add(new Operand(type, Source.UNIFORM));
                }
            }
            lists = lists.stream()
                    .flatMap(list -> choices.stream().<List<Operand>>map(choice -> {
                        List<Operand> longer = new ArrayList<>(list);
                        longer.add(choice);
                        return longer;
                    }))
                    .toList();
        }
        return lists;
    }

    private static Value countUp(Builder b, Type type) {
        Variable count = b.variable(b.input(port(type, 1)));
        Label done = b.beginBlock();
        b.beginLoop();
        b.exitIf(b.ge(b.get(count), b.number(type, 9)), done);
        b.set(count, b.add(b.get(count), 1));
        b.endLoop();
        b.endBlock(done);
        return b.get(count);
    }

    private static Supplier<Program> program(Function<Builder, Value> body) {
        return () -> {
            Builder b = new Builder("shape");
            Value value = body.apply(b);
            b.output(port(value.type, RESULT), value);
            return b.finish();
        };
    }

    private static Port port(Type type, int number) {
        return Port.varying("port", type, number);
    }
}
