package org.bromo.tools.bench.scenes;

import static org.bromo.tools.bench.scenes.ScenePlan.NONE;
import static org.lwjgl.vulkan.VK10.*;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.tools.bench.scenes.ScenePlan.Buffer;
import org.bromo.tools.bench.scenes.ScenePlan.Descriptors;
import org.bromo.tools.bench.scenes.ScenePlan.Pipeline;
import org.bromo.tools.bench.scenes.ScenePlan.Size;
import org.bromo.tools.cli.BundledFiles;
import org.bromo.tools.shaderc.Language;
import org.bromo.tools.shaderc.ShaderCompiler;
import org.bromo.tools.shaderc.ShaderText;
import org.bromo.tools.shaderc.SourceStage;
import org.bromo.tools.shaderc.TargetEnvironment;

/** The steps that only the sweep's plans have. Images and passes are known by the numbers of their steps. */
final class SweepPlan {
    // These are the bindings of the player's layout.
    static final int TEXTURE = 0;
    static final int SOURCE = 3;
    static final int RESULT = 4;
    static final int TEXTURES = 5;
    static final int BUFFERS = 6;
    static final int STORAGE_IMAGES = 7;
    static final int UNIFORMS = 8;
    static final int SEPARATE_IMAGE = 9;
    static final int SEPARATE_SAMPLER = 10;

    /** The length of the arrays of textures and of buffers. */
    static final int ARRAY = 16;

    static final int RGBA8 = VK_FORMAT_R8G8B8A8_UNORM;
    static final int READ = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

    /** The picture of an image is small, so that making it takes little of the frame. */
    static final int PICTURE_SIDE = 64;

    /**
     * A square image and its sampler.
     *
     * @param layers the number of layers, or of slices
     */
    record Shape(int viewType, int side, int layers, int levels, int anisotropy, boolean compares) {
        static Shape flat(int side) {
            return new Shape(VK_IMAGE_VIEW_TYPE_2D, side, 1, 1, 1, false);
        }

        static Shape mipmapped(int viewType, int side, int layers, int anisotropy) {
            return new Shape(viewType, side, layers, Integer.numberOfTrailingZeros(side) + 1, anisotropy, false);
        }
    }

    final ScenePlan steps;
    private final Descriptors set;
    private final Random random = new Random(9);

    SweepPlan(ScenePlan steps) {
        this.steps = steps;
        steps.make("features");
        set = steps.descriptors(List.of());
    }

    void bind(int binding, int element, int object) {
        steps.make("element", set.number(), binding, element, object);
    }

    void use(Pipeline pipeline) {
        steps.use(pipeline, set);
    }

    Buffer randomBuffer(int words, int usage) {
        return steps.data(ScenePlan.bytes(random.ints(words).toArray()), usage | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    }

    int image(int format, Shape shape, int samples, int usage) {
        return steps.make(
                "image",
                format,
                shape.side,
                shape.side,
                shape.levels,
                samples,
                usage,
                VK_SAMPLER_ADDRESS_MODE_REPEAT,
                shape.viewType,
                shape.layers,
                shape.anisotropy,
                shape.compares ? VK_TRUE : VK_FALSE);
    }

    int blankImage(int format, int side, int usage) {
        int image = image(format, Shape.flat(side), 1, usage | READ);
        steps.make("upload", image, NONE);
        return image;
    }

    int randomImage(RandomTexels texels, Shape shape, int usage) {
        return filled(texels.format(), shape, usage, texels.make(shape.side * shape.side * shape.layers, random));
    }

    /** Makes an image of gentle waves, on which drivers agree even if their levels of detail differ a little. */
    int smoothImage(int format, Shape shape) {
        byte[] texels = new byte[4 * shape.side * shape.side * shape.layers];
        double phase = random.nextDouble(7);
        for (int i = 0; i < texels.length; i++) {
            int row = i / 4 / shape.side;
            int layer = row / shape.side;
            double turns = (double) ((i % 2 == 0 ? i / 4 : row) + 8 * layer) / shape.side;
            texels[i] = (byte) (128 + 100 * Math.sin(2 * Math.PI * turns + phase + i % 4));
        }
        return filled(format, shape, VK_IMAGE_USAGE_TRANSFER_SRC_BIT, texels);
    }

    private int filled(int format, Shape shape, int usage, byte[] texels) {
        int image = image(format, shape, 1, usage | READ);
        steps.make("upload", image, steps.data(texels, 0).number());
        return image;
    }

    /** Makes a pass that clears or loads its attachments, of which any may be {@code NONE}. */
    int pass(boolean loads, int depth, int resolved, int... colors) {
        IntStream fixed = IntStream.of(colors[0], depth, resolved, loads ? VK_TRUE : VK_FALSE);
        return steps.make(
                "pass", IntStream.concat(fixed, IntStream.of(colors).skip(1)).toArray());
    }

    Pipeline compute(String... macros) {
        return new Pipeline(steps.make("compute", shader("sweep.comp", SourceStage.COMPUTE, macros)));
    }

    /** Makes a pipeline without attributes. If it has a stencil test, a sample takes only its first three fragments. */
    Pipeline graphics(int pass, int topology, boolean blends, boolean stencils, String... macros) {
        return new Pipeline(steps.make(
                "procedural",
                pass,
                shader("sweep.vert", SourceStage.VERTEX, macros),
                shader("sweep.frag", SourceStage.FRAGMENT, macros),
                0,
                blends ? VK_TRUE : VK_FALSE,
                VK_CULL_MODE_NONE,
                topology,
                stencils ? VK_TRUE : VK_FALSE));
    }

    void draw(int pass, Pipeline pipeline, int vertices) {
        steps.command("begin", pass);
        use(pipeline);
        steps.draw(vertices);
        steps.command("end");
    }

    /** Ends the frame with a picture of the images' mean. It has one texel in {@code stride}, across and down. */
    void show(int level, int stride, int... images) {
        Buffer pixels = steps.buffer(4 * PICTURE_SIDE * PICTURE_SIDE);
        Descriptors shown = new Descriptors(steps.make("set", RESULT, pixels.number()));
        for (int i = 0; i < ARRAY; i++) {
            steps.make("element", shown.number(), TEXTURES, i, images[i % images.length]);
        }
        steps.use(compute("PICTURE " + images.length, "LEVEL " + level, "STRIDE " + stride), shown);
        steps.dispatch(PICTURE_SIDE);
        steps.show(pixels, new Size(PICTURE_SIDE, PICTURE_SIDE));
    }

    /** Each macro is what follows {@code #define}. They select a part of the file, and fill in its blanks. */
    private int shader(String file, SourceStage stage, String... macros) {
        String glsl = Stream.of(macros)
                .map(macro -> "#define " + macro + "\n")
                .collect(Collectors.joining("", "#version 460\n", BundledFiles.text(SweepPlan.class, file)));
        return steps.module(ShaderCompiler.compile(
                new ShaderText(Language.GLSL, glsl, file), stage, "main", TargetEnvironment.named("vulkan1.2")));
    }
}
