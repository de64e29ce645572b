package org.bromo.tools.bench.scenes;

import static org.lwjgl.vulkan.VK10.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bromo.tools.shaderc.BundledShaders;
import org.bromo.tools.shaderc.Language;
import org.bromo.tools.shaderc.ShaderCompiler;
import org.bromo.tools.shaderc.ShaderText;
import org.bromo.tools.shaderc.SourceStage;
import org.bromo.tools.shaderc.TargetEnvironment;

/**
 * A scene as the player in {@code src/main/c} reads it: steps that make objects once, and steps that record the frame.
 * Each is a line with a verb and integers. An object is known by the number of its step, and its data is in the file
 * {@code NUMBER.bin}.
 */
public final class ScenePlan {
    private static final int FORMAT_VERSION = 1;
    static final int NONE = -1;

    /** The bindings below this number are combined image samplers, and the next two are storage buffers. */
    private static final int FIRST_BUFFER_BINDING = 3;

    public record Size(int width, int height) {
        int pixels() {
            return width * height;
        }
    }

    record Buffer(int number) {}

    record Image(int number, Size size) {}

    record Descriptors(int number) {}

    /** A render pass. Its result is the colour attachment, or the image that the attachment resolves to. */
    record Pass(int number, Image result) {}

    record Pipeline(int number) {}

    record Mesh(Buffer vertices, Buffer indices) {}

    /** How a pipeline blends and culls. Every style tests and writes depth if its pass has a depth attachment. */
    enum Style {
        OPAQUE,
        BLENDED,
        CULLED
    }

    private final List<String> objects = new ArrayList<>();
    private final List<String> commands = new ArrayList<>();
    private final Map<Integer, byte[]> files = new HashMap<>();
    private final Map<String, Integer> shaders = new HashMap<>();
    private long bytes;
    private int picture = NONE;
    private Size pictureSize = new Size(0, 0);

    /** Makes an empty plan, for which the player opens a device and does no more. */
    public ScenePlan() {}

    public Size pictureSize() {
        return pictureSize;
    }

    /** The memory that the scene's own buffers and images need on any driver. */
    public long bytes() {
        return bytes;
    }

    public void write(Path folder) throws IOException {
        Files.createDirectories(folder);
        List<String> lines = new ArrayList<>();
        lines.add("plan " + FORMAT_VERSION + " objects " + objects.size() + " steps "
                + (objects.size() + commands.size()) + " picture " + picture);
        lines.addAll(objects);
        lines.addAll(commands);
        Files.write(folder.resolve("plan"), lines);
        for (Map.Entry<Integer, byte[]> file : files.entrySet()) {
            Files.write(folder.resolve(file.getKey() + ".bin"), file.getValue());
        }
    }

