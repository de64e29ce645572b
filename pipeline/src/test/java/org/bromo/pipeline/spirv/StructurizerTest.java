package org.bromo.pipeline.spirv;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.bromo.pipeline.shader.Shaders;
import org.junit.jupiter.api.Test;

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
