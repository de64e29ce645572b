package org.bromo.tools.amber.runner;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectationsTest {
    private static final String BUFFERS = """
            #!amber
            BUFFER ints DATA_TYPE int32 DATA -1 5 END
            BUFFER big DATA_TYPE uint64 DATA 18446744073709551615 END
            BUFFER floats DATA_TYPE vec2<float> DATA 100 0.1 NaN inf END
            BUFFER zero DATA_TYPE float DATA 0 END
            BUFFER integer_zero DATA_TYPE float DATA -0 END
            BUFFER negative_zero DATA_TYPE float DATA -0.0 END
            BUFFER finite DATA_TYPE vec2<float> DATA 100 0.1 0 0 END
            BUFFER double DATA_TYPE double DATA 1.000000001 END
            IMAGE bgra FORMAT B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 1 DATA 1 2 3 4  1 2 131 4 END
            IMAGE other FORMAT B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 1 DATA 1 2 3 4  1 2 3 4 END
            IMAGE packed FORMAT B10G11R11_UFLOAT_PACK32 DIM_1D WIDTH 1 DATA 0x780003c0 END
            IMAGE srgb FORMAT R8G8B8A8_SRGB DIM_1D WIDTH 1 DATA 188 0 255 188 END
            """;

    private static Optional<String> check(String expectation) {
        ScriptCommand command =
                Script.parse(BUFFERS + "EXPECT " + expectation, "x").commands().getFirst();
        return Expectations.check((ScriptCommand.Expectation) command, ScriptBuffer::initialContents);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ints IDX 0 EQ -1 5; ints IDX 0 EQ -1 6
            ints IDX 0 NE 1 1; ints IDX 0 NE 1 5
            ints IDX 0 LT 0 6; ints IDX 0 LT 0 5
            ints IDX 4 LE 5; ints IDX 4 LE 4
            ints IDX 4 GE 5; ints IDX 4 GE 6
            big IDX 0 GT 18446744073709551614; big IDX 0 EQ 18446744073709551614
            floats IDX 0 EQ 100 0.1 nan inf; floats IDX 0 EQ 100 0.1000001
            floats IDX 8 NE 1 -inf; floats IDX 8 GE 1
            floats IDX 0 TOLERANCE 2% EQ 102; floats IDX 0 TOLERANCE 1 % EQ 102
            floats IDX 0 TOLERANCE 1 0.1 EQ 101 0.15; floats IDX 0 TOLERANCE 1 0.01 EQ 101 0.15
            bgra IDX 0 0 SIZE 1 1 EQ_RGBA 3 2 1 4; bgra IDX 0 0 SIZE 1 1 EQ_RGBA 3 2 1 5
            bgra IDX 0 0 SIZE 1 1 EQ_RGB 4 2 1 TOLERANCE 0.004; bgra IDX 0 0 SIZE 2 1 EQ_RGB 3 2 1
            packed IDX 0 0 SIZE 1 1 EQ_RGB 255 0 255; packed IDX 0 0 SIZE 1 1 EQ_RGB 255 255 0
            srgb IDX 0 0 SIZE 1 1 EQ_RGBA 128 0 255 188; srgb IDX 0 0 SIZE 1 1 EQ_RGBA 188 0 255 188
            zero EQ_BUFFER integer_zero; zero EQ_BUFFER negative_zero
            negative_zero IDX 0 GE 0; negative_zero IDX 0 LT 0
            double IDX 0 EQ 1; double IDX 0 LE 1
            floats RMSE_BUFFER floats TOLERANCE 0; floats RMSE_BUFFER finite TOLERANCE 1000
            floats EQ_BUFFER floats; bgra EQ_BUFFER other
            bgra RMSE_BUFFER other TOLERANCE 45.3; bgra RMSE_BUFFER other TOLERANCE 45.2
            bgra EQ_HISTOGRAM_EMD_BUFFER other TOLERANCE 0.25; bgra EQ_HISTOGRAM_EMD_BUFFER other TOLERANCE 0.249
            """)
    void theFirstHoldsAndTheSecondFails(String holding, String failing) {
        assertEquals(Optional.empty(), check(holding));
        assertTrue(check(failing).isPresent());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            float; 0000c07f; 4523c1ff; expected NaN (0xffc12345), got NaN (0x7fc00000)
            float16; 007e; 017e; expected NaN (0x7e01), got NaN (0x7e00)
            double; 000000000000f87f; 000000000000f8ff; expected NaN (0xfff8000000000000), got NaN (0x7ff8000000000000)
            vec3<int8>; 01020300; 01020309; in the padding at byte 3 expected 9, got 0
            """)
    void equalBuffersHaveEqualBytes(String type, String left, String right, String message) {
        String buffers = "#!amber\nBUFFER a DATA_TYPE %s SIZE 1 FILL 0\nBUFFER b DATA_TYPE %<s SIZE 1 FILL 0\n";
        Script script = Script.parse(buffers.formatted(type) + "EXPECT a EQ_BUFFER b", "x");
        Optional<String> wrong = Expectations.check(
                (ScriptCommand.Expectation) script.commands().getFirst(),
                buffer -> ByteBuffer.wrap(HexFormat.of().parseHex(buffer.name().equals("a") ? left : right)));
        assertTrue(wrong.orElseThrow().endsWith(message), wrong.toString());
    }

    @Test
    void aFailureGivesTheCountAndTheFirstWrongValues() {
        assertEquals(
                Optional.of("5 of 6 values in 'bgra' are wrong: at byte 1 expected 1, got 2; at byte 2 expected 1,"
                        + " got 3; at byte 3 expected 1, got 4; at byte 4 expected 0, got 1; ..."),
                check("bgra IDX 0 EQ 1 1 1 1 0 0"));
    }
}
