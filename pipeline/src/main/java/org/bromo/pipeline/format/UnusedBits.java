package org.bromo.pipeline.format;

import org.bromo.pipeline.ir.Expressions;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * The low bits of {@code R10X6}, {@code R12X4} and their kin. "Format Definition" calls them unused, but other drivers treat
 * such a channel as one of 16 bits, and libplacebo keeps its video at the low end. So in small values Bromo takes
 * them as a fraction of a level. Reads and writes agree on which are small, so a texel that passes through a shader keeps
 * its level whatever those bits hold.
 */
public final class UnusedBits {
    /** The most bits that video has when it leaves a channel's high bits empty. */
    private static final int LOW_END_BITS = 14;

    private static final int BOTH_HALVES = 0x1_0001;

    private UnusedBits() {}

    static Value decode(Expressions e, Format format, Value[] words, int channel) {
        int highest = 0x1_0000 - (1 << format.unusedBits());
        return Texels.quotient(e, e.convert(Type.F32, fixedPoint(e, format, words, channel)), highest);
    }

    /**
     * Returns a channel as a float that counts levels. It uses an FMA because a plain product would be contracted into
     * the blend equation in place of another, and so change its rounding.
     */
    static Value levels(Expressions e, Format format, Value[] words, int channel) {
        Value number = e.convert(Type.F32, fixedPoint(e, format, words, channel));
        return e.fma(number, e.f32(1f / (1 << format.unusedBits())), e.f32(0));
    }

    /** The 16 bits of a channel, with the unused ones zero unless the value is small. */
    private static Value fixedPoint(Expressions e, Format format, Value[] words, int channel) {
        int shift = format.shift(channel) - format.unusedBits();
        Value all = e.and(e.shr(words[shift / 32], shift % 32), 0xffff);
        return e.select(e.lt(all, e.i32(1 << LOW_END_BITS)), all, cleared(e, format, all));
    }

    /**
     * The bits to write for a channel, in their place in its word. Only a value so small that it may be meant for the
     * low end keeps its fraction. Its level is then the one below, which "Conversion From Floating-Point to Normalized
     * Fixed-Point" allows.
     *
     * @param levels the value, as a float that counts levels
     * @param nearest its nearest level, in its place
     */
    public static Value keepFraction(Expressions e, Format format, int channel, Value levels, Value nearest) {
        int unused = format.unusedBits();
        if (unused == 0) {
            return nearest;
        }
        Value sum = e.fma(e.max(levels, e.f32(0)), e.f32(1 << unused), e.f32(Texels.ROUND_UNSIGNED));
        Value placed = e.shl(e.and(e.rawBits(sum), 0xffff), (format.shift(channel) - unused) % 32);
        return e.select(e.lt(levels, e.f32(1 << (LOW_END_BITS - unused))), placed, nearest);
    }

    /** A word of a texel with the unused bits zero. */
    public static Value cleared(Expressions e, Format format, Value word) {
        return e.and(word, ~(((1 << format.unusedBits()) - 1) * BOTH_HALVES));
    }

    /** A word that was just encoded, with each channel at its nearest level. */
    public static Value rounded(Expressions e, Format format, Value word) {
        return cleared(e, format, e.add(word, (1 << format.unusedBits() >> 1) * BOTH_HALVES));
    }
}
