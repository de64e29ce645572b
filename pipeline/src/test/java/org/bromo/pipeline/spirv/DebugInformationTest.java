package org.bromo.pipeline.spirv;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.Shaders;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.util.TraceClassVisitor;

class DebugInformationTest {
    /** Lines that begin with a question mark are debug information. */
    private static final String BODY = """
            %unread = OpIMul %uint %x %x
            %half = OpCompositeInsert %uvec2 %unread %blank 0
            ? %d1 = OpExtInst %void %debug DebugValue %none %half %none %u10
            ? %d2 = OpExtInst %void %debug DebugDeclare %none %array %none
            ? OpLine %file 7 0
            %old = OpAtomicIAdd %uint %own %u1 %u0 %u2
            ? %d3 = OpExtInst %void %debug DebugValue %none %old %none
            %whole = OpCompositeInsert %uvec2 %id %half 0
            %result = OpCompositeExtract %uint %whole 0
            """;

    private static final String DECLARATIONS = """
            ? %none = OpExtInst %void %debug DebugInfoNone
            %blank = OpUndef %uvec2
            %ten = OpTypeArray %uint %u10
            %to_shared = OpTypePointer Workgroup %ten
            %array = OpVariable %to_shared Workgroup
            """;

    private static Shader compile(String set) {
        String debugLines = set == null ? "(?m)^\\?.*$" : "\\?";
        return Shaders.compile(Assembly.body(BODY.replaceAll(debugLines, ""))
                .header(set == null ? "" : "%debug = OpExtInstImport \"" + set + "\"")
                .declarations(DECLARATIONS.replaceAll(debugLines, ""))
                .words());
    }

    private static String instructions(Shader shader) {
        StringWriter text = new StringWriter();
        for (byte[] classFile : shader.routine().classFiles()) {
            new ClassReader(classFile).accept(new TraceClassVisitor(new PrintWriter(text)), ClassReader.SKIP_DEBUG);
        }
        return text.toString();
    }

    @Test
    void noUseByDebugInformationKeepsAValueAliveOrChangesADecision() {
        Shader plain = compile(null);
        for (String set : List.of("OpenCL.DebugInfo.100", "NonSemantic.Shader.DebugInfo.100")) {
            Shader described = compile(set);
            assertEquals(0, Shaders.count(described, Op.MUL), set);
            assertFalse(described.properties().has(ShaderProperty.USES_SHARED_MEMORY), set);
            assertEquals(plain.properties(), described.properties(), set);
            assertEquals(instructions(plain), instructions(described), set);
        }
    }

    @Test
    void anyNonSemanticSetIsSkipped() {
        Assembly assembly = Assembly.body("%note = OpExtInst %void %notes 77 %x %file\n%result = OpIAdd %uint %x %u1")
                .header("%notes = OpExtInstImport \"NonSemantic.Notes\"");
        assertArrayEquals(new int[] {5}, Shaders.run(assembly.words(), 4));
    }
}
