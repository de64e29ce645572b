package org.bromo.tools.bench.scenes;

import static org.bromo.tools.bench.scenes.ScenePlan.Style.BLENDED;
import static org.bromo.tools.bench.scenes.ScenePlan.Style.OPAQUE;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8B8A8_UNORM;

import java.util.Random;
import org.bromo.tools.bench.scenes.ScenePlan.Descriptors;
import org.bromo.tools.bench.scenes.ScenePlan.Pass;
import org.bromo.tools.bench.scenes.ScenePlan.Size;

/** The scenes in two dimensions. Positions are fractions of the screen's width and height. */
final class FlatScenes {
    private static final int SHADOW_PIXELS = 16;

    private FlatScenes() {}

    static void panels(ScenePlan plan, double scale) {
        Size size = BenchScene.screen(scale);
        Random random = new Random(3);
        TriangleMesh geometry = new TriangleMesh();
        for (int i = 0; i < 48; i++) {
            double[] at = random.doubles(2, 0.1, 0.9).toArray();
            double[] tint = random.doubles(3, 0.2, 1).toArray();
            double wide = size.width() * random.nextDouble(0.08, 0.24);
            double high = size.height() * random.nextDouble(0.08, 0.24);
            double radius = high * random.nextDouble(0.1, 0.5);
            geometry.grid(1, 1, (u, v) -> {
                double x = (2 * u - 1) * (wide + SHADOW_PIXELS);
                double y = (2 * v - 1) * (high + SHADOW_PIXELS);
                double left = at[0] + x / size.width();
                double top = at[1] + y / size.height();
                double shade = 1 - 0.4 * v;
                return new double[] {left, top, x, y, wide, high, radius, tint[0] * shade, tint[1] * shade, tint[2], 0.8
                };
            });
        }
        Pass pass = plan.pass(size, 1, false);
        plan.render(pass, () -> {
            plan.use(plan.graphics(pass, "panel.vert", "panel.frag", 0, BLENDED, 2, 2, 3, 4));
            plan.draw(plan.mesh(geometry));
        });
        plan.show(pass);
    }

    static void blur(ScenePlan plan, double scale) {
        Size size = BenchScene.screen(scale);
        Pass across = plan.pass(size, 1, false);
        Pass down = plan.pass(size, 1, false);
        ScenePlan.Pipeline blur = plan.graphics(across, "screen.vert", "blur.frag", 0, OPAQUE);
        plan.render(across, () -> {
            plan.use(blur, plan.textures(Textures.mosaic(plan)));
            plan.push(2.0 / size.width(), 0, 2);
            plan.draw(3);
        });
        plan.render(down, () -> {
            plan.use(blur, plan.textures(across.result()));
            plan.push(0, 1.0 / size.height(), 1);
            plan.draw(3);
        });
        plan.show(down);
    }

    static void clouds(ScenePlan plan, double scale) {
        Pass pass = plan.pass(BenchScene.screen(scale), 1, false);
        plan.render(pass, () -> {
            plan.use(plan.graphics(pass, "screen.vert", "clouds.frag", 0, OPAQUE));
            plan.push(6, 4);
            plan.draw(3);
        });
        plan.show(pass);
    }

    /** Fills a page with glyphs. Past 8,000 glyphs, the page is written over. */
    static void glyphs(ScenePlan plan, double scale) {
        int columns = 160;
        int rows = 50;
        double cell = 1.0 / Textures.GLYPHS;
        Random random = new Random(4);
        Pass pass = plan.pass(BenchScene.screen(1), 1, false);
        plan.render(pass, () -> {
            plan.use(plan.graphics(pass, "sprite.vert", "glyph.frag", 0, BLENDED), plan.textures(Textures.atlas(plan)));
            for (int i = 0; i < BenchScene.times(columns * rows, scale); i++) {
                double x = (double) (i % columns) / columns;
                double y = (double) (i / columns % rows) / rows;
                double u = cell * random.nextInt(Textures.GLYPHS);
                double v = cell * random.nextInt(Textures.GLYPHS);
                plan.push(x, y, 1.25 / columns, 1.0 / rows, u, v, cell, cell, 1 - 0.5 * x, 0.9, 0.5 + 0.5 * y, 1);
                plan.draw(6);
            }
        });
        plan.show(pass);
    }

    /** Draws a ball with each material. Past 100 materials, the balls are drawn over. */
    static void materials(ScenePlan plan, double scale) {
        Random random = new Random(5);
        Pass pass = plan.pass(new Size(720, 720), 1, false);
        Descriptors grain = plan.textures(Textures.noise(plan, VK_FORMAT_R8G8B8A8_UNORM));
        plan.render(pass, () -> {
            for (int i = 0; i < BenchScene.times(100, scale); i++) {
                double[] tint = random.doubles(3, 0.3, 1).toArray();
                int row = i / 10 % 10;
                plan.use(plan.graphics(pass, "sprite.vert", "material.frag", i, BLENDED), grain);
                plan.push(0.1 * (i % 10), 0.1 * row, 0.1, 0.1, -1, -1, 2, 2, tint[0], tint[1], tint[2], 1);
                plan.draw(6);
            }
        });
        plan.show(pass);
    }
}
