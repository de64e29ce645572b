package org.bromo.tools.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.compare.Difference.Degree;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToleranceTest {
    private static Grid element(String format, String hex) {
        ElementType type = ElementType.ofFormat(format).orElseThrow();
        byte[] bytes = new byte[type.size()];
        ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(Long.parseUnsignedLong(hex, 16))
                .get(0, bytes);
        return new Grid(type, 1, 1, false, bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "R32_UINT, 5, 6, DIFFERENT",
        "R64_UINT, 7ffffffffffffff0, 7ffffffffffffff1, DIFFERENT",
        "R32_SFLOAT, 3f800000, 3f802000, TOLERATED",
        "R32_SFLOAT, 3f800000, 3f802200, DIFFERENT",
        "R32_SFLOAT, 4f800000, 4f802000, TOLERATED",
        "R32_SFLOAT, 0, 80000000, TOLERATED",
        "R32_SFLOAT, 7fc00000, ffc00001, TOLERATED",
        "R32_SFLOAT, 7fc00000, 0, DIFFERENT",
        "R32_SFLOAT, 7f800000, 7f7fffff, DIFFERENT",
        "R5G6B5_UNORM_PACK16, 0, 2, TOLERATED",
        "R5G6B5_UNORM_PACK16, 0, 3, DIFFERENT",
        "R16_UNORM, 0, 202, TOLERATED",
        "R16_UNORM, 0, 203, DIFFERENT",
        "X8_D24_UNORM_PACK32, 1, ff000001, IDENTICAL"
    })
    void eachKindOfNumberHasItsOwnMeasure(String format, String first, String second, Degree expected) {
        Tolerance tolerance = new Tolerance(2, 0.001, 0);
        assertEquals(expected, new Difference(element(format, first), element(format, second), tolerance).degree());
    }
}
