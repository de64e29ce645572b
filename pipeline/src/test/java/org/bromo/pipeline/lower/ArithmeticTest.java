package org.bromo.pipeline.lower;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.Shaders;
import org.bromo.pipeline.spirv.Assembly;
import org.bromo.pipeline.spirv.Sources;
import org.bromo.pipeline.spirv.Specialization;
import org.junit.jupiter.api.Test;

/** Tests the lowering of arithmetic. Operands come from the buffer, so nothing folds. */
class ArithmeticTest {
    private static final String TYPES = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";

    /** Returns the value of an expression in {@code a}, {@code b} and {@code c}. */
    private static int evaluate(String expression, int a, int b, int c) {
        String body = "uint a = words[0], b = words[1], c = words[2]; words[3] = uint(" + expression + ");";
        return Shaders.run(Sources.glsl("a.comp", Shaders.compute(TYPES, body)), a, b, c, 0)[3];
    }

    private static int bits(float value) {
        return Float.floatToIntBits(value);
    }

    @Test
    void narrowIntegersWrapAndKeepTheirSign() {
        Map<String, IntBinaryOperator> model = Map.of(
                "int8_t(a) * int8_t(b)", (a, b) -> (byte) (a * b),
                "int8_t(a) / int8_t(b)", (a, b) -> (byte) ((byte) a / (byte) b),
                "int16_t(a) % int16_t(b)", (a, b) -> Math.floorMod((short) a, (short) b),
                "int16_t(a) >> 3", (a, _) -> (short) a >> 3,
                "uint8_t(a) - uint8_t(b)", (a, b) -> (a - b) & 0xff,
                "min(int8_t(a), int8_t(b))", (a, b) -> Math.min((byte) a, (byte) b),
                "int16_t(a) < int16_t(b)", (a, b) -> (short) a < (short) b ? 1 : 0);
        model.forEach((expression, expected) -> assertEquals(
                expected.applyAsInt(0x1a3b4, 0x2717), evaluate(expression, 0x1a3b4, 0x2717, 0), expression));
    }

    @Test
    void bitFieldsMayBeEmptyOrWhole() {
        assertEquals(0, evaluate("bitfieldExtract(int(a), int(b), int(c))", -1, 32, 0));
        assertEquals(-2, evaluate("bitfieldExtract(int(a), int(b), int(c))", 0xe0, 4, 4));
        assertEquals(0x87654321, evaluate("bitfieldExtract(a, int(b), int(c))", 0x87654321, 0, 32));
        assertEquals(0x876ff321, evaluate("bitfieldInsert(a, ~0u, int(b), int(c))", 0x87654321, 12, 8));
        assertEquals(-1, evaluate("findMSB(int(a)) & findLSB(b)", -1, 0, 0));
    }

    @Test
    void aDoubleBecomesAHalfFloatInOneRounding() {
        long justAboveATie = Double.doubleToLongBits(1 + 0x1p-11 + 0x1p-40);
        assertEquals(
                0x3c01,
                evaluate(
                        "float16BitsToUint16(float16_t(packDouble2x32(uvec2(a, b))))",
                        (int) justAboveATie,
                        (int) (justAboveATie >>> 32),
                        0));
    }

    @Test
    void halfFloatsRoundAfterEachOperation() {
        assertEquals(2048, evaluate("float16_t(a) + float16_t(b) + float16_t(c)", 2048, 1, 1));
    }

    @Test
    void theDegreesOfAHalfFloatUseAHalfFloatsFactor() {
        // 1008 times 57.28125 is nearest to 57728, and times 57.29578 to 57760.
        assertEquals(57728, evaluate("degrees(float16_t(a))", 1008, 0, 0));
    }

    /** Each shader has one sum: glslang makes precise whatever is stored to a buffer that a precise value reads. */
    private static int squareLessOne(String qualifier, float a) {
        String body = "float a = uintBitsToFloat(words[0]), c = uintBitsToFloat(words[1]);" + qualifier
                + " float sum = a * a + c; words[0] = floatBitsToUint(sum);";
        return Shaders.run(
                Sources.glsl("a.comp", Shaders.compute("", "if (id == 0) {" + body + "}")), bits(a), bits(-1))[0];
    }

    @Test
    void aProductFusesWithASumUnlessItIsPrecise() {
        float a = 1 + 0x1p-12f;
        assertEquals(bits(a * a - 1), squareLessOne("precise", a));
        assertEquals(bits(Math.fma(a, a, -1)), squareLessOne("", a));
    }

