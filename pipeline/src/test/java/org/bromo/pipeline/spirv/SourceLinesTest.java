package org.bromo.pipeline.spirv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.util.spvc.Spv.*;

import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.SourceLine;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.passes.Programs;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.Shaders;
import org.junit.jupiter.api.Test;

class SourceLinesTest {
    private static final String DEBUG_SET = "%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"";

    /** The line of each {@code OpIAdd}, or "none". */
    private static List<String> lines(Assembly assembly) {
        return SpirvModule.parse(assembly.words()).entryPoints().getFirst().function().blocks().stream()
                .flatMap(block -> block.instructions.stream())
                .filter(instruction -> instruction.opcode == SpvOpIAdd)
                .map(instruction -> Objects.toString(instruction.line(), "none"))
                .toList();
    }

    @Test
    void aLineHoldsUntilTheNextOneOrNoLineOrTheEndOfTheBlock() {
        assertEquals(
                List.of("none", "test.comp:5", "test.comp:5", "none", "test.comp:9", "none"),
                lines(Assembly.body("""
                %a = OpIAdd %uint %x %x
                OpLine %file 5 0
                %b = OpIAdd %uint %a %x
                %c = OpIAdd %uint %b %x
                OpNoLine
                %d = OpIAdd %uint %c %x
                OpLine %file 9 0
                %e = OpIAdd %uint %d %x
                OpBranch %next
                %next = OpLabel
                %result = OpIAdd %uint %e %x
                """)));
    }

    @Test
    void aDebugLineHasAScopeOfItsOwn() {
        Assembly assembly =
                Assembly.body("""
                %l1 = OpExtInst %void %debug DebugLine %source %u10 %u10 %u0 %u0
                %a = OpIAdd %uint %x %x
                OpNoLine
                %b = OpIAdd %uint %a %x
                %l2 = OpExtInst %void %debug DebugNoLine
                %c = OpIAdd %uint %b %x
                %l3 = OpExtInst %void %debug DebugLine %source %u3 %u3 %u0 %u0
                %d = OpIAdd %uint %c %x
                OpBranch %next
                %next = OpLabel
                %result = OpIAdd %uint %d %x
                """).header(DEBUG_SET).declarations("%source = OpExtInst %void %debug DebugSource %file");
        assertEquals(List.of("test.comp:10", "test.comp:10", "none", "test.comp:3", "none"), lines(assembly));
    }

    @Test
    void inlinedAndHoistedCodeKeepsItsLine() {
        Shader shader = Shaders.compile(Sources.glsl("blur.comp", """
                #version 450
                layout(local_size_x = 4) in;
                layout(binding = 0) buffer Words { uint words[]; };
                uint scramble(uint x) {
                    return bitfieldReverse(x);
                }
                void main() {
                    for (uint i = 0; i < words[8]; i++) {
                        words[i] ^= scramble(gl_GlobalInvocationID.x);
                    }
                }
                """));
        List<Value> outsideLoop = Programs.nodes(Value.class, shader.routine().program().body);
        Value reverse = outsideLoop.stream()
                .filter(value -> value.op == Op.REVERSE_BITS)
                .findFirst()
                .orElseThrow();
        assertEquals(new SourceLine("blur.comp", 5), reverse.line);
        assertEquals(
                new SourceLine("blur.comp", 9),
                Programs.all(Op.STORE, shader.routine().program().body).getFirst().line);
    }

    @Test
    void aFileNameCannotBreakAMessageIntoLines() {
        Assembly assembly =
                Assembly.body("OpLine %file 2 0\n%result = OpIAdd %uint %x %x").replace("test.comp", "a\nb");
        assertEquals(List.of("a?b:2"), lines(assembly));
    }
}
