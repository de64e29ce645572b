package org.bromo.rasterizer.draw;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.VK10.*;

import java.lang.foreign.Arena;
import java.util.List;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.ImageLayout;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.shader.ShaderKey;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.FragmentTrace.Fate;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.trace.TracedAttachment;
import org.bromo.rasterizer.explain.DrawCall;
import org.bromo.rasterizer.explain.DrawTracer;
import org.bromo.rasterizer.explain.TracedShaders;
import org.bromo.rasterizer.explain.WatchedAttachments;
import org.bromo.rasterizer.explain.WatchedTexel;
import org.bromo.rasterizer.state.DepthStencil;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Multisample;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Viewport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tests the explanations of states that Amber scripts cannot set up. The pixel lies in the last of four tiles. */
class DrawTracerTest {
    private static final Subject.Pixel PIXEL = new Subject.Pixel(70, 66, 0);
    private static final float[] LARGE = {0, 0, 0.5f, 1, 200, 0, 0.5f, 1, 0, 200, 0.5f, 1};

    static {
        ShaderKey.keepForTracing(true);
    }

    @AutoClose
    private final Arena memory = Arena.ofShared();

    private final Canvas canvas = new Canvas();
    private Multisample multisample = Multisample.of(1);
    private DepthStencil tests = canvas.state().depthStencil();
    private int instances = 1;

    DrawTracerTest() {
        // The canvas may have compiled its own shaders before their modules were kept.
        canvas.vertex = Canvas.shader(Stage.VERTEX, Canvas.VERTEX);
        shade("color = vec4(value, 0, 0, 1);");
    }

    private void shade(String body) {
        canvas.fragment = Canvas.shader(Stage.FRAGMENT, Canvas.FRAGMENT.replace("color = vec4(value, 0, 0, 1);", body));
    }

    private WatchedTexel texel(Format format, TracedAttachment.Aspect aspect) {
        var layout = new ImageLayout(format, Canvas.SIZE, Canvas.SIZE, 1, 1, 1, multisample.samples(), false);
        Surface surface = layout.surface(memory.allocate(layout.bytes(), 64).address(), format.aspects(), 0);
        return new WatchedTexel(new TracedAttachment(format.name(), "", aspect, "", 0, 0, 0, null), surface, PIXEL);
    }

    private DrawTracer.Result trace(float... vertices) {
        WatchedTexel color = texel(Format.R32_SFLOAT, TracedAttachment.Aspect.COLOR);
        WatchedTexel depth = texel(Format.D16_UNORM, TracedAttachment.Aspect.DEPTH);
        WatchedTexel stencil = texel(Format.S8_UINT, TracedAttachment.Aspect.STENCIL);
        var target = new RenderTarget(
                new Rect(0, 0, Canvas.SIZE, Canvas.SIZE),
                1,
                0,
                List.of(color.surface()),
                depth.surface(),
                stencil.surface());
        DrawState plain = canvas.state();
        DrawState state = plain.withMultisample(multisample).withDepthStencil(tests);
        Draw draw = Draw.of(state, canvas.buffer(vertices), vertices.length / 4).withInstances(5, instances);
        DrawTracer tracer = new DrawTracer(new TracedShaders(new TraceRecorder((_, _, _) -> null, false), PIXEL));
        tracer.begin(target);
        canvas.renderer.begin(target);
        var result = tracer.draw(
                new DrawCall(canvas.renderer, draw, canvas.resources, null, canvas.statistics),
                new WatchedAttachments(List.of(color), depth, stencil, PIXEL, false));
        tracer.close();
        canvas.finish();
        return result;
    }

    private static List<Fate> fates(DrawTracer.Result result) {
        return result.fragments().stream()
                .flatMap(fragment -> fragment.samples().stream())
                .map(FragmentTrace.Sample::fate)
                .toList();
    }

    @Test
    void aScissoredPrimitiveIsListedAndWritesNothing() {
        canvas.viewport = new Viewport(0, 0, Canvas.SIZE, Canvas.SIZE, 0, 1, new Rect(0, 0, 70, 100));
        var result = trace(LARGE);
        assertEquals(List.of(Fate.SCISSOR), fates(result));
        assertEquals(List.of(), result.fragments().getFirst().writes());
    }

    @Test
    void culledPrimitivesKeepTheirPlaceInTheOrder() {
        canvas.cullMode = VK_CULL_MODE_BACK_BIT;
        canvas.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
        // The strip folds back over the pixel.
        var result = trace(0, 0, 0, 1, 200, 0, 0, 1, 0, 200, 0, 1, 1, 1, 0, 1);
        assertEquals(List.of(Fate.CULLED, Fate.PASSED), fates(result));
    }

    @Test
    void eachOfManySmallTrianglesAndInstancesBlendsOnTheOneBefore() {
        instances = 2;
        float[] vertices = new float[12 * 40];
        for (int i = 0; i < 40; i++) {
            int left = i % 2 == 0 ? 70 : 71;
            System.arraycopy(new float[] {left, 66, 0, 1, left + 3, 66, 0, 1, left, 69, 0, 1}, 0, vertices, 12 * i, 12);
        }
        List<FragmentTrace> fragments = trace(vertices).fragments();
        assertEquals(40, fragments.size());
        for (int i = 0; i < 40; i++) {
            FragmentTrace fragment = fragments.get(i);
            FragmentTrace.Write write = fragment.writes().getFirst();
            assertEquals(List.of(5 + i / 20, 2 * (i % 20)), List.of(fragment.instance(), fragment.primitive()));
            assertEquals(List.of((float) i), write.before().samples().getFirst().value());
            assertEquals(List.of(i + 1f), write.after().samples().getFirst().value());
        }
        assertEquals(80, canvas.statistics.get(VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT));
    }

