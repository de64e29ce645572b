package org.bromo.tools.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
    private static String compact(Object value) {
        return Json.of(value).replaceAll("\\s", "");
    }

    @Test
    void numbersKeepTheDigitsOfTheirType() {
        assertEquals(
                "[0.1,-0.0,3.0,7,18446744073709551615]",
                compact(List.of(0.1f, -0.0f, 3.0, 7, new BigInteger("18446744073709551615"))));
    }

    @Test
    void numbersThatJsonLacksBecomeStrings() {
        assertEquals(
                "{\"a\":[\"NaN\",\"Infinity\",\"-Infinity\"]}",
                compact(Map.of("a", List.of(Double.NaN, Float.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY))));
    }

    @Test
    void textIsEscapedToPrintableAscii() {
        assertEquals("\"<a>$1\\\"\\\\\\u001b\\u007f\\u00e9\\ud83c\\udf0b\"", Json.of("<a>$1\"\\\033\177é🌋"));
    }
}
