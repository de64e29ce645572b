package org.bromo.pipeline.runtime;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.util.Arrays;
import java.util.Random;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.jdk.Native;
import org.junit.jupiter.api.Test;

class GatherTest {
    static final int WORDS = 1024;

    /** Maps words that end at a page which no access survives. With pages of 4 KiB they begin at such a page too. */
    static long guarded() throws Throwable {
        Linker linker = Linker.nativeLinker();
        long page = (int) linker.downcallHandle(
                        linker.defaultLookup().findOrThrow("getpagesize"), FunctionDescriptor.of(JAVA_INT))
                .invoke();
        var map = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("mmap"),
                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
        int privateAndAnonymous = 0x22;
        int fixed = 0x10;
        int readAndWrite = 3;
        long middle = (long) map.invoke(0L, 3 * page, 0, privateAndAnonymous, -1, 0L) + page;
        assertEquals(middle, (long) map.invoke(middle, page, readAndWrite, privateAndAnonymous | fixed, -1, 0L));
        return middle + page - 4 * WORDS;
    }

    /** Fills in stretches of equal, neighbouring and scattered offsets, some of which cross the ends of the range. */
    private static void randomOffsets(Random random, int[] offsets) {
        boolean aligned = random.nextBoolean();
        for (int lane = 0; lane < RegisterFile.MAX_LANES; ) {
            int offset = 4 * random.nextInt(-12, WORDS + 4);
            int step = new int[] {0, 0, 4, 4, 20}[random.nextInt(5)];
            int below = random.nextInt(3) == 0 ? 4 * random.nextInt(40) : 0;
            for (int left = aligned ? 16 : random.nextInt(1, 30); left > 0 && lane < RegisterFile.MAX_LANES; left--) {
                offsets[lane] = offset + (lane++ & 2) / 2 * below;
                offset += step;
            }
        }
    }

    private static int content(int word) {
        return word >= 0 && word < WORDS ? (word + 1) * 0x10001 : 0;
    }

    @Test
    @org.junit.jupiter.api.Timeout(300)
    void everyPatternOfOffsetsLoadsWhatEachLaneAsksForAndInTheEndAllocatesNothing() throws Throwable {
        long memory = guarded();
        for (int word = 0; word < WORDS; word++) {
            Native.putInt(memory + 4L * word, content(word));
        }
        Random random = new Random(1);
        RegisterFile registers = new RegisterFile();
        int[] offsets = registers.ints(Port.varying("offsets", Type.I32, 1));
        Object[] targets = {
            registers.ints(Port.varying("to", Type.I32, 2)), registers.floats(Port.varying("to", Type.F32, 2))
        };
        Object[] four = {
            targets[0], targets[1], new float[RegisterFile.MAX_LANES + 16], new int[RegisterFile.MAX_LANES + 16]
        };
        LiveLanes lanes = new LiveLanes();
        for (int warmRounds = 0; warmRounds < 2000 && !Thread.interrupted(); ) {
            warmRounds += (Gather.SIMD_LOADS.isReady(0)
                                    && ScatteredLoads.SIMD_WORDS.isReady(0)
                                    && ScatteredLoads.SIMD_QUADS.isReady(0))
                            || Cpu.VECTOR_LANES < 8
                    ? 1
                    : 0;
            randomOffsets(random, offsets);
            if (random.nextBoolean()) {
                Arrays.setAll(offsets, lane -> Math.clamp(offsets[lane], 12, 4 * WORDS - 48));
            }
            lanes.cover(0, random.nextInt(1, random.nextBoolean() ? 48 : RegisterFile.MAX_LANES), 8);
            int displacement = 4 * random.nextInt(-3, 9);
            int bytes = 1 << random.nextInt(5);
            Object to = targets[bytes < 4 ? 0 : random.nextInt(2)];
            Object next = random.nextBoolean() ? targets[1] : registers.ints(Port.varying("next", Type.I32, 3));
            registers.gather.begin(memory, 4 * WORDS, offsets, lanes, random.nextInt(1, 9));
            if (bytes == 16) {
                registers.gather.quad(four[0], four[1], four[2], four[3], displacement);
            } else if (bytes == 8) {
                registers.gather.pair(targets[0], next, displacement);
            } else {
                registers.gather.words(to, displacement, bytes);
            }
            for (int lane = 0; lane < lanes.count(); lane++) {
                int word = (offsets[lane] + displacement) / 4;
                if (bytes == 16) {
                    for (int i = 0; i < four.length; i++) {
                        assertEquals(content(word + i), RegisterBits.get(four[i], lane));
                    }
                } else if (bytes == 8) {
                    assertEquals(content(word), RegisterBits.get(targets[0], lane));
                    assertEquals(content(word + 1), RegisterBits.get(next, lane));
                } else {
                    assertEquals(content(word) & (-1 >>> (32 - 8 * bytes)), RegisterBits.get(to, lane));
                }
            }
        }
        // Once they are promoted, the vector loops must allocate nothing.
        var threads = (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
        for (int lane = 0; lane < 64; lane++) {
            offsets[lane] = lane < 32 ? 4 * lane : 8;
        }

        int[] mask = registers.ints(Port.ACTIVE);
        Arrays.fill(mask, -1);
        long allocated = 1;
        while (allocated != 0 && !Thread.interrupted()) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int round = 0; round < 100_000; round++) {
                lanes.cover(round / 8 % 2 * 32, 32, 8);
                registers.gather.begin(memory, 4 * WORDS, offsets, lanes, round % 4 + 1);
                registers.gather.words(targets[round / 4 % 2], 0, 4);
                registers.scatter.begin(memory, 4 * WORDS, offsets, mask, lanes, false);
                registers.scatter.store(targets[round / 4 % 2], 0, 4);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertEquals(0, allocated);
    }

    @Test
    void theVectorScatterLeavesWhatTheLastLaneStored() throws Throwable {
        long memory = guarded();
        Random random = new Random(2);
        int[] offsets = new int[RegisterFile.MAX_LANES];
        int[] expected = new int[WORDS];
        for (int round = 0; round < 300; round++) {
            randomOffsets(random, offsets);
            int[] data = random.ints(64).toArray();
            int[] mask = random.ints(64, 0, 40).map(draw -> draw == 0 ? 0 : -1).toArray();
            SimdStores.words(memory, 4 * WORDS - 3, offsets, 0, mask, data, 0, 64);
            for (int lane = 0; lane < 64; lane++) {
                if (mask[lane] != 0 && offsets[lane] >= 0 && offsets[lane] < 4 * WORDS) {
                    expected[offsets[lane] / 4] = data[lane];
                }
            }
        }
        int[] stored = new int[WORDS];
        Native.read(memory, stored, 0, WORDS);
        assertArrayEquals(expected, stored);
    }
}
