package org.bromo.pipeline.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.bromo.pipeline.ir.Arithmetic;
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.jdk.Native;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Compares the fast forms of accesses with a model that takes one lane and one word at a time. */
class AccessFormsTest {
    private static final int BYTES = 4 * GatherTest.WORDS;
    private static final int ROUNDS = 4000;

    private final Random random = new Random(3);
    private final RegisterFile registers = new RegisterFile();
    private final LiveLanes lanes = new LiveLanes();
    private final ByteBuffer model = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final int[] mask = registers.ints(Port.ACTIVE);
    private final long[] bases = registers.longs(Port.varying("bases", Type.I64, 1));
    private final int[] limits = registers.ints(Port.varying("limits", Type.I32, 1));
    private final long[] wide = registers.longs(Port.varying("wide", Type.I64, 2));
    private final Object[] words = new Object[4];
    private int[] offsets;
    private long memory;
    private boolean ownRanges;
    private int displacement;

    @BeforeAll
    @Timeout(300)
    static void promoteTheVectorLoops() throws InterruptedException {
        for (SharedVectorCode code : List.of(
                Gather.SIMD_LOADS,
                ScatteredLoads.SIMD_WORDS,
                Gather.SIMD_NARROW,
                ScatteredLoads.SIMD_OUTSIDE,
                ScatteredLoads.SIMD_QUADS,
                StridedLoads.SIMD_WORDS,
                StridedLoads.SIMD_PAIRS,
                StridedLoads.SIMD_QUADS,
                Scatter.SIMD_WORDS,
                Scatter.SIMD_PAIRS,
                Scatter.SIMD_QUADS,
                Scatter.SIMD_ROWS,
                CrossLane.SIMD)) {
            while (Cpu.VECTOR_LANES >= 8 && !code.isReady(1 << 24)) {
                Thread.sleep(10);
            }
        }
    }

    @BeforeEach
    void mapMemory() throws Throwable {
        memory = GatherTest.guarded();
        random.nextBytes(model.array());
        Native.write(model.array(), 0, memory, BYTES);
    }

    /** Makes up an access: mostly a regular one, with a few lanes that leave its stride, its range or its mask. */
    private void choose() {
        lanes.cover(0, random.nextInt(1, 200), random.nextBoolean() ? 8 : 16);
        int stride = new int[] {0, 1, 2, 4, 4, 8, 8, 12, 16, 16, 48}[random.nextInt(11)];
        int run = 8 << random.nextInt(4);
        int alignment = -(1 << random.nextInt(5));
        boolean strays = random.nextBoolean();
        boolean ragged = random.nextBoolean();
        boolean differ = random.nextBoolean();
        ownRanges = random.nextInt(4) == 0;
        offsets = registers.ints(Port.varying("offsets", Type.I32, 2));
        for (int lane = 0, start = 0; lane < lanes.count(); lane++) {
            if (lane % run == 0) {
                start = (strays ? random.nextInt(-64, BYTES) : random.nextInt(64, 900)) & alignment;
            }
            offsets[lane] = strays && random.nextInt(150) == 0 ? random.nextInt() : start + lane % run * stride;
            mask[lane] = ragged && random.nextInt(lane < 32 ? 100 : 3) == 0 ? 0 : -1;
            int skipped = ownRanges && (differ || mask[lane] == 0) ? 8 * random.nextInt(3) : 0;
            bases[lane] = memory + skipped;
            limits[lane] = BYTES - skipped;
        }
        if (random.nextInt(10) == 0) {
            offsets = RegisterFile.LANE_OFFSETS;
        }
        displacement = random.nextInt(8) == 0 ? 4 * random.nextInt(GatherTest.WORDS) : 4 * random.nextInt(-8, 9);
        for (int word = 0; word < 4; word++) {
            Port port = Port.varying("word", random.nextBoolean() ? Type.I32 : Type.F32, 4 + word);
            words[word] = registers.register(port);
            for (int lane = 0; lane < lanes.count(); lane++) {
                Native.setWord(words[word], lane, random.nextInt());
                wide[lane] = random.nextLong();
            }
        }
    }

    /** Returns where in the model a lane's access lies, or -1 if it is out of range. */
    private int place(int lane, int further, int bytes) {
        long offset = Integer.toUnsignedLong(offsets[lane] + displacement + further);
        return offset + bytes <= limits[lane] ? (int) (bases[lane] - memory + offset) : -1;
    }

    private long read(int at, int bytes) {
        return at < 0
                ? 0
                : switch (bytes) {
                    case 1 -> model.get(at) & 0xff;
                    case 2 -> model.getChar(at);
                    case 4 -> model.getInt(at);
                    default -> model.getLong(at);
                };
    }

    private void write(int at, int bytes, long bits) {
        for (int i = 0; at >= 0 && i < bytes; i++) {
            model.put(at + i, (byte) (bits >> (8 * i)));
        }
    }

    private void assertMemoryIsTheModel() {
        byte[] held = new byte[BYTES];
        Native.read(memory, held, 0, BYTES);
        assertArrayEquals(model.array(), held);
    }

    private void beginScatter(boolean toPrivate) {
        if (ownRanges) {
            registers.scatter.begin(bases, limits, offsets, mask, lanes, toPrivate);
        } else {
            registers.scatter.begin(memory, BYTES, offsets, mask, lanes, toPrivate);
        }
    }

