package org.bromo.pipeline.compressed;

import java.util.Arrays;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Numeric;

/**
 * A 2D ASTC block in the LDR profile, unpacked. It works out each row when that is first wanted. Illegal blocks and
 * HDR texels are opaque magenta.
 */
final class AstcBlock {
    /** A texel's number is its row, shifted left by this, plus its column. */
    static final int ROW_SHIFT = 4;

    private static final int BITS = 128;
    private static final int MAX_SIDE = 12;

    /** The ASTC specification's scale factor for the weight infill, by a block's width or height. */
    private static final int[] INFILL_SCALES = new int[MAX_SIDE + 1];

    static {
        for (int side = 2; side <= MAX_SIDE; side++) {
            INFILL_SCALES[side] = (1024 + side / 2) / (side - 1);
        }
    }

    private static final int MAX_PARTITIONS = 4;
    private static final int MAX_COLOR_VALUES = 18;
    private static final int ONE = 0xffff;

    /** The colour of an illegal block. Colours have four channels of 16 bits, with red lowest. */
    private static final long ERROR = 0xffff_ffff_0000_ffffL;

    private static final long EACH_CHANNEL = 0x0001_0001_0001_0001L;

    /** The lowest 12 bits of a block of one LDR colour. */
    private static final int VOID_EXTENT = 0xdfc;

    private final long[] texels = new long[MAX_SIDE << ROW_SHIFT];

    /** The grid of weights. It has spare room because the infill reads a row past the grid, with a share of zero. */
    private final byte[] weights = new byte[AstcMode.MAX_WEIGHTS + 2 * (MAX_SIDE + 1)];

    private final byte[] colorValues = new byte[MAX_COLOR_VALUES];

    /** The endpoints of each partition, as {@link AstcEndpoints} gives them. */
    private final long[] endpoints = new long[MAX_PARTITIONS];

    private Format format;
    private long low;
    private long high;
    private AstcMode mode = AstcMode.ILLEGAL;
    private boolean legal;
    private int knownRows;
    private int partitions;
    private int hdrPartitions;

    /** The bits of the channel that takes the second of each pair of weights, if there are pairs. */
    private long secondPlane;

    AstcBlock(Format format, long low, long high) {
        unpack(format, low, high);
    }

    boolean is(Format otherFormat, long otherLow, long otherHigh) {
        return low == otherLow && high == otherHigh && format == otherFormat;
    }

    /** Returns a texel as four 8-bit channels for sRGB, and otherwise as four half floats. */
    long texel(int number) {
        int y = number >> ROW_SHIFT;
        if ((knownRows >> y & 1) == 0) {
            knownRows |= 1 << y;
            decodeRow(y);
        }
        return texels[number];
    }

    /** Reuses this object for another block. */
    void unpack(Format newFormat, long newLow, long newHigh) {
        format = newFormat;
        low = newLow;
        high = newHigh;
        mode = AstcMode.of(bits(0, 11));
        partitions = bits(11, 2) + 1;
        knownRows = 0;
        legal = mode.width() <= format.blockWidth()
                && mode.height() <= format.blockHeight()
                && partitions + mode.planes() <= MAX_PARTITIONS + 1
                && unpackColors();
        if (legal) {
            // The weights run down from the top of the block.
            mode.range().read(Long.reverse(high), Long.reverse(low), mode.weights(), true, weights);
        }
    }

    /** Unpacks the colour endpoints, and returns whether they are legal. */
    private boolean unpackColors() {
        int start = partitions == 1 ? 17 : 29;
        int end = BITS - mode.range().length(mode.weights());
        int modes = partitions == 1 ? bits(13, 4) : bits(25, 4) * 0x1111;
        if (partitions > 1 && bits(23, 2) != 0) {
            int overflow = 3 * partitions - 4;
            end -= overflow;
            modes = ownModes(bits(25, 4) | bits(end, overflow) << 4);
        }
        end -= 2 * (mode.planes() - 1);
        secondPlane = (long) ONE << (16 * bits(end, 2));

        int count = 0;
        for (int i = 0; i < partitions; i++) {
            count += AstcEndpoints.values(modes >> (4 * i) & 15);
        }
        AstcRange range = count > MAX_COLOR_VALUES ? null : AstcRange.finestForColors(count, end - start);
        if (range == null) {
            return false;
        }
        range.read(AstcRange.window(low, high, start), high >>> start, count, false, colorValues);
        hdrPartitions = 0;
        int first = 0;
        for (int i = 0; i < partitions; i++) {
            int endpointMode = modes >> (4 * i) & 15;
            hdrPartitions |= AstcEndpoints.isHdr(endpointMode) ? 1 << i : 0;
            endpoints[i] = AstcEndpoints.decode(endpointMode, colorValues, first);
            first += AstcEndpoints.values(endpointMode);
        }
        return true;
    }

