package org.bromo.tools.amber.runner;

import java.nio.ByteBuffer;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Field;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.ScriptCommand.Tolerance;

/** Judges EXPECT commands. Each method returns what is wrong, if anything. */
public final class Expectations {
    private static final int SHOWN = 4;
    private static final int LEVELS = 256;

    /** Amber's defaults: about half an 8-bit level for a colour, and a millionth of a percent for a float. */
    private static final Tolerance COLOR_TOLERANCE = new Tolerance(0.002, false);

    private static final Tolerance FLOAT_TOLERANCE = new Tolerance(1e-6, true);

    private Expectations() {}

    public static Optional<String> check(
            ScriptCommand.Expectation expectation, Function<ScriptBuffer, ByteBuffer> contents) {
        ByteBuffer bytes = contents.apply(expectation.buffer());
        return switch (expectation) {
            case ScriptCommand.ExpectValues expect -> values(expect, bytes);
            case ScriptCommand.ExpectColor expect -> color(expect, bytes);
            case ScriptCommand.ExpectBuffer expect -> buffers(expect, bytes, contents.apply(expect.other()));
        };
    }

    /** Counts the items that are not right, and describes the first few. */
    private static Optional<String> report(
            ScriptBuffer buffer, int count, String items, IntPredicate right, IntFunction<String> describe) {
        StringJoiner first = new StringJoiner("; ");
        int wrong = 0;
        for (int i = 0; i < count; i++) {
            if (!right.test(i) && wrong++ < SHOWN) {
                first.add(describe.apply(i));
            }
        }
        if (wrong == 0) {
            return Optional.empty();
        }
        return Optional.of(wrong + " of " + count + " " + items + " in '" + buffer.name() + "' "
                + (wrong == 1 ? "is" : "are") + " wrong: " + first + (wrong > SHOWN ? "; ..." : ""));
    }

    private static Optional<String> values(ScriptCommand.ExpectValues expect, ByteBuffer bytes) {
        ElementType type = expect.type();
        IntToLongFunction actual = i -> type.field(i).read(bytes, expect.offset() + type.elementOf(i));
        String relation = expect.relation() == ScriptCommand.Relation.EQ ? "" : expect.relation() + " ";
        return report(
                expect.buffer(),
                expect.values().size(),
                "values",
                i -> holds(expect, i, actual.applyAsLong(i)),
                i -> "at byte " + (expect.offset() + byteOf(type, i)) + " expected " + relation
                        + type.field(i).text(expect.values().get(i)) + ", got "
                        + type.field(i).text(actual.applyAsLong(i)));
    }

    private static int byteOf(ElementType type, int index) {
        return type.elementOf(index) + type.field(index).bitOffset() / 8;
    }

    private static boolean holds(ScriptCommand.ExpectValues expect, int index, long actual) {
        ElementType type = expect.type();
        Field field = type.field(index);
        long expected = field.round(expect.values().get(index));
        double number = field.toDouble(actual);
        double reference = field.toDouble(expected);
        if (!expect.tolerances().isEmpty()) {
            double written =
                    field.bits() < Float.SIZE ? field.toDouble(expect.values().get(index)) : reference;
            return tolerance(expect.tolerances(), index % type.fields().size()).admits(number, written);
        }
        boolean equal = field.isFloat() ? FLOAT_TOLERANCE.admits(number, reference) : actual == expected;
        int order = field.isSigned() ? Long.compare(actual, expected) : Long.compareUnsigned(actual, expected);
        boolean less = field.isFloat() ? number < reference : order < 0;
        boolean greater = field.isFloat() ? number > reference : order > 0;
        boolean level = field.isFloat() ? number == reference : order == 0;
        return switch (expect.relation()) {
            case EQ -> equal;
            case NE -> !equal;
            case LT -> less;
            case LE -> less || level;
            case GT -> greater;
            case GE -> greater || level;
        };
    }

    /** Returns a component's tolerance. The first one also serves the components that have none of their own. */
    private static Tolerance tolerance(List<Tolerance> tolerances, int component) {
        if (tolerances.isEmpty()) {
            return COLOR_TOLERANCE;
        }
        return tolerances.get(component < tolerances.size() ? component : 0);
    }