    @Test
    void eachSampleHasItsOwnFate() {
        multisample = Multisample.of(4).withSampleMask(0b1110).withAlphaToCoverage();
        shade("gl_SampleMask[0] = ~2; color = vec4(1, 0, 0, 0.75);");
        var result = trace(LARGE);
        assertEquals(List.of(Fate.SAMPLE_MASK, Fate.SAMPLE_MASK, Fate.PASSED, Fate.ALPHA_TO_COVERAGE), fates(result));
        assertEquals(
                List.of(0f, 0f, 0.75f, 0f),
                result.fragments().getFirst().writes().getFirst().after().samples().stream()
                        .map(texel -> texel.value().getFirst())
                        .toList());
    }

    @Test
    void sampleShadingGivesAnInvocationForEachSample() {
        multisample = Multisample.of(4).withSampleShading();
        shade("if (gl_SampleID == 1) discard; color = vec4(gl_SampleID);");
        var result = trace(LARGE);
        assertEquals(List.of(Fate.PASSED, Fate.DISCARD, Fate.PASSED, Fate.PASSED), fates(result));
        InvocationTrace last = result.fragments().getFirst().invocations().get(3);
        assertEquals(List.of(3f, 3f, 3f, 3f), last.outputs().getFirst().value());
    }

    @Test
    void theDepthThatAShaderWritesIsTestedAsTheFormatRoundsIt() {
        tests = DepthStencil.OFF.withDepthTest(new DepthStencil.DepthTest(VK_COMPARE_OP_EQUAL, /* write= */ false));
        shade("gl_FragDepth = 1e-7; color = vec4(1);");
        assertEquals(
                List.of(new FragmentTrace.Test(Fate.DEPTH, 0f, "EQUAL", 0f, true)),
                trace(LARGE).fragments().getFirst().samples().getFirst().tests());
    }

    @Test
    void theBoundsTestLooksAtTheStoredDepth() {
        tests = DepthStencil.OFF.withBoundsTest(new DepthStencil.BoundsTest(0.25f, 1));
        assertEquals(List.of(Fate.DEPTH_BOUNDS), fates(trace(LARGE)));
    }

    @Test
    void theTestsAreListedInTheirOrderWithTheValuesThatTheyCompared() {
        var face = new DepthStencil.Stencil(
                VK_STENCIL_OP_KEEP,
                VK_STENCIL_OP_INCREMENT_AND_CLAMP,
                VK_STENCIL_OP_KEEP,
                VK_COMPARE_OP_GREATER,
                0x0f,
                0xff,
                0x31);
        tests = DepthStencil.OFF
                .withBoundsTest(new DepthStencil.BoundsTest(0, 1))
                .withStencilTest(new DepthStencil.StencilTest(face, face))
                .withDepthTest(new DepthStencil.DepthTest(VK_COMPARE_OP_GREATER, /* write= */ true));
        instances = 2;
        List<FragmentTrace> fragments =
                trace(0, 0, 1, 1, 200, 0, 1, 1, 0, 200, 1, 1).fragments();
        assertEquals(
                List.of(
                        new FragmentTrace.Test(Fate.DEPTH_BOUNDS, 0f, "LESS_OR_EQUAL", 0f, true),
                        new FragmentTrace.Test(Fate.DEPTH_BOUNDS, 1f, "GREATER_OR_EQUAL", 0f, true),
                        new FragmentTrace.Test(Fate.STENCIL, 1, "GREATER", 0, true),
                        new FragmentTrace.Test(Fate.DEPTH, 1f, "GREATER", 0f, true)),
                fragments.getFirst().samples().getFirst().tests());
        assertEquals(
                new FragmentTrace.Test(Fate.STENCIL, 1, "GREATER", 1, false),
                fragments.getLast().samples().getFirst().tests().getLast());
    }

    @Test
    void aTestThatRunsBeforeAndAfterTheShaderIsListedOnce() {
        tests = DepthStencil.OFF.withDepthTest(new DepthStencil.DepthTest(VK_COMPARE_OP_GREATER, /* write= */ true));
        shade("if (value > 1) discard; color = vec4(1);");
        instances = 2;
        var result = trace(0, 0, 1, 1, 200, 0, 1, 1, 0, 200, 1, 1);
        assertEquals(
                List.of(
                        List.of(new FragmentTrace.Test(Fate.DEPTH, 1f, "GREATER", 0f, true)),
                        List.of(new FragmentTrace.Test(Fate.DEPTH, 1f, "GREATER", 1f, false))),
                result.fragments().stream()
                        .map(fragment -> fragment.samples().getFirst().tests())
                        .toList());
    }

    @Test
    void aLongLoopIsCutButItsResultIsNot() {
        shade("float sum = 0; for (int i = 0; i < 20000; i++) { sum += value; } color = vec4(sum);");
        canvas.viewport = new Viewport(0, 0, Canvas.SIZE, Canvas.SIZE, 0, 1, new Rect(70, 66, 1, 1));
        InvocationTrace invocation =
                trace(LARGE).fragments().getFirst().invocations().getFirst();
        assertTrue(invocation.omitted() > 0);
        assertEquals(20000f, invocation.outputs().getFirst().value().getFirst());
    }
}
