package org.bromo.pipeline.fuzz;

import java.util.Random;
import org.bromo.pipeline.ir.Type;

/** Random numbers, most of them from the edges of their type. */
final class Literals {
    private static final long[] INTEGERS = {
        0,
        1,
        -1,
        2,
        31,
        32,
        64,
        0xffff,
        0x1000001,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        0xffffffffL,
        Long.MAX_VALUE,
        Long.MIN_VALUE,
        0x8000008000000001L
    };

    private static final double[] REALS = {
        0,
        1,
        2,
        0.5,
        1.5,
        0.1,
        65520,
        0x1p-24,
        0x1p31,
        0x1p32,
        0x1p63,
        0x1p64,
        Double.NaN,
        Double.POSITIVE_INFINITY,
        Float.MIN_VALUE,
        Float.MIN_NORMAL,
        Float.MAX_VALUE,
        Double.MIN_VALUE,
        Double.MAX_VALUE
    };

    private Literals() {}

    static long bits(Random random, Type type) {
        if (type == Type.BOOL) {
            return -random.nextInt(2);
        }
        long bits = type.isFloat() ? real(random, type) : integer(random);
        return type.isWide() ? bits : (int) bits;
    }

    private static long integer(Random random) {
        return switch (random.nextInt(6)) {
            case 0 -> random.nextLong();
            case 1 -> 1L << random.nextInt(40);
            case 2, 3 -> INTEGERS[random.nextInt(INTEGERS.length)];
            default -> random.nextInt(-3, 12);
        };
    }

    private static long real(Random random, Type type) {
        long sign = random.nextBoolean() ? 0 : 1L << (8 * type.bytes() - 1);
        return switch (random.nextInt(12)) {
            case 0 -> random.nextLong();
            // A NaN with a payload, quiet or signalling.
            case 1 -> sign | Operation.bits(type, Double.POSITIVE_INFINITY) | random.nextInt(1, 1 << 23);
            case 2, 3, 4, 5 -> sign | Operation.bits(type, REALS[random.nextInt(REALS.length)]);
            default -> Operation.bits(type, random.nextDouble(-20, 20));
        };
    }
}
