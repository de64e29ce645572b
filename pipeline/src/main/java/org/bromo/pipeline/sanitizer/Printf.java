package org.bromo.pipeline.sanitizer;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.bromo.pipeline.ir.Arithmetic;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;

/**
 * Implements {@code debugPrintfEXT}. It has C's conversions of numbers, with {@code l} for 64 bits and {@code v2} to
 * {@code v4} for vectors.
 */
final class Printf {
    /**
     * The groups are the flags, the width, the precision and the conversion. The length and the vector size are
     * skipped, because the arguments' own types tell them.
     */
    private static final Pattern CONVERSION = Pattern.compile(
            "%(?:%|([-+ #0]*)(\\d{0,3})(?:\\.(\\d{0,2}))?(?:v[2-4])?l{0,2}([diouxXpfFeEgGaA])(?:(?<=u)l)?)");

    /** Where an argument's components lie among the probe's values. */
    private record Argument(int first, int count, Type type) {}

    private final String format;
    private final List<Argument> arguments = new ArrayList<>();

    private Printf(String format) {
        this.format = format.stripTrailing();
    }

    /** Inserts a probe that prints a line for each invocation that reaches it. */
    static void insert(Reporter reporter, Instruction at, String format, List<Value[]> given) {
        Printf printf = new Printf(format);
        List<Value> all = new ArrayList<>();
        for (Value[] argument : given) {
            printf.arguments.add(new Argument(Reporter.FIRST + all.size(), argument.length, argument[0].type));
            Collections.addAll(all, argument);
        }
        ShaderLimits.check(all.size(), Probe.MOST_VALUES - Reporter.FIRST, "numbers in one debugPrintfEXT");
        String place = reporter.place(at);
        reporter.probe(reporter.b.bool(true), all, (values, tally) -> {
            for (int lane : values.lanes()) {
                tally.print(lane, place + ": " + printf.line(values, lane));
            }
        });
    }

    /** A conversion without an argument stays as it is written. */
    private String line(Probe.View values, int lane) {
        Iterator<Argument> rest = arguments.iterator();
        return CONVERSION.matcher(format).replaceAll(match -> {
            if (match.group(4) == null || !rest.hasNext()) {
                return match.group(4) == null ? "%" : match.group();
            }
            Argument argument = rest.next();
            StringJoiner components = new StringJoiner(", ");
            for (int i = 0; i < argument.count; i++) {
                components.add(pad(match, convert(match, argument.type, values.bits(argument.first + i, lane))));
            }
            return components.toString();
        });
    }

    /** A number of the wrong kind is converted, where C would print its bits. */
    private static String convert(MatchResult match, Type type, long bits) {
        char letter = match.group(4).charAt(0);
        int precision = match.group(3) == null ? -1 : Integer.parseInt("0" + match.group(3));
        long integer = type.isFloat() ? (long) Arithmetic.real(type, bits) : type == Type.BOOL ? -bits : bits;
        long unsigned = type.isWide() ? integer : integer & 0xffffffffL;
        boolean prefixed = match.group(1).contains("#");
        String text =
                switch (Character.toLowerCase(letter)) {
                    case 'd', 'i' -> digits(Long.toString(integer), precision);
                    case 'u' -> digits(Long.toUnsignedString(unsigned), precision);
                    case 'o' -> (prefixed ? "0" : "") + digits(Long.toOctalString(unsigned), precision);
                    case 'x' -> (prefixed ? "0x" : "") + digits(Long.toHexString(unsigned), precision);
                    case 'p' -> "0x" + Long.toHexString(unsigned);
                    default ->
                        real(
                                Character.toLowerCase(letter),
                                type.isFloat() ? Arithmetic.real(type, bits) : (double) integer,
                                precision < 0 ? 6 : precision);
                };
        return Character.isUpperCase(letter) ? text.toUpperCase(Locale.ROOT) : text;
    }

    private static String digits(String number, int least) {
        int sign = number.startsWith("-") ? 1 : 0;
        return number.substring(0, sign)
                + "0".repeat(Math.max(least + sign - number.length(), 0))
                + number.substring(sign);
    }

    private static String real(char letter, double value, int precision) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "nan" : value < 0 ? "-inf" : "inf";
        }
        if (letter == 'a') {
            return Double.toHexString(value);
        }
        String text = String.format(Locale.ROOT, "%." + precision + letter, value);
        // Unlike Java's, C's shortest form drops the zeros at the end of a fraction.
        return letter == 'g' && text.contains(".") ? text.replaceFirst("\\.?0*(e.*)?$", "$1") : text;
    }

    private static String pad(MatchResult match, String number) {
        String flags = match.group(1);
        boolean signed = "ouxXp".indexOf(match.group(4).charAt(0)) < 0;
        String plus = !signed ? "" : flags.contains("+") ? "+" : flags.contains(" ") ? " " : "";
        String text = number.startsWith("-") ? number : plus + number;
        int spare = Math.max(Integer.parseInt("0" + match.group(2)) - text.length(), 0);
        if (flags.contains("-")) {
            return text + " ".repeat(spare);
        }
        return flags.contains("0")
                ? text.replaceFirst("^([-+ ]?(?:0[xX])?)(?=\\p{XDigit})", "$1" + "\\0".repeat(spare))
                : " ".repeat(spare) + text;
    }
}
