package org.bromo.pipeline.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.bromo.pipeline.schedule.Schedule;
import org.bromo.pipeline.shader.Shaders;
import org.bromo.pipeline.spirv.Sources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each shader here would hang in pure lockstep. The workgroup has eight subgroups of eight. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BatchSplitterTest {
    private static int[] module(String declarations, String body) {
        return module(64, declarations, body);
    }

    private static int[] module(int invocations, String declarations, String body) {
        return Sources.glsl("a.comp", """
                #version 460
                #extension GL_KHR_shader_subgroup_arithmetic : require
                #extension GL_KHR_memory_scope_semantics : require
                layout(local_size_x = %d) in;
                layout(binding = 0) coherent buffer Words { uint lock; uint sum; uint words[]; };
                %s
                void main() { uint id = gl_LocalInvocationIndex;
                %s
                }""".formatted(invocations, declarations, body));
    }

    private static int[] run(String declarations, String body) {
        return Shaders.run(module(declarations, body), new int[66]);
    }

    private static int[] words(int[] buffer) {
        return Arrays.copyOfRange(buffer, 2, buffer.length);
    }

    @Test
    void aSubgroupStaysTogetherWhileItsLeaderWaitsForALock() {
        int[] buffer = run("", """
                uint kept = id * 3;
                for (uint round = 0; round < 5; round++) {
                    if (subgroupElect()) { while (atomicCompSwap(lock, 0, 1) != 0) {} }
                    uint all = subgroupAdd(id);
                    if (subgroupElect()) { sum += all; atomicExchange(lock, 0); }
                    kept += round;
                }
                words[id] = kept;""");
        assertEquals(5 * 63 * 32, buffer[1]);
        assertArrayEquals(IntStream.range(0, 64).map(id -> id * 3 + 10).toArray(), words(buffer));
    }

    @Test
    void aSubgroupWithMissingInvocationsStillReducesAfterALock() {
        int[] module = module(20, "", """
                if (subgroupElect()) {
                    while (atomicCompSwap(lock, 0, 1) != 0) {}
                    sum++;
                    atomicExchange(lock, 0);
                }
                words[id] = subgroupAdd(1);""");
        int[] buffer = Shaders.run(module, new int[22]);
        assertEquals(3, buffer[1]);
        assertArrayEquals(IntStream.range(0, 20).map(id -> id < 16 ? 8 : 4).toArray(), words(buffer));
    }

    @Test
    void whatALockReturnsMayPassThroughAPrivateArray() {
        int[] buffer = run("", """
                uint seen[40];
                seen[id % 40] = 1;
                while (seen[id % 40] != 0) { seen[id % 40] = atomicCompSwap(lock, 0, 1); }
                sum++;
                atomicExchange(lock, 0);""");
        assertEquals(64, buffer[1]);
    }

    @Test
    void singleInvocationsMayTakeALockIfTheyDoNotCooperate() {
        int[] buffer = run("", """
                uint own[40];
                own[id % 40] = id;
                while (atomicExchange(lock, 1) != 0) {}
                words[sum++] = own[id % 40];
                atomicExchange(lock, 0);""");
        assertArrayEquals(
                IntStream.range(0, 64).toArray(),
                Arrays.stream(words(buffer)).sorted().toArray());
    }

    @Test
    void aBarrierWaitsForEverySplit() {
        int[] buffer = run("shared uint taken; shared uint total;", """
                for (uint round = 0; round < 3; round++) {
                    if (subgroupElect()) {
                        while (atomicCompSwap(taken, 0, 1) != 0) {}
                        total += gl_SubgroupID;
                        atomicExchange(taken, 0);
                    }
                    barrier();
                    words[id] += total;
                    barrier();
                }""");
        assertArrayEquals(IntStream.generate(() -> 28 * 6).limit(64).toArray(), words(buffer));
    }

    @Test
    void subgroupsMayWaitForLaterOnes() {
        int[] buffer = run("", """
                while (atomicLoad(lock, gl_ScopeDevice, 0, 0) != 7 - gl_SubgroupID) {}
                words[id] = sum;
                subgroupBarrier();
                if (subgroupElect()) { sum += 10; atomicAdd(lock, 1); }""");
        assertArrayEquals(IntStream.range(0, 64).map(id -> 70 - id / 8 * 10).toArray(), words(buffer));
    }

    @Test
    void aFlagMayBeSetOnTheOtherSideOfABranch() {
        int[] buffer = run("shared uint first; shared uint second;", """
                if (gl_SubgroupID != 3) {
                    while (first == 0) { memoryBarrierShared(); }
                    while (second == 0) { memoryBarrierShared(); }
                } else {
                    first = 1;
                    second = 5;
                }
                words[id] = second + subgroupAdd(1);""");
        assertArrayEquals(IntStream.generate(() -> 13).limit(64).toArray(), words(buffer));
    }

    @Test
    void aSearchMayWaitForASlotThatIsFilledAfterTheLoop() {
        int[] buffer = run("", """
                uint slot = 0;
                while (true) {
                    uint seen = atomicCompSwap(words[slot], 0, 1);
                    if (seen == 0) { break; }
                    if (seen != 1) { slot++; }
                }
                atomicExchange(words[slot], id + 2);""");
        assertArrayEquals(
                IntStream.range(2, 66).toArray(),
                Arrays.stream(words(buffer)).sorted().toArray());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "do { seen[id] = atomicCompSwap(lock, 0, 1); } while (seen[id] != 0); seen[id] = ++sum; lock = 0;",
                "uint ticket = atomicAdd(lock, 1); while (sum != ticket) { memoryBarrierBuffer(); } seen[id] = ++sum;"
            })
    void aLockMayGoThroughMemoryThatIsNotCoherent(String body) {
        int[] module = Sources.glsl("a.comp", """
                #version 460
                layout(local_size_x = 64) in;
                layout(binding = 0) buffer Words { uint lock; uint sum; uint seen[]; };
                void main() { uint id = gl_LocalInvocationIndex; %s }""".formatted(body));
        assertArrayEquals(
                IntStream.rangeClosed(1, 64).toArray(),
                Arrays.stream(words(Shaders.run(module, new int[66]))).sorted().toArray());
    }

    @Test
    void aLoopThatDoesNotDependOnItsAtomicsGetsNoCodeForWaiting() {
        int[] module = module("", "for (uint i = 0; i < id; i++) { words[id] += atomicAdd(sum, 1); }");
        assertFalse(new Schedule(Shaders.compile(module).routine().program(), 8).mayWait);
    }
}
