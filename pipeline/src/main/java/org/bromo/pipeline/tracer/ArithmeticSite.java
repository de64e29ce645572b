package org.bromo.pipeline.tracer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.spirv.GlslOp;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.trace.Contributions.Term;
import org.bromo.pipeline.trace.InvocationTrace.Place;
import org.bromo.pipeline.trace.ProbeSite;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.trace.TracedInvocation;

/**
 * A probe that shows {@link Contributions} an arithmetic instruction, as a sum of products for each scalar of its result.
 *
 * @param scalars the result's scalars, and then those of the operands
 * @param sums for each scalar of the result, its terms, and for each of those the indices of its factors. The complement of
 *     an index stands for one minus that scalar.
 * @param selects whether a result that equals an operand is that operand, as with a minimum
 */
record ArithmeticSite(Place place, List<Scalar> scalars, List<List<List<Integer>>> sums, boolean selects)
        implements ProbeSite {
    /** The scalars of one operand, by their indices. */
    private record Operand(int first, int count) {
        int at(int index) {
            return first + index % count;
        }
    }

    /** Inserts the probe if the instruction, which has been lowered, computes numbers from numbers. */
    static void insert(Lowering l, Value key, Place place, Instruction instruction) {
        int opcode = instruction.opcode;
        boolean computes = (opcode >= SpvOpConvertFToU && opcode <= SpvOpDot)
                || (opcode >= SpvOpShiftRightLogical && opcode <= SpvOpBitCount)
                || opcode == SpvOpExtInst
                || Grammar.isDerivative(opcode);
        if (!computes || !isNumeric(l, instruction.result)) {
            return;
        }
        List<Scalar> scalars = new ArrayList<>(Scalar.of(l, instruction.result));
        int count = scalars.size();
        List<Operand> operands = new ArrayList<>();
        for (int word = opcode == SpvOpExtInst ? 5 : 3; word < instruction.length; word++) {
            if (isNumeric(l, instruction.word(word))) {
                List<Scalar> operand = Scalar.of(l, instruction.word(word));
                operands.add(new Operand(scalars.size(), operand.size()));
                scalars.addAll(operand);
            }
        }
        if (operands.isEmpty() || scalars.stream().allMatch(each -> each.value().isConstant())) {
            return;
        }
        List<List<List<Integer>>> sums = IntStream.range(0, count)
                .mapToObj(i -> terms(instruction, operands, i, count))
                .toList();
        TraceRecorder.insert(
                l.b,
                key,
                scalars.stream().map(Scalar::value).toList(),
                new ArithmeticSite(place, scalars, sums, opcode == SpvOpExtInst));
    }

    private static boolean isNumeric(Lowering l, int id) {
        DataType type = l.typeOf(id);
        Kind kind = type.kind == Kind.VECTOR || type.kind == Kind.MATRIX ? Kind.FLOAT : type.kind;
        return kind == Kind.FLOAT || kind == Kind.INTEGER;
    }

    private static List<List<Integer>> terms(Instruction instruction, List<Operand> operands, int i, int count) {
        Operand x = operands.getFirst();
        Operand y = operands.get(Math.min(1, operands.size() - 1));
        Operand z = operands.getLast();
        GlslOp extended = instruction.opcode == SpvOpExtInst ? GlslOp.of(instruction) : null;
        if (extended == GlslOp.FMA) {
            return List.of(List.of(x.at(i), y.at(i)), List.of(z.at(i)));
        }
        if (extended == GlslOp.F_MIX) {
            return List.of(List.of(x.at(i), ~z.at(i)), List.of(y.at(i), z.at(i)));
        }
        return switch (instruction.opcode) {
            case SpvOpFAdd, SpvOpFSub, SpvOpIAdd, SpvOpISub -> List.of(List.of(x.at(i)), List.of(y.at(i)));
            case SpvOpDot -> products(x.count, k -> List.of(x.at(k), y.at(k)));
            case SpvOpMatrixTimesVector -> products(y.count, k -> List.of(x.at(k * count + i), y.at(k)));
            case SpvOpVectorTimesMatrix -> products(x.count, k -> List.of(x.at(k), y.at(i * x.count + k)));
            default -> {
                boolean whole = extended == GlslOp.NORMALIZE || extended == GlslOp.CROSS || extended == GlslOp.REFLECT;
                yield List.of(operands.stream()
                        .flatMap(each -> each.count == count && !whole
                                ? Stream.of(each.at(i))
                                : IntStream.range(0, each.count).mapToObj(each::at))
                        .toList());
            }
        };
    }

    private static List<List<Integer>> products(int count, IntFunction<List<Integer>> term) {
        return IntStream.range(0, count).mapToObj(term).toList();
    }

    @Override
    public void replay(Values values, TracedInvocation invocation) {
        double[] numbers = Scalar.read(scalars, values, 0).stream()
                .mapToDouble(each -> each instanceof Number number ? number.doubleValue() : 0)
                .toArray();
        // The first of equal results has the last word.
        for (int i = sums.size() - 1; i >= 0; i--) {
            double result = numbers[i];
            List<Term> terms =
                    sums.get(i).stream().map(each -> term(each, numbers)).toList();
            if (!selects || terms.size() > 1 || !terms.getFirst().factors().contains(result)) {
                invocation.contributions.compute(place, result, terms);
            }
        }
    }

    private Term term(List<Integer> indices, double[] numbers) {
        double product = 1;
        List<Double> factors = new ArrayList<>();
        for (int index : indices) {
            product *= index < 0 ? 1 - numbers[~index] : numbers[index];
            if (index >= 0 && !scalars.get(index).value().isConstant()) {
                factors.add(numbers[index]);
            }
        }
        return new Term(product, factors);
    }
}
