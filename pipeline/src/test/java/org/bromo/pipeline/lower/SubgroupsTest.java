package org.bromo.pipeline.lower;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.Shaders;
import org.bromo.pipeline.spirv.Sources;
import org.bromo.pipeline.spirv.Specialization;
import org.junit.jupiter.api.Test;

/** Runs subgroup operations at each subgroup size, with seventy invocations of which every third stays out. */
class SubgroupsTest {
    private static final int INVOCATIONS = 70;

    /** What an invocation gets, given the active ones of its subgroup, in order. */
    private interface Model {
        int of(int id, int[] active, int size);
    }

    private static void check(String expression, Model model) {
        int[] words = Sources.glsl("a.comp", """
                #version 460
                #extension GL_KHR_shader_subgroup_arithmetic : require
                #extension GL_KHR_shader_subgroup_ballot : require
                #extension GL_KHR_shader_subgroup_clustered : require
                #extension GL_KHR_shader_subgroup_quad : require
                #extension GL_KHR_shader_subgroup_shuffle_relative : require
                #extension GL_KHR_shader_subgroup_vote : require
                layout(local_size_x = 70) in;
                layout(binding = 0) buffer Words { int words[]; };
                void main() { int id = int(gl_LocalInvocationIndex); if (id % 3 != 0) words[id] = int(EXPRESSION); }
                """.replace("EXPRESSION", expression));
        for (int size : List.of(4, 8, 64)) {
            int[] expected = IntStream.range(0, INVOCATIONS)
                    .map(id -> id % 3 == 0 ? 0 : model.of(id, active(id, size), size))
                    .toArray();
            Shader shader = Shaders.compile(words, Specialization.NONE, size);
            assertArrayEquals(expected, Shaders.run(shader, new int[INVOCATIONS]), expression + " at size " + size);
        }
    }

    private static int[] active(int id, int size) {
        return IntStream.range(0, INVOCATIONS)
                .filter(other -> other / size == id / size && other % 3 != 0)
                .toArray();
    }

    @Test
    void reductionsAndScansCountOnlyActiveInvocations() {
        check("subgroupAdd(id)", (_, active, _) -> IntStream.of(active).sum());
        check("subgroupMin(float(id))", (_, active, _) -> active[0]);
        check(
                "subgroupInclusiveXor(id)",
                (id, active, _) -> IntStream.of(active).filter(x -> x <= id).reduce(0, (a, b) -> a ^ b));
        check(
                "subgroupExclusiveMax(id)",
                (id, active, _) ->
                        IntStream.of(active).filter(x -> x < id).max().orElse(Integer.MIN_VALUE));
        check(
                "subgroupClusteredAdd(id, 4)",
                (id, _, _) -> IntStream.of(active(id, 4)).sum());
    }

    @Test
    void votesAndBallotsSeeOnlyActiveInvocations() {
        check("subgroupElect()", (id, active, _) -> id == active[0] ? 1 : 0);
        check("subgroupAll(id % 3 != 0) && subgroupAllEqual(id / gl_SubgroupSize)", (_, _, _) -> 1);
        check("subgroupBallotFindMSB(subgroupBallot(true))", (_, active, size) -> active[active.length - 1] % size);
        check(
                "subgroupBallotExclusiveBitCount(subgroupBallot(true))",
                (id, active, _) -> Arrays.binarySearch(active, id));
        check("subgroupBallotBitCount(gl_SubgroupGtMask)", (id, _, size) -> size - 1 - id % size);
    }

    @Test
    void anInvocationThatIsNotActiveGivesZero() {
        check("subgroupBroadcastFirst(id)", (_, active, _) -> active[0]);
        check("subgroupQuadSwapVertical(id)", (id, active, _) -> Arrays.binarySearch(active, id ^ 2) >= 0 ? id ^ 2 : 0);
        check(
                "subgroupShuffleUp(id, id % 2)",
                (id, active, _) -> Arrays.binarySearch(active, id & ~1) >= 0 ? id & ~1 : 0);
    }
}
