package org.bromo.tools.bench.scenes;

import static org.lwjgl.vulkan.VK10.*;

import java.awt.geom.Line2D;
import java.util.Random;
import org.bromo.tools.bench.scenes.ScenePlan.Image;
import org.bromo.tools.render.demo.Noise;

/** Computes the scenes' textures. */
final class Textures {
    /** The atlas has this many glyphs across, and as many down. */
    static final int GLYPHS = 16;

    private static final int SIDE = Noise.TEXTURE_SIDE;
    private static final int LEVELS = Integer.numberOfTrailingZeros(SIDE) + 1;

    private Textures() {}

    static Image noise(ScenePlan plan, int format) {
        return plan.texture(
                format,
                SIDE,
                LEVELS,
                VK_SAMPLER_ADDRESS_MODE_REPEAT,
                Noise.texture().array());
    }

    /** Squares of random colours, whose sharp edges show a wrong filter. */
    static Image mosaic(ScenePlan plan) {
        int square = 16;
        byte[] colors = new byte[4 * SIDE * SIDE / (square * square)];
        new Random(1).nextBytes(colors);
        byte[] texels = new byte[4 * SIDE * SIDE];
        for (int i = 0; i < SIDE * SIDE; i++) {
            int color = i / SIDE / square * (SIDE / square) + i % SIDE / square;
            System.arraycopy(colors, 4 * color, texels, 4 * i, 4);
        }
        return plan.texture(VK_FORMAT_R8G8B8A8_UNORM, SIDE, 1, VK_SAMPLER_ADDRESS_MODE_REPEAT, texels);
    }

    /** A toothed leaf with veins. Its alpha falls through one half at the outline. */
    static Image leaf(ScenePlan plan) {
        byte[] texels = new byte[4 * SIDE * SIDE];
        for (int i = 0; i < SIDE * SIDE; i++) {
            double across = Math.abs((i % SIDE + 0.5) * 2 / SIDE - 1);
            double along = (Math.floorDiv(i, SIDE) + 0.5) / SIDE;
            double ribs = Math.sin(40 * (along - 0.3 * across));
            double green = 0.7 - 0.15 * across + 0.05 * ribs;
            texels[4 * i] = level(0.5 * green * (0.6 + along));
            texels[4 * i + 1] = level(green);
            texels[4 * i + 2] = level(0.25 * green);
            texels[4 * i + 3] = level(0.5 + 2 * (Math.sin(Math.PI * along) * (0.75 + 0.05 * ribs) - across));
        }
        return plan.texture(VK_FORMAT_R8G8B8A8_UNORM, SIDE, LEVELS, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, texels);
    }

    /** The coverage of made-up letters, each a path of four strokes. */
    static Image atlas(ScenePlan plan) {
        int cell = SIDE / GLYPHS;
        Random random = new Random(2);
        byte[] texels = new byte[SIDE * SIDE];
        for (int glyph = 0; glyph < GLYPHS * GLYPHS; glyph++) {
            int[] path = random.ints(10, 0, 3).map(point -> 3 + 5 * point).toArray();
            for (int i = 0; i < cell * cell; i++) {
                int x = i % cell;
                int y = i / cell;
                double distance = cell;
                for (int at = 0; at + 3 < path.length; at += 2) {
                    distance = Math.min(
                            distance, Line2D.ptSegDist(path[at], path[at + 1], path[at + 2], path[at + 3], x, y));
                }
                texels[(glyph / GLYPHS * cell + y) * SIDE + glyph % GLYPHS * cell + x] = level(1.4 - distance);
            }
        }
        return plan.texture(VK_FORMAT_R8_UNORM, SIDE, 1, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, texels);
    }

    private static byte level(double value) {
        return (byte) Math.clamp(Math.round(255 * value), 0, 255);
    }
}
