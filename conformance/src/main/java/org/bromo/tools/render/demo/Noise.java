package org.bromo.tools.render.demo;

import java.nio.ByteBuffer;

/** Value noise from 0 to 1 that repeats with a chosen period. */
public final class Noise {
    public static final int TEXTURE_SIDE = 256;

    /** A period that nothing in the scene reaches. */
    private static final int ENDLESS = 1 << 16;

    private Noise() {}

    /** A tiling RGBA texture whose channels are four unrelated fractals. */
    public static ByteBuffer texture() {
        ByteBuffer texels = ByteBuffer.allocate(4 * TEXTURE_SIDE * TEXTURE_SIDE);
        for (int i = 0; i < texels.limit(); i++) {
            double x = (i / 4 % TEXTURE_SIDE) * 8.0 / TEXTURE_SIDE;
            double y = Math.floorDiv(i, 4 * TEXTURE_SIDE) * 8.0 / TEXTURE_SIDE;
            texels.put(i, (byte) Math.round(255 * fractal(x, y, 5, 8, i % 4)));
        }
        return texels;
    }

    static double fractal(double x, double y, int octaves) {
        return fractal(x, y, octaves, ENDLESS, 0);
    }

    private static double fractal(double x, double y, int octaves, int period, int seed) {
        double sum = 0.5;
        for (int octave = 0; octave < octaves; octave++) {
            int scale = 1 << octave;
            sum += (value(x * scale, y * scale, period * scale, seed * 8 + octave) - 0.5) / (2 * scale);
        }
        return sum;
    }

    /** Returns ridged noise, which has sharp crests at 1 and round valleys between them. */
    static double ridge(double x, double y) {
        return 1 - Math.abs(2 * value(x, y, ENDLESS, 99) - 1);
    }

    private static double value(double x, double y, int period, int seed) {
        int column = (int) Math.floor(x);
        int row = (int) Math.floor(y);
        double across = ease(x - column);
        int mask = period - 1;
        double near = mix(hash(column & mask, row & mask, seed), hash((column + 1) & mask, row & mask, seed), across);
        row = (row + 1) & mask;
        double far = mix(hash(column & mask, row, seed), hash((column + 1) & mask, row, seed), across);
        return mix(near, far, ease(y - Math.floor(y)));
    }

    private static double hash(int x, int y, int seed) {
        int bits = x * 0x2c1b3c6d + y * 0x297a2d39 + seed * 0x1b873593;
        bits = (bits ^ bits >>> 15) * 0x85ebca6b;
        bits = (bits ^ bits >>> 13) * 0xc2b2ae35;
        return (bits >>> 8) * 0x1p-24;
    }

    static double ease(double t) {
        double clamped = t < 0 ? 0 : t > 1 ? 1 : t;
        return clamped * clamped * (3 - 2 * clamped);
    }

    private static double mix(double from, double to, double share) {
        return from + (to - from) * share;
    }
}