    Buffer buffer(int size) {
        bytes += size;
        return new Buffer(make("buffer", size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
    }

    Buffer buffer(int[] words) {
        return data(bytes(words), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    }

    Mesh mesh(TriangleMesh geometry) {
        return new Mesh(
                data(bytes(geometry.vertices()), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT),
                data(bytes(geometry.indices()), VK_BUFFER_USAGE_INDEX_BUFFER_BIT));
    }

    /** A square texture that is filtered linearly. Its smaller levels are blitted from the first. */
    Image texture(int format, int side, int levels, int addressMode, byte[] texels) {
        int usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
        int image = make("image", format, side, side, levels, 1, usage, addressMode);
        make("upload", image, data(texels, 0).number());
        return new Image(image, new Size(side, side));
    }

    Descriptors textures(Image... images) {
        return descriptors(List.of(images));
    }

    Descriptors descriptors(List<Image> images, Buffer... buffers) {
        IntStream.Builder pairs = IntStream.builder();
        for (int i = 0; i < images.size(); i++) {
            pairs.add(i).add(images.get(i).number());
        }
        for (int i = 0; i < buffers.length; i++) {
            pairs.add(FIRST_BUFFER_BINDING + i).add(buffers[i].number());
        }
        return new Descriptors(make("set", pairs.build().toArray()));
    }

    /** A pass that clears and draws to new RGBA8 attachments. */
    Pass pass(Size size, int samples, boolean depth) {
        int drawn = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        int read = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
        int result = attachment(VK_FORMAT_R8G8B8A8_UNORM, size, 1, drawn | read);
        int color = samples == 1 ? result : attachment(VK_FORMAT_R8G8B8A8_UNORM, size, samples, drawn);
        int depths = depth
                ? attachment(VK_FORMAT_D32_SFLOAT, size, samples, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)
                : NONE;
        return new Pass(make("pass", color, depths, samples == 1 ? NONE : result), new Image(result, size));
    }

    /**
     * Makes a graphics pipeline.
     *
     * @param constant the fragment shader's specialisation constant 0
     * @param attributes the number of floats in each attribute of a vertex
     */
    Pipeline graphics(Pass pass, String vertex, String fragment, int constant, Style style, int... attributes) {
        IntStream fixed = IntStream.of(
                pass.number(),
                shader(vertex, SourceStage.VERTEX),
                shader(fragment, SourceStage.FRAGMENT),
                constant,
                style == Style.BLENDED ? VK_TRUE : VK_FALSE,
                style == Style.CULLED ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE);
        return new Pipeline(make(
                "graphics", IntStream.concat(fixed, IntStream.of(attributes)).toArray()));
    }

    /** Makes an opaque pipeline for patches without attributes. Its four shaders' files differ only in their extensions. */
    Pipeline patches(Pass pass, String name, int patchSize) {
        return new Pipeline(make(
                "patches",
                pass.number(),
                shader(name + ".vert", SourceStage.VERTEX),
                shader(name + ".frag", SourceStage.FRAGMENT),
                0,
                VK_FALSE,
                VK_CULL_MODE_BACK_BIT,
                shader(name + ".tesc", SourceStage.TESSELLATION_CONTROL),
                shader(name + ".tese", SourceStage.TESSELLATION_EVALUATION),
                patchSize));
    }

    /** Adds a shader that is not bundled, which pipelines can then name as they do a file. */
    void source(String name, SourceStage stage, String glsl) {
        ShaderText text = new ShaderText(Language.GLSL, glsl, name);
        shaders.put(name, module(ShaderCompiler.compile(text, stage, "main", TargetEnvironment.named("vulkan1.1"))));
    }

    /** Makes an opaque pipeline with a task and a mesh shader, whose files differ only in their extensions. */
    Pipeline meshlets(Pass pass, String name, String fragment) {
        return new Pipeline(make(
                "meshlets",
                pass.number(),
                shader(name + ".mesh", SourceStage.MESH),
                shader(fragment, SourceStage.FRAGMENT),
                0,
                VK_FALSE,
                VK_CULL_MODE_NONE,
                shader(name + ".task", SourceStage.TASK)));
    }

    /**
     * Makes a ray tracing pipeline, whose three shaders' files differ only in their extensions. It has a hit group for each
     * material, in which the closest-hit shader has that number as its specialisation constant 0.
     */
    Pipeline tracer(String name, int materials) {
        return new Pipeline(make(
                "tracer",
                shader(name + ".rgen", SourceStage.RAY_GENERATION),
                shader(name + ".rmiss", SourceStage.MISS),
                shader(name + ".rchit", SourceStage.CLOSEST_HIT),
                materials));
    }

    Pipeline compute(String file) {
        return new Pipeline(make("compute", shader(file, SourceStage.COMPUTE)));
    }

    /** Records a pass with its draws, and a barrier. */
    void render(Pass pass, Runnable draws) {
        command("begin", pass.number());
        draws.run();
        command("end");
    }

    void use(Pipeline pipeline) {
        command("use", pipeline.number());
    }

    void use(Pipeline pipeline, Descriptors descriptors) {
        use(pipeline);
        command("bind", descriptors.number());
    }

    /** Sets up to 16 floats of push constants. */
    void push(double... values) {
        command("push", Arrays.stream(values).mapToInt(TriangleMesh::bits).toArray());
    }

    void draw(int vertices) {
        command("draw", vertices);
    }

    void draw(Mesh mesh) {
        command("mesh", mesh.vertices().number(), mesh.indices().number());
    }

    void drawTasks(int columns, int rows) {
        command("tasks", columns, rows);
    }

    /** Records a dispatch and a barrier. */
    void dispatch(int workgroups) {
        command("dispatch", workgroups);
    }

    /** Records a launch for each pixel, and a barrier. */
    void trace(Pipeline tracer, Size size) {
        command("trace", tracer.number(), size.width(), size.height());
    }

    void copy(Buffer from, Buffer to) {
        command("copy", from.number(), to.number());
    }

    /** Ends the frame by reading back what the pass drew. */
    void show(Pass pass) {
        Size size = pass.result().size();
        Buffer pixels = buffer(4 * size.pixels());
        command("download", pass.result().number(), pixels.number());
        show(pixels, size);
    }

    /** Takes the words of a buffer as the frame's RGBA pixels. */
    void show(Buffer pixels, Size size) {
        picture = pixels.number();
        pictureSize = size;
    }

    private int attachment(int format, Size size, int samples, int usage) {
        bytes += 4L * samples * size.pixels();
        return make(
                "image", format, size.width(), size.height(), 1, samples, usage, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
    }

    private int shader(String file, SourceStage stage) {
        return shaders.computeIfAbsent(
                file, _ -> module(BundledShaders.compile(ScenePlan.class, file, stage, "noise.glsl", "paths.glsl")));
    }

    int module(int[] code) {
        files.put(objects.size(), bytes(code));
        return make("shader", 4 * code.length);
    }

    Buffer data(byte[] content, int usage) {
        bytes += content.length;
        files.put(objects.size(), content);
        return new Buffer(make("data", content.length, usage));
    }

    int make(String verb, int... arguments) {
        objects.add(line(verb, arguments));
        return objects.size() - 1;
    }

    void command(String verb, int... arguments) {
        commands.add(line(verb, arguments));
    }

    private static String line(String verb, int... arguments) {
        return Arrays.stream(arguments).mapToObj(each -> " " + each).collect(Collectors.joining("", verb, ""));
    }

    static byte[] bytes(int[] words) {
        ByteBuffer buffer = ByteBuffer.allocate(4 * words.length).order(ByteOrder.nativeOrder());
        buffer.asIntBuffer().put(words);
        return buffer.array();
    }
}
