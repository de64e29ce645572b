package org.bromo.rasterizer.fragment;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.state.DepthStencil;
import org.junit.jupiter.api.Test;

class StencilFaceTest {
    private static final int[] VALUES = {0, 1, 2, 0x7f, 0x80, 0x81, 0xfe, 0xff};

    /** The operations in the order of {@code VkCompareOp}. */
    private static boolean passes(int compare, int a, int b) {
        return new boolean[] {false, a < b, a == b, a <= b, a > b, a != b, a >= b, true}[compare];
    }

    /** The operations in the order of {@code VkStencilOp}. */
    private static int updated(int op, int old, int reference) {
        return new int[] {old, 0, reference, Math.min(old + 1, 255), Math.max(old - 1, 0), ~old, old + 1, old - 1}[op];
    }

    private static int value(Random random) {
        return random.nextBoolean() ? VALUES[random.nextInt(VALUES.length)] : random.nextInt(256);
    }

    @Test
    void everySampleOfARowIsTestedAndUpdatedAsTheSpecificationSays() {
        Random random = new Random(1);
        long row = Native.allocate(Long.SIZE);
        for (int trial = 0; trial < 20_000; trial++) {
            int[] ops = random.ints(4, 0, 8).toArray();
            int compareMask = random.nextBoolean() ? -1 : random.nextInt();
            int writeMask = random.nextBoolean() ? -1 : random.nextInt();
            int reference = value(random) | random.nextInt(2) << 8;
            long samples = random.nextLong() >>> random.nextInt(64) << random.nextInt(64);
            long deepEnough = random.nextLong();
            byte[] expected = new byte[Long.SIZE];
            long passed = 0;
            for (int column = 0; column < Long.SIZE; column++) {
                int old = value(random);
                Native.putByte(row + column, (byte) old);
                boolean covered = (samples >>> column & 1) != 0;
                boolean passes = passes(ops[3], reference & compareMask & 0xff, old & compareMask);
                int op = !covered ? 0 : !passes ? ops[0] : (deepEnough >>> column & 1) != 0 ? ops[1] : ops[2];
                expected[column] = (byte) ((updated(op, old, reference) & writeMask) | (old & ~writeMask));
                passed |= covered && passes ? 1L << column : 0;
            }
            StencilFace face = new StencilFace(
                    new DepthStencil.Stencil(ops[0], ops[1], ops[2], ops[3], compareMask, writeMask, reference));
            assertEquals(passed, face.test(row, samples, reference));
            face.finish(row, passed, passed & deepEnough, reference);
            byte[] stored = new byte[Long.SIZE];
            Native.read(row, stored, 0, stored.length);
            assertArrayEquals(expected, stored);
        }
        Native.free(row);
    }
}