    @Test
    void matricesMultiplyTransposeAndInvert() {
        assertEquals(2 * 7 + 4 * 8 + 6 * 9, evaluate("(mat3x2(a, 2, 3, 4, 5, 6) * vec3(7, 8, 9)).y", 1, 0, 0));
        assertEquals(5 * 7 + 6 * 8, evaluate("(vec2(7, 8) * mat3x2(a, 2, 3, 4, 5, 6)).z", 1, 0, 0));
        assertEquals(5, evaluate("transpose(mat3x2(a, 2, 3, 4, 5, 6))[0][2]", 1, 0, 0));
        assertEquals(30, evaluate("outerProduct(vec3(a, 2, 3), vec2(1, 10))[1][2]", 1, 0, 0));
        String matrix = "mat4(a, 0, 0, 0, 3, 1, 0, 0, 0, 5, 2, 0, 7, 0, 1, 4)";
        assertEquals(8, evaluate("determinant(" + matrix + ")", 1, 0, 0));
        assertEquals(1, evaluate("inverse(" + matrix + ") * " + matrix + " == mat4(1)", 1, 0, 0));
    }

    @Test
    void aRoundingModeChoosesTheNeighbour() {
        float[] given = {1.0009f, -1.0009f, 1.0001f, 70_000};
        Map<String, int[]> expected = Map.of(
                "RTE", new int[] {0x3c01, 0xbc01, 0x3c00, 0x7c00},
                "RTZ", new int[] {0x3c00, 0xbc00, 0x3c00, 0x7bff},
                "RTP", new int[] {0x3c01, 0xbc00, 0x3c01, 0x7c00},
                "RTN", new int[] {0x3c00, 0xbc01, 0x3c00, 0x7bff});
        expected.forEach((mode, halves) -> {
            int[] words = Assembly.body("""
                    %real = OpBitcast %float %x
                    %rounded = OpFConvert %half %real
                    %bits = OpBitcast %ushort %rounded
                    %result = OpUConvert %uint %bits
                    """)
                    .annotations("OpDecorate %rounded FPRoundingMode " + mode)
                    .declarations("%half = OpTypeFloat 16\n%ushort = OpTypeInt 16 0")
                    .words();
            assertArrayEquals(
                    halves, Shaders.run(words, bits(given[0]), bits(given[1]), bits(given[2]), bits(given[3])), mode);
        });
    }

    @Test
    void theHighHalfOfAWideProductIsExact() {
        long factor = 0xfedcba9876543211L;
        for (boolean signed : List.of(false, true)) {
            int[] words = Assembly.body("""
                    %wide = OpSConvert %ulong %x
                    %both = OpKMulExtended %pair %wide %factor
                    %high = OpCompositeExtract %ulong %both 1
                    %result = OpUConvert %uint %high
                    """.replace("OpK", signed ? "OpS" : "OpU"))
                    .declarations(
                            "%ulong = OpTypeInt 64 0\n%pair = OpTypeStruct %ulong %ulong\n%factor = OpConstant %ulong 0xfedcba9876543211")
                    .words();
            int[] given = {-1, 12_345, Integer.MIN_VALUE, 0};
            int[] expected = Arrays.stream(given)
                    .map(x -> (int) (signed ? Math.multiplyHigh(x, factor) : Math.unsignedMultiplyHigh(x, factor)))
                    .toArray();
            assertArrayEquals(expected, Shaders.run(words, given));
        }
    }

    @Test
    void packedDotProductsExtendEachByteAndSaturate() {
        String constants = "%bytes = OpConstant %uint 0x80ff0102\n%large = OpConstant %uint 0x7fffff00";
        Map<String, int[]> expected = Map.of(
                "OpUDot %uint %x %bytes", new int[] {2 * 255, 128 * 128},
                "OpSDot %uint %x %bytes", new int[] {-2, 128 * 128},
                "OpSUDot %uint %x %bytes", new int[] {-2, -128 * 128},
                "OpSDotAccSat %uint %x %bytes %large", new int[] {0x7ffffefe, Integer.MAX_VALUE});
        expected.forEach((instruction, sums) -> {
            Assembly assembly = Assembly.body("%result = " + instruction + " PackedVectorFormat4x8Bit")
                    .declarations(constants);
            assertArrayEquals(sums, Shaders.run(assembly.words(6), 0xff, 0x80000000), instruction);
        });
    }

    @Test
    void specialisationSetsOperationsArrayLengthsAndTheWorkgroupsSize() {
        int[] words = Sources.glsl("a.comp", """
                #version 460
                layout(local_size_x_id = 3) in;
                layout(constant_id = 1) const int N = 1;
                layout(constant_id = 2) const bool TWICE = false;
                const int LENGTH = TWICE ? 2 * N : N;
                layout(binding = 0) buffer Words { uint words[]; };
                void main() { float array[LENGTH + 1]; words[gl_LocalInvocationIndex] = array.length(); }
                """, 6);
        assertArrayEquals(new int[] {2, 0, 0, 0}, Shaders.run(words, 0, 0, 0, 0));
        Shader shader = Shaders.compile(words, new Specialization(Map.of(1, 10L, 2, 1L, 3, 3L, 99, 5L)), 8);
        assertArrayEquals(new int[] {21, 21, 21, 0}, Shaders.run(shader, 0, 0, 0, 0));
    }
}
