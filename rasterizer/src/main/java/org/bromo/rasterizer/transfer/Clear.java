package org.bromo.rasterizer.transfer;

import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;

/** A clear value, packed once. It fills all samples of surfaces in its format. */
public final class Clear {
    /** The pattern repeats the texel for the width of a tile. */
    private static final int PATTERN_TEXELS = 64;

    private final int texelBytes;
    private final byte[] pattern;

    /** Takes the integers, or the bits of the floats, of a {@code VkClearValue}: four, or one for depth or stencil. */
    public Clear(Format format, int... channels) {
        int[] words = Texels.pack(format, channels);
        texelBytes = format.bytes();
        pattern = new byte[PATTERN_TEXELS * texelBytes];
        for (int i = 0; i < texelBytes; i++) {
            pattern[i] = (byte) (words[i / 4] >> (i % 4 * 8));
        }
        for (int filled = texelBytes; filled < pattern.length; filled *= 2) {
            System.arraycopy(pattern, 0, pattern, filled, filled);
        }
    }

    /** Fills a whole surface, on all workers. */
    public void fill(Surface surface) {
        new Transfer(surface) {
            @Override
            void rows(RegisterFile registers, int y, int count, int layer) {
                fill(surface, 0, y, surface.width(), count, layer);
            }
        }.runAll();
    }

    /** Fills a rectangle of one layer, as far as it exists, on this thread. */
    public void fill(Surface surface, int x, int y, int width, int height, int layer) {
        Surface box = surface.region(x, y, layer, width, height, 1);
        if (box.bytes() == 0) {
            return;
        }
        int rowBytes = box.width() * texelBytes;
        for (int done = 0; done < rowBytes; done += pattern.length) {
            Native.write(pattern, 0, box.address() + done, Math.min(pattern.length, rowBytes - done));
        }
        for (int sample = 0; sample < box.samples(); sample++) {
            long start = box.address() + sample * box.samplePitch();
            for (int row = sample == 0 ? 1 : 0; row < box.height(); row++) {
                Native.copy(box.address(), start + (long) row * box.rowPitch(), rowBytes);
            }
        }
    }
}
