package org.bromo.tools.bench;

import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bromo.tools.bench.scenes.ScenePlan.Size;

/** A frame, as rows of RGBA bytes. */
record Picture(Size size, byte[] bytes) {
    /** Vulkan leaves drivers room in rounding, and in the level of detail at an alpha-tested edge. */
    static final int TOLERATED_LEVELS = 4;

    static final double TOLERATED_SHARE = 0.005;

    /** Returns the share of pixels in which some channel differs by more than the tolerated levels. */
    double shareApart(Picture other) {
        int apart = 0;
        for (int pixel = 0; pixel < bytes.length; pixel += 4) {
            int most = 0;
            for (int i = pixel; i < pixel + 4; i++) {
                most = Math.max(most, Math.abs(Byte.toUnsignedInt(bytes[i]) - Byte.toUnsignedInt(other.bytes[i])));
            }
            apart += most > TOLERATED_LEVELS ? 1 : 0;
        }
        return 4.0 * apart / bytes.length;
    }

    BufferedImage image() {
        int[] pixels = new int[bytes.length / 4];
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(pixels);
        BufferedImage image = new BufferedImage(size.width(), size.height(), BufferedImage.TYPE_INT_BGR);
        image.getRaster().setDataElements(0, 0, size.width(), size.height(), pixels);
        return image;
    }
}
