package org.bromo.pipeline.lower;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.bromo.pipeline.shader.Shaders;
import org.bromo.pipeline.spirv.Sources;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvException;
import org.junit.jupiter.api.Test;

/** Runs cooperative matrices in one subgroup of each size. The buffer has 128 given words, and then 64 for the result. */
class CooperativeMatricesTest {
    private static final int[] GIVEN =
            IntStream.range(0, 192).map(i -> i < 128 ? i * 0x9e3779b9 : 0).toArray();

    private static int[] run(int size, String body) {
        int[] module = Sources.glsl("a.comp", """
                #version 460
                #extension GL_KHR_cooperative_matrix : require
                #extension GL_KHR_memory_scope_semantics : require
                #extension GL_EXT_shader_explicit_arithmetic_types : require
                #define MATRIX(type, use) coopmat<type, gl_ScopeSubgroup, 8, 8, gl_MatrixUse##use>
                const int ROWS = gl_CooperativeMatrixLayoutRowMajor;
                const int COLUMNS = gl_CooperativeMatrixLayoutColumnMajor;
                layout(local_size_x = %d) in;
                layout(binding = 0) buffer Words { uint words[]; };
                shared u8vec4 bytes[64];
                shared uvec2 pairs[8];
                void main() { %s }
                """.formatted(size, body));
        return Shaders.run(Shaders.compile(module, Specialization.NONE, size), GIVEN);
    }

    private static void check(String body, IntBinaryOperator element) {
        int[] expected = GIVEN.clone();
        for (int i = 0; i < 64; i++) {
            expected[128 + i] = element.applyAsInt(i / 8, i % 8);
        }
        for (int size : List.of(4, 8, 16, 64)) {
            assertArrayEquals(expected, run(size, body), "at size " + size);
        }
    }

    private static byte givenByte(int index) {
        return (byte) (GIVEN[index / 4] >> (index % 4 * 8));
    }

    private static int product(int row, int column) {
        return IntStream.range(0, 8)
                .map(k -> givenByte(12 * row + k) * givenByte(256 + 8 * column + k))
                .sum();
    }

    private static final String FACTORS = """
            MATRIX(int8_t, A) a;
            MATRIX(int8_t, B) b;
            coopMatLoad(a, words, 0, 3, ROWS);
            coopMatLoad(b, words, 64, 2, COLUMNS);
            """;

    @Test
    void aProductOfFloatsAddsRowsTimesColumns() {
        check(FACTORS + """
                MATRIX(float, Accumulator) c = MATRIX(float, Accumulator)(0.5);
                c = coopMatMulAdd(MATRIX(float16_t, A)(a), MATRIX(float16_t, B)(b), c);
                coopMatStore(c * 2.0, words, 128, 8, ROWS);
                """, (row, column) -> Float.floatToIntBits(2 * product(row, column) + 1));
    }

    @Test
    void aSumOfIntegersWrapsUnlessItSaturates() {
        String body = FACTORS
                + "coopMatStore(coopMatMulAdd(a, b, MATRIX(int, Accumulator)(2147483000)%s), words, 128, 8, COLUMNS);";
        check(body.formatted(""), (column, row) -> 2147483000 + product(row, column));
        check(body.formatted(", gl_MatrixOperandsSaturatingAccumulation"), (column, row) ->
                (int) Math.min(2147483000L + product(row, column), Integer.MAX_VALUE));
    }

    @Test
    void aScaledMatrixOfBytesWraps() {
        check(FACTORS + "coopMatStore(MATRIX(int, A)(a * int8_t(3)), words, 128, 8, ROWS);", (row, column) ->
                (byte) (3 * givenByte(12 * row + column)));
    }

    @Test
    void elementsMayBeWiderOrNarrowerThanThoseOfASharedArray() {
        check("""
                MATRIX(uint, A) wide;
                coopMatLoad(wide, words, 0, 8, ROWS);
                coopMatStore(wide, bytes, 0, 8, COLUMNS);
                barrier();
                coopMatLoad(wide, bytes, 0, 8, ROWS);
                coopMatStore(wide + MATRIX(uint, A)(bytes[1].y), words, 128, 8, ROWS);
                """, (row, column) -> GIVEN[8 * column + row] + (givenByte(33) & 0xff));
        check("""
                MATRIX(uint8_t, A) narrow;
                coopMatLoad(narrow, words, 0, 2, ROWS);
                coopMatStore(narrow, pairs, 0, 1, ROWS);
                barrier();
                coopMatLoad(narrow, pairs, 0, 1, COLUMNS);
                coopMatStore(MATRIX(uint, A)(narrow) + MATRIX(uint, A)(pairs[1].y), words, 128, 8, ROWS);
                """, (row, column) -> (givenByte(8 * column + row) & 0xff) + GIVEN[3]);
    }

    @Test
    void rowsPastTheBufferAreNeitherReadNorWritten() {
        int[] expected = GIVEN.clone();
        Arrays.fill(expected, 184, 192, 7);
        assertArrayEquals(expected, run(8, """
                MATRIX(uint, A) a;
                coopMatLoad(a, words, 192, 0x40000000, ROWS);
                coopMatStore(a + MATRIX(uint, A)(7), words, 184, 8, ROWS);
                coopMatStore(a, pairs, 7, 0x7fffffff, ROWS);
                """));
    }

    @Test
    void aSizeThatIsNotOfferedIsNamed() {
        String body = "coopMatStore(coopmat<uint, gl_ScopeSubgroup, 16, 8, gl_MatrixUseA>(1), words, 0, 8, ROWS);";
        String message = assertThrows(SpirvException.class, () -> run(8, body)).getMessage();
        assertTrue(message.contains("cooperative matrices of 16 rows and 8 columns"), message);
    }
}
