package org.bromo.tools.amber.runner;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.util.spvc.Spv.SpvOpLine;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;
import static org.lwjgl.util.spvc.Spv.SpvOpString;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.bromo.tools.amber.Script;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.shaderc.SourceStage;
import org.bromo.tools.shaderc.SpirvInstruction;
import org.bromo.tools.shaderc.SpirvTools;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompiledScriptTest {
    private static final String GLSL = """
            #!amber
            VIRTUAL_FILE ./set.glsl
            void set() { value = 2; }
            END
            SHADER compute work GLSL

            #version 450
            layout(binding = 0) buffer Result { uint value; };
            layout(binding = 1) buffer Unused { uint unused; };
            #include "set.glsl"
            void main() {
                value = 1;
            }
            END
            BUFFER result DATA_TYPE uint32 DATA 0 END
            PIPELINE compute job
              ATTACH work
              BIND BUFFER result AS storage DESCRIPTOR_SET 0 BINDING 0
            END
            """;

    private static CompiledScript compile(String text) {
        return new CompiledScript(Script.parse(text, "x.amber"), TargetEnvironment.named("spv1.0"));
    }

    private static String script(String name) throws IOException {
        try (InputStream in = CompiledScriptTest.class.getResourceAsStream("/scripts/" + name + ".amber")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static int[] module(CompiledScript program) {
        return program.module(program.script().pipelines().getFirst().stages().get(SourceStage.COMPUTE));
    }

    /** The file and line that are in effect at the first store. */
    private static String placeOfStore(int[] module) {
        Map<Integer, String> files = new HashMap<>();
        String place = "";
        for (SpirvInstruction each : SpirvInstruction.split(module)) {
            if (each.opcode() == SpvOpString) {
                files.put(each.operand(0), each.string(1));
            } else if (each.opcode() == SpvOpLine) {
                place = files.get(each.operand(0)) + ":" + each.operand(1);
            } else if (each.opcode() == SpvOpStore) {
                break;
            }
        }
        return place;
    }

    private static long lineOf(String text, String part) {
        return text.substring(0, text.indexOf(part) + 1).lines().count();
    }

    private static void assertRefused(String text, String start) {
        Failure failure = assertThrows(Failure.class, () -> compile(text));
        assertEquals(ExitStatus.BAD_INPUT, failure.status());
        assertTrue(failure.getMessage().startsWith(start), failure.getMessage());
    }

    @Test
    void glslCarriesTheLinesOfTheScript() {
        assertEquals("x.amber:12", placeOfStore(module(compile(GLSL))));
    }

    @ParameterizedTest
    @CsvSource({"optimised_assembly_runs_repeatedly, OpStore", "hlsl_with_an_included_virtual_file_runs, result[0].a ="
    })
    void assemblyAndHlslCarryTheLinesOfTheScript(String name, String store) throws IOException {
        String text = script(name);
        int[] module = module(compile(text));
        SpirvTools.validate(module, TargetEnvironment.named("vulkan1.1"));
        assertEquals("x.amber:" + lineOf(text, store), placeOfStore(module));
    }

    @ParameterizedTest
    @CsvSource({"OpIAdd, OpIAddition, Invalid Opcode", "%old %old, %old %place, invalid SPIR-V"})
    void faultyAssemblyIsRefusedAtItsLine(String right, String wrong, String cause) throws IOException {
        String text = script("optimised_assembly_runs_repeatedly");
        assertRefused(text.replace(right, wrong), "x.amber:" + lineOf(text, right) + ": " + cause);
    }

    @Test
    void hexadecimalBytesAreTheModuleItself() {
        int[] module = module(compile(GLSL));
        ByteBuffer bytes = ByteBuffer.allocate(4 * module.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(module);
        String hex = HexFormat.ofDelimiter(" ").withPrefix("0x").formatHex(bytes.array());
        assertArrayEquals(module, module(compile(GLSL.replaceAll("(?s)GLSL.*?END", "SPIRV-HEX\n" + hex + "\nEND"))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            value = 1; value = oops; x.amber:12: 'oops'
            value = 2; value = oops; x.amber:3: 'oops'
            "set.glsl"; "none.glsl"; x.amber:10: '#include' : cannot read none.glsl
            value = 1; unused = 1; x.amber:17: 'work' uses DESCRIPTOR_SET 0 BINDING 1, and the pipeline binds nothing
            AS storage; AS uniform; x.amber:18: 'work' uses DESCRIPTOR_SET 0 BINDING 0 as another type
            """)
    void aShaderThatDoesNotCompileOrFitIsRefused(String right, String wrong, String message) {
        assertRefused(GLSL.replace(right, wrong), message);
    }

    @Test
    void aVeryLongExpressionCompiles() {
        String text = GLSL.replace("value = 1", "value = value" + " + value".repeat(20_000));
        assertEquals("x.amber:12", placeOfStore(module(compile(text))));
    }

    @Test
    void aDrawNeedsDataForEachVertexInput() throws IOException {
        String text = script("indices_and_instances_fetch_their_own_vertices").replace("LOCATION 1", "LOCATION 2");
        assertRefused(text, "x.amber:" + lineOf(text, "RUN draw") + ": the vertex shader reads location 1");
    }

    @Test
    void aRelaxedAtomicMayNameAStorageClass() {
        String atomic = "atomicStore(value, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelaxed)";
        String text = GLSL.replace("value = 1", atomic)
                .replace("#version 450", "#version 450\n#extension GL_KHR_memory_scope_semantics : require");
        assertTrue(SpirvInstruction.split(module(compile(text))).stream()
                .anyMatch(each -> each.opcode() == org.lwjgl.util.spvc.Spv.SpvOpAtomicStore));
    }
}