    @Test
    void loadsGiveEachLaneItsOwnBytesOrZero() {
        for (int round = 0; round < 3 * ROUNDS; round++) {
            choose();
            int count = random.nextInt(1, 5);
            int bytes = count > 1 ? 4 : 1 << random.nextInt(4);
            words[0] = bytes == 8 ? wide : bytes < 4 ? registers.ints(Port.varying("narrow", Type.I32, 3)) : words[0];
            if (ownRanges) {
                registers.gather.begin(bases, limits, offsets, mask, lanes, count);
            } else {
                registers.gather.begin(memory, BYTES, offsets, lanes, count);
            }
            if (count == 4) {
                registers.gather.quad(words[0], words[1], words[2], words[3], displacement);
            } else if (count == 3) {
                registers.gather.triple(words[0], words[1], words[2], displacement);
            } else if (count == 2) {
                registers.gather.pair(words[0], words[1], displacement);
            } else if (bytes == 8) {
                registers.gather.wide(wide, displacement);
            } else {
                registers.gather.words(words[0], displacement, bytes);
            }
            for (int lane = 0; lane < lanes.count(); lane++) {
                for (int word = 0; word < count && (mask[lane] != 0 || !ownRanges); word++) {
                    assertEquals(read(place(lane, 4 * word, bytes), bytes), RegisterBits.get(words[word], lane));
                }
            }
        }
    }

    @Test
    void storesLeaveWhatTheLastLaneOfTheLastWordStored() {
        for (int round = 0; round < ROUNDS; round++) {
            choose();
            int count = 1 << random.nextInt(3);
            int bytes = count > 1 ? 4 : 1 << random.nextInt(4);
            words[0] = bytes == 8 ? wide : words[0];
            beginScatter(random.nextInt(4) == 0);
            if (count == 4) {
                registers.scatter.quad(words[0], words[1], words[2], words[3], displacement);
            } else if (count == 2) {
                registers.scatter.pair(words[0], words[1], displacement);
            } else {
                registers.scatter.store(words[0], displacement, bytes);
            }
            for (int word = 0; word < count; word++) {
                for (int lane = 0; lane < lanes.count(); lane++) {
                    long bits = bytes == 8 ? wide[lane] : Native.word(words[word], lane);
                    write(mask[lane] == 0 ? -1 : place(lane, 4 * word, bytes), bytes, bits);
                }
            }
            assertMemoryIsTheModel();
        }
    }

    @Test
    void atomicsTakeTheirTurnsInTheOrderOfTheLanes() {
        for (int round = 0; round < ROUNDS; round++) {
            choose();
            Atomic kind = Atomic.values()[random.nextInt(Atomic.values().length)];
            Type integer = random.nextBoolean() ? Type.I32 : Type.I64;
            Type type = kind == Atomic.ADD && random.nextBoolean() ? integer.floating() : integer;
            int bytes = type.bytes();
            Object data = type.isWide() ? wide : registers.ints(Port.varying("word", Type.I32, 4));
            Object comparands = registers.register(Port.varying("comparands", integer, 8));
            Object results = registers.register(Port.varying("results", integer, 9));
            long[] expected = new long[lanes.count()];
            for (int lane = 0; lane < expected.length; lane++) {
                int at = place(lane, 0, bytes);
                at = mask[lane] == 0 || at % bytes != 0 ? -1 : at;
                long old = read(at, bytes);
                long given = RegisterBits.get(data, lane);
                boolean matches = random.nextBoolean();
                RegisterBits.set(comparands, lane, matches ? old : ~old);
                expected[lane] = old;
                write(
                        at,
                        bytes,
                        switch (kind) {
                            case EXCHANGE -> given;
                            case COMPARE_EXCHANGE -> matches ? given : old;
                            default -> Arithmetic.evaluate(Op.valueOf(kind.name()), type, type, old, given, 0);
                        });
            }
            beginScatter(false);
            registers.scatter.atomic(
                    results, data, comparands, displacement, new AtomicUpdates(kind, type, random.nextBoolean()));
            for (int lane = 0; lane < expected.length; lane++) {
                assertEquals(expected[lane], RegisterBits.get(results, lane), kind + " " + type);
            }
            assertMemoryIsTheModel();
        }
    }

    @Test
    void shufflesAndBallotsStayInTheirSubgroups() {
        int[] ballots = registers.ints(Port.varying("ballots", Type.I32, 3));
        for (int round = 0; round < 200; round++) {
            choose();
            int size = 4 << random.nextInt(4);
            int end = lanes.count() & -size;
            CrossLane.shuffle(words[0], words[1], offsets, size, 0, end);
            CrossLane.ballot(ballots, mask, size, 0, end);
            for (int lane = 0; lane < end; lane++) {
                int first = lane / size * size;
                assertEquals(
                        Native.word(words[1], first + Math.floorMod(offsets[lane], size)), Native.word(words[0], lane));
                for (int bit = 0; bit < Integer.SIZE; bit++) {
                    assertEquals(bit < size ? -mask[first + bit] : 0, ballots[lane] >> bit & 1);
                }
            }
        }
    }

    @Test
    void aLargePrivateMemoryIsZeroedWhereItWasWrittenAndNowhereElse() {
        int bytes = 4 * WrittenPages.ZEROED_WHOLE;
        long large = Native.allocate(bytes);
        int[] held = new int[bytes / 4];
        for (int round = 0; round < 200; round++) {
            choose();
            Native.putInt(large + bytes - 4, 7);
            int[] aligned =
                    Arrays.stream(offsets).map(offset -> offset & 0x7ffc).toArray();
            registers.scatter.begin(
                    large, bytes, offsets == RegisterFile.LANE_OFFSETS ? offsets : aligned, mask, lanes, true);
            registers.scatter.store(words[0], 4 * random.nextInt(bytes / 8), 4);
            registers.scatter.privatePages.zero(large, bytes);
            Native.read(large, held, 0, held.length);
            assertArrayEquals(
                    new int[] {7}, Arrays.stream(held).filter(word -> word != 0).toArray());
        }
        Native.free(large);
    }
}
