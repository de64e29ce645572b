package org.bromo.tools.compare;

import java.awt.image.BufferedImage;
import java.util.List;
import org.bromo.tools.amber.Field;

/** Draws the pictures on the page. They are opaque, because a frame's alpha is often zero; the zoom shows it. */
final class Views {
    private static final int TOLERATED = 0x2f7bff;
    private static final int YELLOW = 0xffe000;
    private static final int GREEN_OF_YELLOW = 0xe0;

    /**
     * The excess at which the heat map is fully red. Without a cap, an infinity or a NaN would leave all else yellow.
     */
    private static final double HOTTEST = 1e6;

    private Views() {}

    /** Draws a grid. Depth or stencil is grey. Integers are clamped to 255, and other numbers to 1. */
    static BufferedImage picture(Grid grid) {
        return image(grid, colours(grid));
    }

    /** Draws identical pixels in grey, those within the tolerance in blue, and the others from yellow to red. */
    static BufferedImage heatMap(Difference difference) {
        int[] pixels = colours(difference.first());
        for (int i = 0; i < pixels.length; i++) {
            pixels[i] = ((pixels[i] >> 16) + (pixels[i] >> 8 & 0xff) + (pixels[i] & 0xff)) / 12 * 0x010101;
        }
        double hottest = Math.log(Math.min(difference.excess(difference.worst()), HOTTEST));
        for (int i = difference.next(0); i >= 0; i = difference.next(i + 1)) {
            double excess = difference.excess(i);
            if (excess > 1) {
                pixels[i] = YELLOW - ((int) (GREEN_OF_YELLOW * Math.min(1, Math.log(excess) / hottest)) << 8);
            } else if (excess > 0) {
                pixels[i] = TOLERATED;
            }
        }
        return image(difference.first(), pixels);
    }

    private static int[] colours(Grid grid) {
        int[] pixels = new int[grid.elements()];
        List<Field> fields = grid.fields();
        for (Field field : grid.type().isDepthOrStencil() ? fields.subList(0, 1) : fields) {
            int weight =
                    switch (field.channel()) {
                        case 'R' -> 0x010000;
                        case 'G' -> 0x000100;
                        case 'B' -> 0x000001;
                        case 'A' -> 0;
                        default -> 0x010101;
                    };
            double scale = field.kind() == Field.Kind.UINT || field.kind() == Field.Kind.SINT ? 1 : 255;
            for (int i = 0; weight != 0 && i < pixels.length; i++) {
                pixels[i] |= weight * Math.clamp(Math.round(field.normalized(grid.value(i, field)) * scale), 0, 255);
            }
        }
        return pixels;
    }

    private static BufferedImage image(Grid grid, int[] pixels) {
        BufferedImage image = new BufferedImage(grid.width(), grid.height(), BufferedImage.TYPE_INT_RGB);
        image.getRaster().setDataElements(0, 0, grid.width(), grid.height(), pixels);
        return image;
    }
}
