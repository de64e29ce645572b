package org.bromo.tools.bench.scenes;

import static org.bromo.tools.bench.scenes.ScenePlan.NONE;
import static org.bromo.tools.bench.scenes.SweepPlan.*;
import static org.lwjgl.vulkan.VK10.*;
import static org.lwjgl.vulkan.VK12.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.bromo.tools.bench.scenes.ScenePlan.Buffer;
import org.bromo.tools.bench.scenes.ScenePlan.Pipeline;
import org.bromo.tools.bench.scenes.ScenePlan.Size;
import org.bromo.tools.bench.scenes.SweepPlan.Shape;

/** The kinds of frame that the rows of {@link SweepTable} fill in. The macros go to the shaders {@code sweep.*}. */
final class SweepLoads {
    /** The side of a target. */
    private static final int SIDE = 512;

    /** The side of an image that is copied or blitted. */
    private static final int LARGE = 1024;

    private static final int TEXTURE_SIDE = 256;
    private static final int WORKGROUP = 64;
    private static final int WORDS = 1 << 16;
    private static final int UNIFORM_WORDS = 1024;
    private static final int TRIANGLES = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    private static final int DRAWN = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    private static final int TESTED = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;

    /** So many large triangles cover each pixel about six times. */
    private static final int SHEETS = 96;

    private SweepLoads() {}

    /** One dispatch, with an invocation for each word of the result. */
    static Consumer<SweepPlan> compute(String... macros) {
        return dispatches(1, WORDS / WORKGROUP, macros);
    }

