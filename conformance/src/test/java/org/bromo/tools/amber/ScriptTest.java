package org.bromo.tools.amber;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import javax.imageio.ImageIO;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTest {
    private static final String COMPUTE = "SHADER compute s GLSL|END|BUFFER b DATA_TYPE int32 DATA 1 2 END|";

    @TempDir
    Path folder;

    /** A bar stands for a line end. */
    private Script parse(String lines) {
        return Script.parse(
                "#!amber\n" + lines.replace('|', '\n'),
                folder.resolve("x.amber").toString());
    }

    private String bytesOf(String lines) {
        return HexFormat.of()
                .formatHex(parse(lines).buffers().getLast().initialContents().array());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            BUFFER b DATA_TYPE int16 DATA -2 0x1234 # a comment|65535 END; feff3412ffff
            BUFFER b DATA_TYPE uint64 DATA 18446744073709551615 END; ffffffffffffffff
            BUFFER b DATA_TYPE vec3<uint8> SIZE 2 FILL 7; 0707070007070700
            BUFFER b DATA_TYPE uint8[] STD140 DATA 1 END; 01000000000000000000000000000000
            BUFFER b DATA_TYPE mat2x3<int8> DATA 1 2 3 4 5 6 END; 0102030004050600
            BUFFER b DATA_TYPE float SIZE 2 SERIES_FROM 1 INC_BY -3e0; 0000803f000000c0
            BUFFER b DATA_TYPE float16 DATA 1.0009 -2 END; 003c00c0
            IMAGE b FORMAT R5G6B5_UNORM_PACK16 DIM_1D WIDTH 2 FILL 0xf800; 00f800f8
            STRUCT s|vec3<int8> a|int8 b|int16 c|END|BUFFER b DATA_TYPE s DATA 1 2 3 4 5 END; 0102030405000000
            STRUCT s STRIDE 6|int8 a|int8 b OFFSET 3|END|BUFFER b DATA_TYPE s DATA 1 2 END; 010000020000
            STRUCT s|mat2x2<int8> m MATRIX_STRIDE 3|END|BUFFER b DATA_TYPE s DATA 1 2 3 4 END; 010200030400
            """)
    void valuesAreLaidOutByTheirType(String lines, String bytes) {
        assertEquals(bytes, bytesOf(lines));
    }

    @Test
    void filesBesideTheScriptFillBuffers() throws IOException {
        Files.writeString(folder.resolve("some text"), "\uFEFF1 2\r\n# three\r\n3");
        Files.write(folder.resolve("raw"), new byte[] {9, 8});
        BufferedImage picture = new BufferedImage(1, 1, BufferedImage.TYPE_INT_ARGB);
        picture.setRGB(0, 0, 0x40102030);
        ImageIO.write(picture, "png", folder.resolve("colour.png").toFile());
        BufferedImage grey = new BufferedImage(1, 1, BufferedImage.TYPE_BYTE_GRAY);
        grey.getRaster().setSample(0, 0, 0, 0x50);
        ImageIO.write(grey, "png", folder.resolve("grey.png").toFile());
        assertEquals("010203", bytesOf("BUFFER b DATA_TYPE uint8 SIZE 3 FILE TEXT \"some text\""));
        assertEquals("0908", bytesOf("BUFFER b DATA_TYPE uint16 SIZE 1 FILE BINARY raw"));
        assertEquals("30201040", bytesOf("BUFFER b FORMAT B8G8R8A8_UNORM FILE PNG colour.png"));
        assertEquals("505050ff", bytesOf("BUFFER b FORMAT R8G8B8A8_UNORM FILE PNG grey.png"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            |FROB; 3; unknown statement 'FROB'
            BUFFER b DATA_TYPE uint8 DATA|1|256|END; 4; an integer from -128 to 255, found '256'
            BUFFER b DATA_TYPE float DATA 1,5 END; 2; found '1,5'
            BUFFER b DATA_TYPE int32 DATA 1.5 END; 2; found '1.5'
            BUFFER b DATA_TYPE vec2<float> DATA 1 2 3 END; 2; has 3 values, but each vec2<float> takes 2
            BUFFER b DATA_TYPE vec5<float> DATA 1 END; 2; unknown data type 'vec5<float>'
            BUFFER b DATA_TYPE int32 DATA|1|2; 2; DATA has no END
            BUFFER b DATA_TYPE vec4<double> SIZE 200000000 FILL 0; 2; past the limit of 268435456
            IMAGE b FORMAT R8_UNORM DIM_2D WIDTH 2; 2; DIM_2D needs a HEIGHT
            SHADER compute s GLSL|void main() {}; 2; SHADER has no END
            SHADER compute s OPENCL-C; 2; found 'OPENCL-C'
            REPEAT 2000000; 2; from 1 to 1000000
            @BUFFER b FORMAT R8_UNORM; 5; there is already a buffer named 'b'
            @EXPECT c IDX 0 EQ 1; 5; no buffer named 'c'
            @EXPECT b IDX 1 EQ 1; 5; IDX is a byte offset
            @EXPECT b IDX 4 EQ 1 2; 5; past the 8 bytes of 'b'
            @EXPECT b IDX 0 0 SIZE 3 1 EQ_RGB 0 0 0; 5; leaves the 2x1 pixels
            @PIPELINE graphics p|ATTACH s|END; 6; no stage of a graphics pipeline
            @PIPELINE compute p|END; 5; needs a compute shader
            @PIPELINE compute p|ATTACH s|END|CLEAR p; 8; not a graphics pipeline
            @PIPELINE compute p|ATTACH s|BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0 DESCRIPTOR_RANGE 9|END; 7; 8
            """)
    void aFaultIsNamedWithItsLine(String lines, int line, String cause) {
        Failure failure = assertThrows(Failure.class, () -> parse(lines.replace("@", COMPUTE)));
        assertEquals(ExitStatus.BAD_INPUT, failure.status());
        assertTrue(failure.getMessage().contains("x.amber:" + line + ": "), failure.getMessage());
        assertTrue(failure.getMessage().contains(cause), failure.getMessage());
    }

    @Test
    void aTextOfNeitherFormatIsToldHowEachBegins() {
        Failure failure = assertThrows(Failure.class, () -> Script.parse("RUN job 1 1 1\n", "x.txt"));
        assertEquals(
                "x.txt:1: not a script: AmberScript begins with #!amber, and VkScript with a [section]",
                failure.getMessage());
    }

    @Test
    void aShaderEndsOnlyAtALineThatBeginsWithEnd() {
        Script script = parse("SHADER compute s GLSL|// BLEND to the END|ENDLESS|  END # here|SAMPLER next");
        assertEquals(List.of(), script.commands());
    }

    @Test
    void stepsUnrollRepeats() {
        Script script = parse(COMPUTE + "REPEAT 2|EXPECT b IDX 0 EQ 1|EXPECT b IDX 4 EQ 2|END|EXPECT b IDX 0 LT 2");
        assertEquals(
                List.of(6, 7, 6, 7, 9), script.steps().map(ScriptCommand::line).toList());
    }
}
