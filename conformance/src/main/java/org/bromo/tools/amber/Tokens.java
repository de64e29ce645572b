package org.bromo.tools.amber;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bromo.tools.cli.Failure;

/** Splits a script into words, a statement at a time. The caller adds {@link #line()} to any failure. */
final class Tokens {
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
    private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+(\\.0*)?");
    private static final Pattern HEX = Pattern.compile("0[xX]\\p{XDigit}+");
    private static final Pattern END_LINE =
            Pattern.compile("^[ \\t]*+END(?![^\\s#])", Pattern.MULTILINE | Pattern.UNIX_LINES);
    private static final Map<String, Double> SPECIAL_NUMBERS =
            Map.of("nan", Double.NaN, "inf", Double.POSITIVE_INFINITY, "-inf", Double.NEGATIVE_INFINITY);

    private final String text;
    private int at;
    private int line;

    Tokens(String text) {
        this(text, 1);
    }

    Tokens(String text, int firstLine) {
        this.text = text;
        line = firstLine;
    }

    int line() {
        return line;
    }

    /** Moves over blank lines and comments to the next word. Returns false at the end of the text. */
    boolean nextLine() {
        while (atLineEnd() && at < text.length()) {
            at++;
            line++;
        }
        return at < text.length();
    }

    /** Moves to the next word of a block and says whether there is one; if not, takes the block's END. */
    boolean inBlock(String block, int firstLine) {
        if (!nextLine()) {
            line = firstLine;
            throw Failure.badInput(block + " has no END");
        }
        return !accept("END");
    }

    boolean atLineEnd() {
        while (at < text.length() && text.charAt(at) != '\n') {
            char c = text.charAt(at);
            if (c == '#') {
                int end = text.indexOf('\n', at);
                at = end < 0 ? text.length() : end;
            } else if (isSpace(c)) {
                at++;
            } else if (c != '\\' || !skipContinuation()) {
                return false;
            }
        }
        return true;
    }

    private boolean skipContinuation() {
        int end = at + 1;
        int lines = 0;
        for (; end < text.length() && isSpace(text.charAt(end)); end++) {
            lines += text.charAt(end) == '\n' ? 1 : 0;
        }
        if (lines > 0) {
            at = end;
            line += lines;
        }
        return lines > 0;
    }

    private static boolean isSpace(char c) {
        return c <= ' ' || Character.isSpaceChar(c);
    }

    void endLine() {
        if (!atLineEnd()) {
            throw expected("the end of the line");
        }
    }

    /** Returns the next word on this line, or the empty string. After a digit, a percent sign is a word of its own. */
    String peek() {
        if (atLineEnd()) {
            return "";
        }
        int end = at + 1;
        boolean quoted = text.charAt(at) == '"';
        while (end < text.length() && text.charAt(end) != '\n' && end - at <= ScriptLimits.WORD_CHARACTERS) {
            char c = text.charAt(end);
            if (!quoted && (isSpace(c) || c == '#' || (c == '%' && Character.isDigit(text.charAt(end - 1))))) {
                break;
            }
            quoted &= c != '"';
            end++;
        }
        if (end - at > ScriptLimits.WORD_CHARACTERS) {
            throw Failure.badInput(
                    "a word is longer than the limit of " + ScriptLimits.WORD_CHARACTERS + " characters");
        }
        return text.substring(at, end);
    }

    /** Takes the next word, without its quotation marks. */
    String word(String what) {
        String word = peek();
        if (word.isEmpty()) {
            throw expected(what);
        }
        at += word.length();
        boolean quoted = word.length() > 1 && word.startsWith("\"") && word.endsWith("\"");
        return quoted ? word.substring(1, word.length() - 1) : word;
    }

    boolean accept(String keyword) {
        boolean found = peek().equals(keyword);
        at += found ? keyword.length() : 0;
        return found;
    }

    void expect(String keyword) {
        if (!accept(keyword)) {
            throw expected(keyword);
        }
    }

    /** Takes one of these words and returns its index. */
    int choice(List<String> words) {
        int index = words.indexOf(peek());
        if (index < 0) {
            throw expected("one of " + String.join(", ", words));
        }
        expect(words.get(index));
        return index;
    }

    boolean atNumber() {
        return DECIMAL.matcher(peek()).matches() || HEX.matcher(peek()).matches();
    }

    /** Takes an integer between these bounds, and returns its low 64 bits. */
    long integer(String what, BigInteger min, BigInteger max) {
        String word = peek();
        BigInteger value = null;
        if (HEX.matcher(word).matches()) {
            value = new BigInteger(word.substring(2), 16);
        } else if (INTEGER.matcher(word).matches()) {
            value = new BigInteger(word.contains(".") ? word.substring(0, word.indexOf('.')) : word);
        }
        if (value == null || value.compareTo(min) < 0 || value.compareTo(max) > 0) {
            throw expected(what + ", an integer from " + min + " to " + max);
        }
        at += word.length();
        return value.longValue();
    }

    int integer(String what, int min, int max) {
        return (int) integer(what, BigInteger.valueOf(min), BigInteger.valueOf(max));
    }

    int natural(String what) {
        return integer(what, 0, Integer.MAX_VALUE);
    }

    /** Takes {@code keyword}, which must come next, and returns the number after it. */
    int after(String keyword, int min, int max) {
        expect(keyword);
        return integer(keyword, min, max);
    }

    double real(String what) {
        String word = peek();
        Double value = SPECIAL_NUMBERS.get(word.toLowerCase(Locale.ROOT));
        if (HEX.matcher(word).matches()) {
            value = new BigInteger(word.substring(2), 16).doubleValue();
        } else if (DECIMAL.matcher(word).matches()) {
            // Amber reads a word without a point as an integer, and those have no negative zero.
            value = word.matches("-0+") ? 0 : Double.parseDouble(word);
        }
        if (value == null) {
            throw expected(what + ", a number");
        }
        at += word.length();
        return value;
    }

    double real(String what, double min, double max) {
        double value = real(what);
        if (!(value >= min && value <= max)) {
            throw Failure.badInput(what + " must be from " + min + " to " + max + ", not " + value);
        }
        return value;
    }

    /** Takes the lines after this one, up to one that begins with END. */
    String rawBlock(String block) {
        endLine();
        Matcher end = END_LINE.matcher(text);
        if (!end.find(at)) {
            throw Failure.badInput(block + " has no END on a line of its own");
        }
        String taken = text.substring(at, end.start());
        line += (int) taken.chars().filter(c -> c == '\n').count();
        at = end.end();
        return taken.substring(1);
    }

    Failure expected(String what) {
        String word = peek();
        return Failure.badInput(
                "expected " + what + ", found " + (word.isEmpty() ? "the end of the line" : "'" + word + "'"));
    }
}
