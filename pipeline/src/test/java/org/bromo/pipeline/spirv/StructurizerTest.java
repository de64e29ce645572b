package org.bromo.pipeline.spirv;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.bromo.pipeline.shader.Shaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Control flow that GLSL compilers do not write, or that is easily got wrong. */
class StructurizerTest {
    private static int[] run(String body) {
        return Shaders.run(Assembly.body(body).words(), 0, 1, 2, 3);
    }

    @Test
    void casesFallThroughInTheOrderOfTheirBranchesAndNotOfTheirBlocks() {
        assertArrayEquals(new int[] {20, 10, 1, 22}, run("""
                OpSelectionMerge %done None
                OpSwitch %x %other 2 %first 0 %second 1 %third
                %third = OpLabel
                %c = OpPhi %uint %u0 %entry %b2 %second
                %c2 = OpIAdd %uint %c %u10
                OpBranch %done
                %second = OpLabel
                %b = OpPhi %uint %u0 %entry %u2 %other
                %b2 = OpIAdd %uint %b %u10
                OpBranch %third
                %other = OpLabel
                OpBranch %second
                %first = OpLabel
                OpBranch %done
                %done = OpLabel
                %result = OpPhi %uint %c2 %third %u1 %first
                """));
    }

    /** More cases are fallen into than constructs may nest. The default stands among them, and some cases break. */
    @ParameterizedTest
    @CsvSource({"4000, 100000", "2500, 2", "2500, 7"})
    void aLongSwitchThatFallsThroughIsNotNested(int cases, int chain) throws Exception {
        StringBuilder body = new StringBuilder("uint x = 0; switch (words[id]) {");
        for (int i = 0; i < cases; i++) {
            body.append(i == 1400 ? "default: " : "").append("case %du: x++;".formatted(i));
            body.append(i % chain == chain - 1 ? "break;\n" : "\n");
        }
        int[] selectors = {0, 1001, cases - 1, 99_999};
        int[] expected = Arrays.stream(selectors)
                .map(selector -> selector < cases ? selector : 1400)
                .map(first -> Math.min((first / chain + 1) * chain, cases) - first)
                .toArray();
        // The GLSL compiler recurses once for each case, and Bromo must not.
        FutureTask<int[]> words =
                new FutureTask<>(() -> Sources.glsl("a.comp", Shaders.compute("", body + "} words[id] = x;")));
        Thread.ofPlatform().stackSize(256 << 20).start(words);
        assertArrayEquals(expected, Shaders.run(words.get(), selectors));
    }

    @Test
    void aCaseMayFallThroughFromInsideABranch() {
        assertArrayEquals(new int[] {12, 1, 10, 3}, run("""
                OpSelectionMerge %done None
                OpSwitch %x %done 0 %first 1 %first 2 %second
                %first = OpLabel
                %zero = OpIEqual %bool %x %u0
                OpSelectionMerge %stay None
                OpBranchConditional %zero %second %stay
                %stay = OpLabel
                OpBranch %done
                %second = OpLabel
                %b = OpPhi %uint %u0 %entry %u2 %first
                %b2 = OpIAdd %uint %b %u10
                OpBranch %done
                %done = OpLabel
                %result = OpPhi %uint %x %entry %u1 %stay %b2 %second
                """));
    }

    @Test
    void phisOfOneBlockChangeTogetherAndKeepEachLanesLastValue() {
        assertArrayEquals(new int[] {1, 2, 1, 2}, run("""
                OpBranch %loop
                %loop = OpLabel
                %result = OpPhi %uint %u1 %entry %other %loop
                %other = OpPhi %uint %u2 %entry %result %loop
                %i = OpPhi %uint %u0 %entry %next %loop
                %next = OpIAdd %uint %i %u1
                %more = OpULessThan %bool %i %x
                OpLoopMerge %done %loop None
                OpBranchConditional %more %loop %done
                %done = OpLabel
                """));
    }

    @Test
    void aCaseMayBreakOutOfTheLoopOrContinueIt() {
        assertArrayEquals(new int[] {23, 13, 3, 3}, run("""
                OpBranch %loop
                %loop = OpLabel
                %i = OpPhi %uint %x %entry %next %step
                %sum = OpPhi %uint %u0 %entry %kept %step
                OpLoopMerge %done %step None
                OpBranch %body
                %body = OpLabel
                OpSelectionMerge %joined None
                OpSwitch %i %joined 2 %skip 3 %leave
                %skip = OpLabel
                OpBranch %step
                %leave = OpLabel
                OpBranch %done
                %joined = OpLabel
                %added = OpIAdd %uint %sum %u10
                OpBranch %step
                %step = OpLabel
                %kept = OpPhi %uint %sum %skip %added %joined
                %next = OpIAdd %uint %i %u1
                OpBranch %loop
                %done = OpLabel
                %result = OpIAdd %uint %sum %i
                """));
    }

    @Test
    void blocksThatNothingReachesAreLeftOut() {
        assertArrayEquals(new int[] {10, 1, 2, 3}, run("""
                %zero = OpIEqual %bool %x %u0
                OpBranch %loop
                %loop = OpLabel
                OpLoopMerge %done %step None
                OpBranch %body
                %body = OpLabel
                OpSelectionMerge %never None
                OpBranchConditional %zero %leave %quit
                %leave = OpLabel
                OpBranch %done
                %quit = OpLabel
                OpReturn
                %never = OpLabel
                OpUnreachable
                %step = OpLabel
                OpBranch %loop
                %done = OpLabel
                %result = OpCopyObject %uint %u10
                """));
    }

    @Test
    void bothWaysOfABranchMayLeadToOneBlock() {
        assertArrayEquals(new int[] {1, 2, 3, 4}, run("""
                %zero = OpIEqual %bool %x %u0
                OpSelectionMerge %done None
                OpBranchConditional %zero %same %same
                %same = OpLabel
                %result = OpIAdd %uint %x %u1
                OpBranch %done
                %done = OpLabel
                """));
    }

    @Test
    void aWideSelectorComparesAllItsBits() {
        Assembly assembly = Assembly.body("""
                %wide = OpUConvert %ulong %x
                %high = OpShiftLeftLogical %ulong %wide %u31
                OpSelectionMerge %done None
                OpSwitch %high %done 4294967296 %hit
                %hit = OpLabel
                OpBranch %done
                %done = OpLabel
                %result = OpPhi %uint %u0 %entry %u1 %hit
                """).declarations("%ulong = OpTypeInt 64 0\n%u31 = OpConstant %uint 31");
        assertArrayEquals(new int[] {0, 0, 1, 0}, Shaders.run(assembly.words(), 0, 1, 2, 3));
    }

    @Test
    void lanesThatBreakInDifferentIterationsMeetOnlyAtTheMergeBlock() {
        int[] words =
                Sources.glsl("a.comp", Shaders.compute("#extension GL_KHR_shader_subgroup_ballot : require", """
                uint inside;
                for (uint i = 0; ; i++) {
                    if (i == id / 2) { inside = subgroupBallot(true).x; break; }
                }
                words[id] = inside << 4 | subgroupBallot(true).x;
                """));
        assertArrayEquals(new int[] {0x3f, 0x3f, 0xcf, 0xcf}, Shaders.run(words, 0, 0, 0, 0));
    }
}
