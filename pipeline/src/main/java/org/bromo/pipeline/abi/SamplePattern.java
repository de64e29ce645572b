package org.bromo.pipeline.abi;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * The locations of a pixel's samples (Vulkan, "Multisampling"), in sixteenths of a pixel from its top left corner. Each
 * coordinate has one hexadecimal digit for each sample, from the right.
 */
public record SamplePattern(int samples, int digitsX, int digitsY) {
    public static final int MAX_SAMPLES = 8;

    /** The bits of a coordinate. */
    public static final int BITS = 4;

    public static final SamplePattern CENTRE = new SamplePattern(1, 0x8, 0x8);
    private static final SamplePattern TWO = new SamplePattern(2, 0x4c, 0x4c);
    private static final SamplePattern FOUR = new SamplePattern(4, 0xa2e6, 0xea62);
    private static final SamplePattern EIGHT = new SamplePattern(8, 0xfb135d79, 0x1f7d39b5);

    /** Returns Vulkan's standard locations. A pipeline that never draws may have any count, which gets no locations. */
    public static SamplePattern standard(int samples) {
        return switch (samples) {
            case 1 -> CENTRE;
            case 2 -> TWO;
            case 4 -> FOUR;
            case 8 -> EIGHT;
            default -> new SamplePattern(samples, 0, 0);
        };
    }

    /** Returns the digit that is nearest to a coordinate in pixels. */
    public static int digit(float coordinate) {
        return Math.clamp(Math.round(coordinate * 16), 0, 15);
    }

    public boolean isStandard() {
        SamplePattern standard = standard(samples);
        return digitsX == standard.digitsX && digitsY == standard.digitsY;
    }

    /** Returns a sample's x. The index of a sample that does not exist wraps around. */
    public int x(int sample) {
        return digitsX >>> (BITS * (sample & (samples - 1))) & 15;
    }

    public int y(int sample) {
        return digitsY >>> (BITS * (sample & (samples - 1))) & 15;
    }

    /** Builds one coordinate of a sample of the draw's pattern, as a float from 0 to 1. */
    public static Value position(Builder b, int axis, Value sample) {
        Value shift = b.mul(b.and(sample, b.add(b.input(Ports.SAMPLE_COUNT), -1)), BITS);
        Value digit = b.and(b.shr(b.input(Ports.SAMPLE_LOCATIONS.get(axis % 2)), shift), 15);
        return b.mul(b.convert(Type.F32, digit), 1.0 / 16);
    }
}
