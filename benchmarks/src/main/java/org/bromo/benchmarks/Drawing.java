package org.bromo.benchmarks;

import static org.lwjgl.vulkan.VK10.*;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.draw.Renderer;
import org.bromo.rasterizer.state.Blend;
import org.bromo.rasterizer.state.BoundShaders;
import org.bromo.rasterizer.state.DepthStencil;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Indices;
import org.bromo.rasterizer.state.Multisample;
import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.VertexAttribute;
import org.bromo.rasterizer.state.VertexBuffer;
import org.bromo.rasterizer.state.Viewport;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The base of the rasterizer's benchmarks, which holds a renderer, and a grid of triangles that it draws again and
 * again.
 */
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
public abstract class Drawing extends Forked {
    static final int SIDE = 1024;
    static final int PIXELS = SIDE * SIDE;
    static final Blend.Attachment REPLACE = new Blend.Attachment(false, 0, 0, 0, 0, 0, 0, 15);

    private static final Rect AREA = new Rect(0, 0, SIDE, SIDE);
    private static final String VERTEX = """
            layout(location = 0) in vec2 place;
            layout(location = 0) out vec2 uv;
            void main() { uv = place; gl_Position = vec4(place * 2 - 1, 0, 1); }""";
    private static final String FRAGMENT = """
            layout(binding = 0) uniform sampler2D image;
            layout(location = 0) in vec2 uv;
            layout(location = 0) out vec4 color;
            void main() { color = %s; }""";

    private final Arena memory = Arena.ofAuto();
    private final Renderer renderer = new Renderer();

    final long resources = allocate(BindingBlock.BYTES);

    @SuppressWarnings("NullAway.Init")
    private RenderTarget target;

    @SuppressWarnings("NullAway.Init")
    private Draw draw;

    /**
     * A grid of squares of two triangles each, from the top left corner on. Each square's side is {@code pixels} long.
     */
    record Grid(int columns, double pixels) {
        static final Grid WHOLE = new Grid(1, SIDE);
    }

    protected Drawing() {}

    /** Returns the address of zeroed memory that lives as long as the benchmark. */
    final long allocate(long bytes) {
        return memory.allocate(bytes, 64).address();
    }

    /** @param color a GLSL expression of {@code uv}, and of the texture {@code image} at binding 0 */
    final void prepare(Format format, Grid grid, int cullMode, String color, Blend.Attachment blend) {
        Surface surface = Surface.inBuffer(format, allocate((long) PIXELS * format.bytes()), SIDE, SIDE, 1, 0, 0);
        target = new RenderTarget(AREA, 1, 0, List.of(surface), null, null);
        var polygons = Rasterization.Polygons.DEFAULT.withCulling(cullMode, Rasterization.FrontFace.CLOCKWISE);
        DrawState state = new DrawState(
                BoundShaders.of(shader(Stage.VERTEX, VERTEX), shader(Stage.FRAGMENT, FRAGMENT.replace("%s", color))),
                List.of(new VertexAttribute(0, Format.R32G32_SFLOAT, 0, 0, VertexAttribute.PER_VERTEX)),
                Rasterization.DEFAULT.withPolygons(polygons),
                List.of(new Viewport(0, 0, SIDE, SIDE, 0, 1, AREA)),
                Multisample.of(1),
                DepthStencil.OFF,
                new Blend(List.of(blend), List.of(0), Blend.NO_LOGIC_OP, 0, 0, 0, 0, Blend.Advanced.DEFAULT));
        int count = 6 * grid.columns * grid.columns;
        draw = Draw.of(state, List.of(vertices(grid)), count).withIndices(indices(grid.columns));
    }

    final void render() {
        renderer.begin(target);
        renderer.draw(draw, resources, null, null);
        renderer.end(List.of());
    }

    /** Checks the picture, since a benchmark that drew nothing would look fast. */
    @TearDown
    public void checkAndClose() {
        renderer.close();
        boolean culls = draw.state().rasterization().polygons().cullMode() == VK_CULL_MODE_FRONT_BIT;
        Surface surface = Objects.requireNonNull(target.colors().getFirst());
        if (culls != (Native.getInt(surface.address(100, 100, 0)) == 0)) {
            throw new IllegalStateException(culls ? "a culled triangle was drawn" : "nothing was drawn");
        }
    }

    private VertexBuffer vertices(Grid grid) {
        int across = grid.columns + 1;
        float[] places = new float[2 * across * across];
        for (int i = 0; i < places.length; i++) {
            int step = i % 2 == 0 ? i / 2 % across : i / 2 / across;
            places[i] = (float) (step * grid.pixels / SIDE);
        }
        return new VertexBuffer(
                memory.allocateFrom(ValueLayout.JAVA_FLOAT, places).address(), 4L * places.length, 8);
    }

    /** Returns the indices of the grid's triangles, which are clockwise on the screen. */
    private Indices indices(int columns) {
        int across = columns + 1;
        int[] corners = {0, 1, across, across, 1, across + 1};
        int[] indices = new int[corners.length * columns * columns];
        for (int i = 0; i < indices.length; i++) {
            int square = i / corners.length;
            indices[i] = square + square / columns + corners[i % corners.length];
        }
        return new Indices(memory.allocateFrom(ValueLayout.JAVA_INT, indices).address(), 4L * indices.length, 4);
    }

    private static Shader shader(Stage stage, String source) {
        return Shader.of(
                SpirvModule.parse(GlslCompiler.compile(stage, "#version 450\n" + source)),
                stage,
                "main",
                Specialization.NONE,
                new Bindings(List.of(new Bindings.Binding(0, 0, 0, 1, -1))),
                new Shader.Options(Settings.subgroupSize(System.getenv())));
    }
}
