package org.bromo.pipeline.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.junit.jupiter.api.Test;

class ArithmeticTest {
    private static void checkFma(float a, float b, float c) {
        assertEquals(Math.fma(a, b, c), Arithmetic.fma(a, b, c), () -> "%a * %a + %a".formatted(a, b, c));
    }

    @Test
    void theEmulatedFmaAgreesWithTheLibraryOnSpecialValues() {
        float[] magnitudes = {
            0,
            Float.MIN_VALUE,
            Float.MIN_NORMAL,
            0x1p-75f,
            0.5f,
            1,
            3,
            Float.MAX_VALUE,
            Float.POSITIVE_INFINITY,
            Float.NaN
        };
        for (float a : magnitudes) {
            for (float b : magnitudes) {
                for (float c : magnitudes) {
                    for (int signs = 0; signs < 4; signs++) {
                        checkFma(signs < 2 ? a : -a, b, signs % 2 == 0 ? c : -c);
                    }
                }
            }
        }
    }

    @Test
    void theEmulatedFmaRoundsOnceWhereADoubleWouldRoundTwice() {
        // The product lies halfway between two floats, and the addend is too small for a double to hold.
        float factor = 1 + 0x1p-12f;
        assertEquals(1 + 0x1p-11f + 0x1p-23f, Arithmetic.fma(factor, factor, 0x1p-80f));
        assertEquals(1 + 0x1p-11f, Arithmetic.fma(factor, factor, -0x1p-80f));
    }

    @Test
    void theEmulatedFmaAgreesWithTheLibraryOnRandomTiesAndCancellations() {
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            // Short significands make ties frequent.
            float a = Float.intBitsToFloat(random.nextInt() & -1 << random.nextInt(13));
            float b = Float.intBitsToFloat(random.nextInt() & -1 << random.nextInt(13));
            checkFma(a, b, Float.intBitsToFloat(random.nextInt()));
            checkFma(a, b, -Math.nextUp(a * b));
        }
    }
}
