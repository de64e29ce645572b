package org.bromo.tools.compare;

import java.awt.image.BufferedImage;
import java.util.BitSet;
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

    private static final int ON_BOUNDARY = 0x2fd05a;

    /** A pixel is isolated if at most {@link #MOST_NEIGHBOURS} like it lie within this distance. */
    private static final int REACH = 3;

    private static final int MOST_NEIGHBOURS = 3;
    private static final int MOST_CIRCLES = 100;

    /** The values that get a colour of their own. {@code page.js} has the same colours. */
    enum Special {
        INFINITY("infinity", 0x00ffff),
        NAN("NaN", 0xff00ff);

        final String word;
        final int colour;

        Special(String word, int colour) {
            this.word = word;
            this.colour = colour;
        }

        BitSet pixels(Grid grid) {
            BitSet pixels = new BitSet();
            for (Field field : grid.fields()) {
                for (int i = 0; field.isFloat() && i < grid.elements(); i++) {
                    double value = field.toDouble(grid.value(i, field));
                    if (this == NAN ? Double.isNaN(value) : Double.isInfinite(value)) {
                        pixels.set(i);
                    }
                }
            }
            return pixels;
        }
    }

    private Views() {}

    /** Returns the pixels beyond the tolerance that would be hard to see. Excused ones count only if they are all. */
    static int[] isolated(Difference difference) {
        BitSet pixels = difference.beyond() == 0 ? difference.excused() : new BitSet();
        difference.faulty().forEach(pixels::set);
        return isolated(difference.first(), pixels);
    }

    static int[] isolatedSpecials(Grid grid) {
        BitSet pixels = Special.NAN.pixels(grid);
        pixels.or(Special.INFINITY.pixels(grid));
        return isolated(grid, pixels);
    }

    private static int[] isolated(Grid grid, BitSet pixels) {
        int width = grid.width();
        return pixels.stream()
                .filter(pixel -> {
                    int x = pixel % width;
                    int near = 0;
                    for (int y = Math.max(0, pixel / width - REACH); y <= pixel / width + REACH; y++) {
                        near += pixels.get(
                                        y * width + Math.max(0, x - REACH), y * width + Math.min(width, x + REACH + 1))
                                .cardinality();
                    }
                    return near <= MOST_NEIGHBOURS + 1;
                })
                .limit(MOST_CIRCLES)
                .toArray();
    }

    /** Draws a grid. Depth or stencil is grey. Integers are clamped to 255, and other numbers to 1. */
    static BufferedImage picture(Grid grid) {
        int[] pixels = colours(grid);
        for (Special special : Special.values()) {
            special.pixels(grid).stream().forEach(i -> pixels[i] = special.colour);
        }
        return image(grid, pixels);
    }

    /** Draws identical pixels in grey, those within the tolerance in blue, excused ones in green, and the others from yellow to red. */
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
        difference.excused().stream().forEach(i -> pixels[i] = ON_BOUNDARY);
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