    /** The result begins each frame as a copy of the source. The push constants have both addresses and a count. */
    static Consumer<SweepPlan> dispatches(int count, int workgroups, String... macros) {
        return plan -> {
            Buffer source = plan.randomBuffer(WORDS, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
            Buffer result = plan.randomBuffer(WORDS, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
            plan.bind(SOURCE, 0, source.number());
            plan.bind(RESULT, 0, result.number());
            bindUniforms(plan);
            for (int i = 0; i < ARRAY; i++) {
                plan.bind(BUFFERS, i, plan.randomBuffer(UNIFORM_WORDS, 0).number());
            }
            plan.steps.copy(source, result);
            plan.use(plan.compute(macros));
            plan.steps.command("address", source.number(), 8);
            plan.steps.command("address", result.number(), 16);
            for (int i = 0; i < count; i++) {
                plan.steps.command("push", 32, i);
                plan.steps.dispatch(workgroups);
            }
            plan.steps.show(result, new Size(256, WORDS / 256));
        };
    }

    private static void bindUniforms(SweepPlan plan) {
        Buffer uniforms = plan.randomBuffer(UNIFORM_WORDS, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
        plan.bind(UNIFORMS, 0, uniforms.number());
    }

    /** A dispatch from one storage image to another, which begins each frame as a copy of the first. */
    static Consumer<SweepPlan> storage(RandomTexels texels, String... macros) {
        return plan -> {
            int usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
            int from = plan.randomImage(texels, Shape.flat(SIDE), usage);
            int to = plan.blankImage(texels.format(), SIDE, usage);
            plan.bind(STORAGE_IMAGES, 0, from);
            plan.bind(STORAGE_IMAGES, 1, to);
            plan.steps.command("duplicate", from, to);
            plan.use(plan.compute(macros));
            plan.steps.dispatch(SIDE * SIDE / WORKGROUP);
            if (texels.format() == VK_FORMAT_R32_UINT) {
                Buffer words = plan.steps.buffer(4 * SIDE * SIDE);
                plan.steps.command("download", to, words.number());
                plan.steps.show(words, new Size(SIDE, SIDE));
            } else {
                plan.show(0, SIDE / PICTURE_SIDE, to);
            }
        };
    }

    /** Four filtered reads for each pixel. */
    static Consumer<SweepPlan> format(RandomTexels texels) {
        return sampled(texels, Shape.flat(TEXTURE_SIDE), "SAMPLER sampler2D", "READ texture(image, p)");
    }

    static Consumer<SweepPlan> sampled(RandomTexels texels, Shape shape, String... macros) {
        return plan -> {
            plan.bind(TEXTURE, 0, plan.randomImage(texels, shape, 0));
            fill(plan, macros);
        };
    }

    static Consumer<SweepPlan> smooth(Shape shape, String... macros) {
        return plan -> {
            int image = plan.smoothImage(RGBA8, shape);
            IntStream.of(TEXTURE, SEPARATE_IMAGE, SEPARATE_SAMPLER).forEach(binding -> plan.bind(binding, 0, image));
            bindUniforms(plan);
            fill(plan, macros);
        };
    }

    /** Reads from an array of textures, at the index that this GLSL gives. */
    static Consumer<SweepPlan> textures(String index) {
        return plan -> {
            for (int i = 0; i < ARRAY; i++) {
                plan.bind(TEXTURES, i, plan.smoothImage(RGBA8, Shape.mipmapped(VK_IMAGE_VIEW_TYPE_2D, 128, 1, 1)));
            }
            bindUniforms(plan);
            fill(plan, "READ textureLod(images[" + index + "], p, 0)");
        };
    }

    private static void fill(SweepPlan plan, String... macros) {
        int target = plan.image(RGBA8, Shape.flat(SIDE), 1, DRAWN | READ);
        int pass = plan.pass(false, NONE, NONE, target);
        plan.draw(pass, plan.graphics(pass, TRIANGLES, false, false, macros), 3);
        plan.show(0, SIDE / PICTURE_SIDE, target);
    }

    /** Large triangles that cut through one another. */
    static Consumer<SweepPlan> depth(int format, int samples, boolean stencils, String... macros) {
        return plan -> {
            Shape shape = Shape.flat(SIDE);
            int target = plan.image(RGBA8, shape, 1, DRAWN | READ);
            int depth = plan.image(format, shape, samples, TESTED);
            int pass = samples == 1
                    ? plan.pass(false, depth, NONE, target)
                    : plan.pass(false, depth, target, plan.image(RGBA8, shape, samples, DRAWN));
            plan.draw(pass, plan.graphics(pass, TRIANGLES, false, stencils, macros), 3 * SHEETS);
            plan.show(0, SIDE / PICTURE_SIDE, target);
        };
    }

    static void shadowMap(SweepPlan plan) {
        int depth = plan.image(VK_FORMAT_D16_UNORM, Shape.flat(LARGE), 1, TESTED | READ);
        int pass = plan.pass(false, depth, NONE, NONE);
        plan.draw(pass, plan.graphics(pass, TRIANGLES, false, false, "SHEETS", "TARGETS 0"), 3 * SHEETS);
        plan.show(0, LARGE / PICTURE_SIDE, depth);
    }

    static Consumer<SweepPlan> targets(boolean blends, int... formats) {
        return targets(blends, 1, "PLAIN", formats);
    }

    /** With several samples there must be one format. */
    static Consumer<SweepPlan> targets(boolean blends, int samples, String macro, int... formats) {
        return plan -> {
            int[] targets = IntStream.of(formats)
                    .map(format -> plan.image(format, Shape.flat(SIDE), 1, DRAWN | READ))
                    .toArray();
            int pass = samples == 1
                    ? plan.pass(false, NONE, NONE, targets)
                    : plan.pass(false, NONE, targets[0], plan.image(formats[0], Shape.flat(SIDE), samples, DRAWN));
            Pipeline sheets =
                    plan.graphics(pass, TRIANGLES, blends, false, "SHEETS", macro, "TARGETS " + targets.length);
            plan.draw(pass, sheets, 3 * SHEETS);
            plan.show(0, SIDE / PICTURE_SIDE, targets);
        };
    }

    static Consumer<SweepPlan> primitives(int topology, int vertices, String macro) {
        return plan -> {
            int target = plan.image(RGBA8, Shape.flat(SIDE), 1, DRAWN | READ);
            int pass = plan.pass(false, NONE, NONE, target);
            plan.draw(pass, plan.graphics(pass, topology, false, false, macro), vertices);
            plan.show(0, SIDE / PICTURE_SIDE, target);
        };
    }

    /** Passes that load a target, and draw only in its corner. */
    static Consumer<SweepPlan> passes(int count, int side) {
        return plan -> {
            int target = plan.blankImage(VK_FORMAT_R8_UNORM, side, DRAWN);
            int pass = plan.pass(true, NONE, NONE, target);
            Pipeline corner = plan.graphics(pass, TRIANGLES, false, false, "CORNER " + (double) PICTURE_SIDE / side);
            for (int i = 0; i < count; i++) {
                plan.draw(pass, corner, 3);
            }
            plan.show(0, 1, target);
        };
    }

    /** Copies a buffer to a buffer, and that to an image. */
    static void upload(SweepPlan plan) {
        Buffer staging = plan.steps.buffer(4 * LARGE * LARGE);
        int image = plan.blankImage(RGBA8, LARGE, 0);
        plan.steps.copy(plan.randomBuffer(LARGE * LARGE, 0), staging);
        plan.steps.command("load", staging.number(), image);
        plan.show(0, LARGE / PICTURE_SIDE, image);
    }

    /** Clears an image, copies another over it, and reads that back. */
    static void download(SweepPlan plan) {
        int image = plan.blankImage(RGBA8, LARGE, VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
        Buffer pixels = plan.steps.buffer(4 * LARGE * LARGE);
        plan.steps.command("clear", image);
        plan.steps.command("duplicate", plan.smoothImage(RGBA8, Shape.flat(LARGE)), image);
        plan.steps.command("download", image, pixels.number());
        plan.steps.show(pixels, new Size(LARGE, LARGE));
    }

    static Consumer<SweepPlan> blit(RandomTexels texels, int side, int format, int filter) {
        return plan -> {
            int from = plan.randomImage(texels, Shape.flat(side), VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
            int to = plan.blankImage(format, LARGE, 0);
            plan.steps.command("blit", from, to, filter);
            plan.show(0, LARGE / PICTURE_SIDE, to);
        };
    }

    static Consumer<SweepPlan> levels(RandomTexels texels) {
        return plan -> {
            Shape shape = Shape.mipmapped(VK_IMAGE_VIEW_TYPE_2D, LARGE, 1, 1);
            int image = plan.randomImage(texels, shape, VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
            plan.steps.command("levels", image);
            plan.show(2, LARGE / 4 / PICTURE_SIDE, image);
        };
    }
}