    private static Optional<String> color(ScriptCommand.ExpectColor expect, ByteBuffer bytes) {
        ElementType type = expect.buffer().type();
        List<Field> channels = "RGBA"
                .substring(0, expect.color().size())
                .chars()
                .mapToObj(letter -> type.channel((char) letter))
                .flatMap(Optional::stream)
                .toList();
        ScriptCommand.Area area = expect.area();
        int width = expect.buffer().shape().width();
        IntUnaryOperator x = i -> area.x() + i % area.width();
        IntUnaryOperator y = i -> area.y() + i / area.width();
        IntUnaryOperator texel = i -> (y.applyAsInt(i) * width + x.applyAsInt(i)) * type.size();
        IntPredicate right = i -> {
            for (int c = 0; c < channels.size(); c++) {
                double actual = channels.get(c).shaded(channels.get(c).read(bytes, texel.applyAsInt(i)));
                if (!tolerance(expect.tolerances(), c).admits(expect.color().get(c) / 255.0, actual)) {
                    return false;
                }
            }
            return true;
        };
        String wanted = levels(expect.color().stream());
        return report(
                expect.buffer(),
                area.width() * area.height(),
                "pixels",
                right,
                i -> "at " + x.applyAsInt(i) + "," + y.applyAsInt(i) + " expected " + wanted + ", got "
                        + levels(channels, bytes, texel.applyAsInt(i)));
    }

    private static String levels(List<Field> channels, ByteBuffer bytes, int texel) {
        return levels(channels.stream().map(channel -> 255 * channel.shaded(channel.read(bytes, texel))));
    }

    private static String levels(Stream<Double> levels) {
        DecimalFormat format = new DecimalFormat("0.##", DecimalFormatSymbols.getInstance(Locale.ROOT));
        return levels.map(format::format).collect(Collectors.joining(" "));
    }

    private static Optional<String> buffers(ScriptCommand.ExpectBuffer expect, ByteBuffer bytes, ByteBuffer other) {
        ScriptBuffer buffer = expect.buffer();
        if (expect.metric() == ScriptCommand.Metric.EQ_BUFFER) {
            return sameBytes(buffer, bytes, other);
        }
        ElementType type = buffer.type();
        int count = buffer.elements() * type.fields().size();
        IntToLongFunction left = i -> type.field(i).read(bytes, type.elementOf(i));
        IntToLongFunction right = i -> type.field(i).read(other, type.elementOf(i));
        boolean squares = expect.metric() == ScriptCommand.Metric.RMSE_BUFFER;
        double distance = squares ? rootMeanSquare(type, count, left, right) : earthMovers(buffer, left, right);
        if (distance <= expect.tolerance()) {
            return Optional.empty();
        }
        return Optional.of("the " + (squares ? "root mean square error" : "histogram distance") + " between '"
                + buffer.name() + "' and '" + expect.other().name() + "' is " + (float) distance
                + ", above the tolerance of " + expect.tolerance());
    }

    /** Amber compares bytes, so the payload of a NaN, the sign of a zero and the padding all count. */
    private static Optional<String> sameBytes(ScriptBuffer buffer, ByteBuffer bytes, ByteBuffer other) {
        ElementType type = buffer.type();
        IntToLongFunction left = i -> type.field(i).readBits(bytes, type.elementOf(i));
        IntToLongFunction right = i -> type.field(i).readBits(other, type.elementOf(i));
        return report(
                        buffer,
                        buffer.elements() * type.fields().size(),
                        "values",
                        i -> left.applyAsLong(i) == right.applyAsLong(i),
                        i -> "at byte " + byteOf(type, i) + " expected "
                                + type.field(i).textOfBits(right.applyAsLong(i)) + ", got "
                                + type.field(i).textOfBits(left.applyAsLong(i)))
                .or(() -> report(
                        buffer,
                        buffer.size(),
                        "bytes",
                        i -> bytes.get(i) == other.get(i),
                        i -> "in the padding at byte " + i + " expected " + Byte.toUnsignedInt(other.get(i)) + ", got "
                                + Byte.toUnsignedInt(bytes.get(i))));
    }

    private static double rootMeanSquare(ElementType type, int count, IntToLongFunction left, IntToLongFunction right) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            Field field = type.field(i);
            double number = field.toDouble(left.applyAsLong(i));
            double reference = field.toDouble(right.applyAsLong(i));
            // Two NaNs, or two like infinities, agree, although their difference is not a number.
            double difference = Double.compare(number, reference) == 0 ? 0 : number - reference;
            sum += difference * difference;
        }
        return Math.sqrt(sum / count);
    }

    /** Returns the earth mover's distance between the histograms of the worst channel, from 0 to 1. */
    private static double earthMovers(ScriptBuffer buffer, IntToLongFunction left, IntToLongFunction right) {
        int channels = buffer.type().fields().size();
        double worst = 0;
        for (int channel = 0; channel < channels; channel++) {
            long[] surplus = new long[LEVELS];
            for (int i = channel; i < buffer.elements() * channels; i += channels) {
                surplus[(int) left.applyAsLong(i) & 0xff]++;
                surplus[(int) right.applyAsLong(i) & 0xff]--;
            }
            Arrays.parallelPrefix(surplus, Long::sum);
            worst = Math.max(
                    worst, (double) Arrays.stream(surplus).map(Math::abs).sum());
        }
        return worst / buffer.elements() / LEVELS;
    }
}
