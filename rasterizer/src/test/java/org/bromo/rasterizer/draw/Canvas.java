package org.bromo.rasterizer.draw;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.util.shaderc.Shaderc.*;
import static org.lwjgl.vulkan.VK10.*;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.Checks;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;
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
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.VertexAttribute;
import org.bromo.rasterizer.state.VertexBuffer;
import org.bromo.rasterizer.state.Viewport;

/** Draws with a renderer. A vertex is x and y in pixels, z, and a flat value that each fragment adds to its pixel. */
public final class Canvas {
    public static final int SIZE = 128;

    static final String VERTEX = """
            layout(location = 0) in vec4 given;
            layout(location = 0) out float value;
            void main() { gl_Position = vec4(given.xy / 64 - 1, given.z, 1); value = given.w; }""";
    static final String FRAGMENT = """
            layout(location = 0) flat in float value;
            layout(location = 0) out vec4 color;
            void main() { color = vec4(value, 0, 0, 1); }""";

    private static final Rect AREA = new Rect(0, 0, SIZE, SIZE);
    private static final Shader PLACE = shader(Stage.VERTEX, VERTEX);
    private static final Shader ADD = shader(Stage.FRAGMENT, FRAGMENT);

    Shader vertex = PLACE;
    Shader control;
    Shader evaluation;
    Shader task;
    Shader mesh;
    Shader geometry;
    Shader fragment = ADD;
    int topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    int patchSize = 1;
    boolean lowerLeftDomain;
    boolean primitiveRestart;
    int polygonMode;
    int cullMode;
    int lineMode;
    int stream;
    float lineWidth = 1;
    boolean provokingLast;
    boolean negativeOneToOne;
    Rasterization.Stipple stipple;
    Rasterization.Bias bias;
    Viewport viewport = new Viewport(0, 0, SIZE, SIZE, 0, 1, AREA);
    final Statistics statistics = new Statistics();
    final long resources;

    private final Arena memory = Arena.ofAuto();
    final Renderer renderer;
    private final Surface color = surface(Format.R32_SFLOAT);
    private final Surface depth = surface(Format.D32_SFLOAT);

    Canvas() {
        this(new Renderer());
    }

    Canvas(Renderer renderer) {
        this.renderer = renderer;
        resources = memory.allocate(BindingBlock.BYTES, 16).address();
        renderer.begin(new RenderTarget(AREA, 1, 0, List.of(color), depth, null));
    }

    /** Compiles GLSL that has at most one descriptor, at binding 0. */
    public static Shader shader(Stage stage, String source) {
        return shader(stage, source, Checks.NONE);
    }

    static Shader shader(Stage stage, String source, Checks checks) {
        long compiler = shaderc_compiler_initialize();
        int kind =
                switch (stage) {
                    case VERTEX -> shaderc_vertex_shader;
                    case TESSELLATION_CONTROL -> shaderc_tess_control_shader;
                    case TESSELLATION_EVALUATION -> shaderc_tess_evaluation_shader;
                    case TASK -> shaderc_task_shader;
                    case MESH -> shaderc_mesh_shader;
                    case GEOMETRY -> shaderc_geometry_shader;
                    default -> shaderc_fragment_shader;
                };
        long options = shaderc_compile_options_initialize();
        if (source.contains("GL_EXT_mesh_shader")) {
            shaderc_compile_options_set_target_spirv(options, shaderc_spirv_version_1_4);
        }
        long result = shaderc_compile_into_spv(compiler, "#version 460\n" + source, kind, "test", "main", options);
        shaderc_compile_options_release(options);
        assertEquals(0, shaderc_result_get_num_errors(result), shaderc_result_get_error_message(result));
        int[] words = new int[(int) shaderc_result_get_length(result) / 4];
        shaderc_result_get_bytes(result).asIntBuffer().get(words);
        shaderc_result_release(result);
        shaderc_compiler_release(compiler);
        Bindings bindings = new Bindings(List.of(new Bindings.Binding(0, 0, 0, 1, -1)));
        return Shader.of(
                SpirvModule.parse(words),
                stage,
                "main",
                Specialization.NONE,
                bindings,
                new Shader.Options(8, false, checks));
    }

    private Surface surface(Format format) {
        return Surface.inBuffer(format, memory.allocate(4L * SIZE * SIZE, 64).address(), SIZE, SIZE, 1, 0, 0);
    }

    DrawState state() {
        int one = VK_BLEND_FACTOR_ONE;
        Blend.Attachment add = new Blend.Attachment(true, VK_BLEND_FACTOR_SRC_ALPHA, one, 0, one, one, 0, 15);
        return new DrawState(
                BoundShaders.of(vertex, control, evaluation, geometry, task, mesh, fragment),
                List.of(new VertexAttribute(0, Format.R32G32B32A32_SFLOAT, 0, 0, VertexAttribute.PER_VERTEX)),
                new Rasterization(
                        new Rasterization.InputAssembly(topology, primitiveRestart, patchSize, lowerLeftDomain, false),
                        new Rasterization.Polygons(
                                polygonMode, cullMode, Rasterization.FrontFace.COUNTER_CLOCKWISE, bias),
                        new Rasterization.Lines(lineMode, lineWidth, stipple),
                        Rasterization.DepthClipping.DEFAULT.withNegativeOneToOne(negativeOneToOne),
                        provokingLast ? Rasterization.ProvokingVertex.LAST : Rasterization.ProvokingVertex.FIRST,
                        stream,
                        /* discard= */ false),
                List.of(viewport),
                Multisample.of(1),
                DepthStencil.OFF.withDepthTest(new DepthStencil.DepthTest(VK_COMPARE_OP_ALWAYS, /* write= */ true)),
                new Blend(List.of(add), List.of(0), Blend.NO_LOGIC_OP, 0, 0, 0, 0, Blend.Advanced.DEFAULT));
    }

    List<VertexBuffer> buffer(float... vertices) {
        return List.of(new VertexBuffer(
                memory.allocateFrom(ValueLayout.JAVA_FLOAT, vertices).address(), 4L * vertices.length, 16));
    }

    Indices indices(int... indices) {
        return new Indices(memory.allocateFrom(ValueLayout.JAVA_INT, indices).address(), 4L * indices.length, 4);
    }

    void add(Draw draw) {
        renderer.draw(draw, resources, null, statistics);
    }

    /** Draws the vertices, of which the last may be cut short, and finishes. */
    Canvas draw(float... vertices) {
        add(Draw.of(state(), buffer(vertices), Math.ceilDiv(vertices.length, 4)));
        return finish();
    }

    Canvas finish() {
        renderer.end(List.of());
        renderer.close();
        return this;
    }

    float value(int x, int y) {
        return Native.getFloat(color.address(x, y, 0));
    }

    float depth(int x, int y) {
        return Native.getFloat(depth.address(x, y, 0));
    }

    /** Returns a digit for each of the first pixels of a row. */
    String row(int y, int pixels) {
        StringBuilder digits = new StringBuilder();
        for (int x = 0; x < pixels; x++) {
            digits.append(Math.round(value(x, y)));
        }
        return digits.toString();
    }

    double sum() {
        double sum = 0;
        for (int pixel = 0; pixel < SIZE * SIZE; pixel++) {
            sum += value(pixel % SIZE, pixel / SIZE);
        }
        return sum;
    }
}
