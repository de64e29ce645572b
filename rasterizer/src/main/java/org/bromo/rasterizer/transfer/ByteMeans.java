package org.bromo.rasterizer.transfer;

import java.util.Arrays;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Numeric;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;

/**
 * The fast path for the usual resolve, which averages four 8-bit channels and rounds ties up. Rows pass through arrays
 * because C2 vectorises loops over those, and not over native memory.
 */
final class ByteMeans {
    private static final int EVEN_BYTES = 0x00ff00ff;
    private static final Port TEXELS = Port.varying("texels", Type.I32, 1);
    private static final Port EVEN_SUMS = Port.varying("evenSums", Type.I32, 2);
    private static final Port ODD_SUMS = Port.varying("oddSums", Type.I32, 3);

    private ByteMeans() {}

    static boolean fits(Format format) {
        return format.numeric() == Numeric.UNORM && format.bytes() == 4 && format.bits(0) == 8;
    }

    /** Resolves a rectangle. Both surfaces have one layer, and the source is at least as large as the target. */
    static void resolve(RegisterFile registers, Surface from, Surface to) {
        int width = Math.min(to.width(), RegisterFile.MAX_LANES);
        int height = RegisterFile.MAX_LANES / width;
        for (int y = 0; y < to.height(); y += height) {
            for (int x = 0; x < to.width(); x += width) {
                resolveBlock(registers, from, from.address(x, y, 0), to.region(x, y, 0, width, height, 1));
            }
        }
    }

    private static void resolveBlock(RegisterFile registers, Surface from, long source, Surface to) {
        int[] texels = registers.ints(TEXELS);
        int[] even = registers.ints(EVEN_SUMS);
        int[] odd = registers.ints(ODD_SUMS);
        int width = to.width();
        int count = width * to.height();
        int halves = from.samples() / 2 * 0x00010001;
        Arrays.fill(even, 0, count, halves);
        Arrays.fill(odd, 0, count, halves);
        for (int sample = 0; sample < from.samples(); sample++) {
            long start = source + sample * from.samplePitch();
            for (int row = 0; row < to.height(); row++) {
                Native.read(start + (long) row * from.rowPitch(), texels, row * width, width);
            }
            add(texels, even, odd, count);
        }
        divide(texels, even, odd, count, Integer.numberOfTrailingZeros(from.samples()));
        for (int row = 0; row < to.height(); row++) {
            Native.write(texels, row * width, to.address() + (long) row * to.rowPitch(), width);
        }
    }

    private static void add(int[] texels, int[] even, int[] odd, int count) {
        for (int i = 0; i < count; i++) {
            int texel = texels[i];
            even[i] += texel & EVEN_BYTES;
            odd[i] += texel >>> 8 & EVEN_BYTES;
        }
    }

    private static void divide(int[] texels, int[] even, int[] odd, int count, int shift) {
        for (int i = 0; i < count; i++) {
            texels[i] = (even[i] >>> shift & EVEN_BYTES) | (odd[i] >>> shift & EVEN_BYTES) << 8;
        }
    }
}
