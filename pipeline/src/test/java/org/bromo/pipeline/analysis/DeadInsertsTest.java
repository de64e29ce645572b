package org.bromo.pipeline.analysis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.util.spvc.Spv.*;

import java.util.List;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.Shaders;
import org.bromo.pipeline.spirv.Assembly;
import org.bromo.pipeline.spirv.Sources;
import org.junit.jupiter.api.Test;

class DeadInsertsTest {
    private static int[] module(String body) {
        return Assembly.body(body).declarations("%blank = OpUndef %uvec2").words();
    }

    /** The opcodes that the analysis drops, in order. */
    private static List<Integer> dropped(int[] words) {
        Analysis analysis = Shaders.analyse(words);
        DeadInserts dead = analysis.deadInserts();
        return analysis.entry().function().blocks().stream()
                .flatMap(block -> block.instructions.stream())
                .filter(instruction -> dead.isUnused(instruction) || dead.isOverwritten(instruction))
                .map(instruction -> instruction.opcode)
                .toList();
    }

    @Test
    void anOverwrittenInsertGoesWithAllThatFedIt() {
        int[] words = module("""
                %square = OpIMul %uint %x %x
                %reversed = OpBitReverse %uint %square
                %first = OpCompositeInsert %uvec2 %reversed %blank 0
                %second = OpCompositeInsert %uvec2 %x %first 0
                %result = OpCompositeExtract %uint %second 0
                """);
        assertEquals(List.of(SpvOpIMul, SpvOpBitReverse, SpvOpCompositeInsert), dropped(words));
        assertArrayEquals(new int[] {5, 6}, Shaders.run(words, 5, 6));
    }

    @Test
    void anInsertThatNoShuffleReadsGoes() {
        int[] words = module("""
                %square = OpIMul %uint %x %x
                %first = OpCompositeInsert %uvec2 %x %blank 0
                %second = OpCompositeInsert %uvec2 %square %first 1
                %swapped = OpVectorShuffle %uvec2 %blank %second 3 2
                %result = OpCompositeExtract %uint %swapped 1
                """);
        assertEquals(List.of(SpvOpIMul, SpvOpCompositeInsert), dropped(words));
        assertArrayEquals(new int[] {5, 6}, Shaders.run(words, 5, 6));
    }

    @Test
    void anInsertThatALaterIterationReadsStays() {
        int[] words = module("""
                OpBranch %loop
                %loop = OpLabel
                %pair = OpPhi %uvec2 %blank %entry %second %loop
                %i = OpPhi %uint %u0 %entry %next %loop
                %result = OpCompositeExtract %uint %pair 0
                %next = OpIAdd %uint %i %u1
                %square = OpIMul %uint %i %i
                %first = OpCompositeInsert %uvec2 %next %pair 0
                %second = OpCompositeInsert %uvec2 %square %first 1
                %more = OpULessThan %bool %i %x
                OpLoopMerge %done %loop None
                OpBranchConditional %more %loop %done
                %done = OpLabel
                """);
        assertEquals(List.of(SpvOpIMul, SpvOpCompositeInsert), dropped(words));
        assertArrayEquals(new int[] {5, 2}, Shaders.run(words, 5, 2));
    }

    @Test
    void anAtomicOperationThatFedADeadInsertStillHappens() {
        int[] words = module("""
                %counter = OpAccessChain %to_word %buffer %u0 %u10
                %old = OpAtomicIIncrement %uint %counter %u1 %u0
                %unread = OpCompositeInsert %uvec2 %old %blank 0
                %result = OpCopyObject %uint %x
                """);
        assertEquals(List.of(SpvOpCompositeInsert), dropped(words));
        assertEquals(4, Shaders.run(words, new int[11])[10]);
    }

    @Test
    void aComponentOfAVariableThatIsOverwrittenCostsNoRead() {
        Shader shader = Shaders.compile(Sources.glsl("a.frag", """
                #version 450
                layout(binding = 0) uniform sampler2D image;
                layout(location = 0) in vec2 uv;
                layout(location = 0) out vec4 colour;
                void main() { vec4 v = vec4(0); v.x = texture(image, uv).x; v.x = 1; colour = v; }
                """));
        assertEquals(0, Shaders.count(shader, Op.CALL));
        assertEquals(List.of(), shader.varyings());
    }
}