    /**
     * Returns each partition's endpoint mode as a hexadecimal digit. The field has a bit of each one's class, and after
     * those two more bits of each.
     */
    private int ownModes(int field) {
        int modes = 0;
        for (int i = 0; i < partitions; i++) {
            int modeClass = bits(23, 2) - 1 + (field >> i & 1);
            modes |= (modeClass << 2 | (field >> (partitions + 2 * i) & 3)) << (4 * i);
        }
        return modes;
    }

    private void decodeRow(int y) {
        int first = y << ROW_SHIFT;
        int width = format.blockWidth();
        if (!legal) {
            Arrays.fill(texels, first, first + width, encode(isVoidExtent() ? high : ERROR));
            return;
        }
        int row = inGrid(y, format.blockHeight(), mode.height());
        for (int x = 0; x < width; x++) {
            int partition = partitions == 1 ? 0 : AstcPartitions.select(format, bits(13, 10), partitions, x, y);
            boolean hdr = (hdrPartitions >> partition & 1) != 0;
            texels[first + x] = hdr ? encode(ERROR) : blend(endpoints[partition], inGrid(x, width, mode.width()), row);
        }
    }

    /** Interpolates all four channels at once, in 64ths of a level. */
    private long blend(long ends, int column, int row) {
        long from = ends & (0xff * EACH_CHANNEL);
        long change = (ends >> 8 & (0xff * EACH_CHANNEL)) - from;
        long sums = from * 64 + change * infill(column, row, 0);
        if (mode.planes() == 2) {
            sums = (sums & ~secondPlane) | ((from * 64 + change * infill(column, row, 1)) & secondPlane);
        }
        // An sRGB end widens to the middle of its level, and any other by repeating its bits.
        if (isSrgb()) {
            return encode((sums + 32 * EACH_CHANNEL) << 2);
        }
        return encode(sums * 4 + ((sums + 32 * EACH_CHANNEL) >> 6 & (0xff * EACH_CHANNEL)));
    }

    /** A texel's place among the weights, in 16ths. */
    private static int inGrid(int texel, int side, int gridSide) {
        return (texel * INFILL_SCALES[side] * (gridSide - 1) + 32) >> 6;
    }

    /** Interpolates a weight by the ASTC specification's "Weight Infill". */
    private int infill(int column, int row, int plane) {
        int step = mode.planes();
        int above = ((column >> 4) + (row >> 4) * mode.width()) * step + plane;
        int below = above + mode.width() * step;
        int across = column & 15;
        int down = row & 15;
        int both = (across * down + 8) >> 4;
        int top = weights[above] * (16 - across - down + both) + weights[above + step] * (across - both);
        return (top + weights[below] * (down - both) + weights[below + step] * both + 8) >> 4;
    }

    private long encode(long color) {
        if (isSrgb()) {
            long bytes = color >>> 8 & (0xff * EACH_CHANNEL);
            long pairs = bytes | bytes >>> 8;
            return (pairs & ONE) | (pairs >>> 16 & 0xffff0000L);
        }
        long texel = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 16) {
            texel |= (long) half((int) (color >> shift) & ONE) << shift;
        }
        return texel;
    }

    /** The half float of a number of 65,536ths, rounded down. All ones stand for 1. */
    private static int half(int fraction) {
        int normal = Float.floatToRawIntBits(fraction == ONE ? ONE + 1 : fraction) >> 13;
        return fraction < 4 ? fraction << 8 : normal + ((15 - 16 - Float.MAX_EXPONENT) << 10);
    }

    /** Whether this is a legal void-extent block, whose extent must be all ones or have some area. */
    private boolean isVoidExtent() {
        boolean hasArea = bits(12, 13) < bits(25, 13) && bits(38, 13) < bits(51, 13);
        return bits(0, 12) == VOID_EXTENT && (hasArea || low >> 12 == -1);
    }

    private boolean isSrgb() {
        return format.numeric() == Numeric.SRGB;
    }

    private int bits(int position, int count) {
        return (int) AstcRange.window(low, high, position) & ((1 << count) - 1);
    }
}
