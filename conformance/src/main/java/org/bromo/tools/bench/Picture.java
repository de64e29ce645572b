package org.bromo.tools.bench;

import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.bromo.tools.bench.scenes.ScenePlan.Size;

/**
 * Rows of RGBA bytes.
 *
 * @param frames how many frames of one size lie one below the other
 */
record Picture(Size size, byte[] bytes, int frames) {
    /** Vulkan leaves drivers room in rounding, and in the level of detail at an alpha-tested edge. */
    static final int TOLERATED_LEVELS = 4;

    static final double TOLERATED_SHARE = 0.005;

    Picture(Size size, byte[] bytes) {
        this(size, bytes, 1);
    }

    /** Returns the share of the worst frame's pixels in which some channel differs by more than the tolerated levels. */
    double shareApart(Picture other) {
        int length = bytes.length / frames;
        return IntStream.range(0, frames)
                .mapToDouble(frame -> shareApart(other, frame * length, length))
                .reduce(0, Math::max);
    }

    private double shareApart(Picture other, int start, int length) {
        int apart = 0;
        for (int pixel = start; pixel < start + length; pixel += 4) {
            int most = 0;
            for (int i = pixel; i < pixel + 4; i++) {
                most = Math.max(most, Math.abs(Byte.toUnsignedInt(bytes[i]) - Byte.toUnsignedInt(other.bytes[i])));
            }
            apart += most > TOLERATED_LEVELS ? 1 : 0;
        }
        return 4.0 * apart / length;
    }

    BufferedImage image() {
        int[] pixels = new int[bytes.length / 4];
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(pixels);
        BufferedImage image = new BufferedImage(size.width(), size.height(), BufferedImage.TYPE_INT_BGR);
        image.getRaster().setDataElements(0, 0, size.width(), size.height(), pixels);
        return image;
    }
}
