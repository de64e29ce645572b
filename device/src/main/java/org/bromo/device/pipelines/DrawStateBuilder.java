package org.bromo.device.pipelines;

import static org.bromo.device.pipelines.State.*;
import static org.lwjgl.vulkan.EXTProvokingVertex.VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT;
import static org.lwjgl.vulkan.VK10.VK_FRONT_FACE_CLOCKWISE;
import static org.lwjgl.vulkan.VK11.VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.analysis.TessellationModes;
import org.bromo.rasterizer.state.Blend;
import org.bromo.rasterizer.state.BoundShaders;
import org.bromo.rasterizer.state.DepthStencil;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Multisample;
import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.Rasterization.FrontFace;
import org.bromo.rasterizer.state.Rasterization.ProvokingVertex;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.Viewport;

/** Turns {@link StateWords} into the rasterizer's {@link DrawState} and its records. */
final class DrawStateBuilder {
    private static final long VERTEX_INPUT_STATES = ATTRIBUTE.through(INPUT_RATE);
    private static final long RASTERIZATION_STATES = TOPOLOGY.through(STIPPLE);
    private static final long VIEWPORT_STATES = VIEWPORT_COUNT.through(SCISSOR);
    private static final long MULTISAMPLE_STATES = SAMPLES.through(ALPHA_TO_ONE);
    private static final long DEPTH_STENCIL_STATES = DEPTH_TEST.through(STENCIL_REFERENCE);
    private static final long BLEND_STATES = COLOR_COUNT.through(BLEND_CONSTANTS);

    static {
        // A change to a state that lies outside all of the ranges would never reach a draw.
        long covered = VERTEX_INPUT_STATES
                | RASTERIZATION_STATES
                | VIEWPORT_STATES
                | MULTISAMPLE_STATES
                | DEPTH_STENCIL_STATES
                | BLEND_STATES
                | State.STRIDE.bit();
        for (State state : State.ALL) {
            if ((covered & state.bit()) == 0) {
                throw new IllegalStateException(state + " belongs to no record of a DrawState");
            }
        }
    }

    private DrawStateBuilder() {}

    static DrawState of(BoundShaders shaders, StateWords words) {
        return new DrawState(
                shaders,
                VertexInput.attributes(words),
                rasterization(words),
                viewports(words),
                multisample(words),
                depthStencil(words),
                blend(words));
    }

    /** Builds a new state, which shares each record of the old one that has none of the changed {@link State}s. */
    static DrawState update(DrawState old, BoundShaders shaders, StateWords words, long changed) {
        return new DrawState(
                shaders,
                (changed & VERTEX_INPUT_STATES) == 0 ? old.attributes() : VertexInput.attributes(words),
                (changed & RASTERIZATION_STATES) == 0 ? old.rasterization() : rasterization(words),
                (changed & VIEWPORT_STATES) == 0 ? old.viewports() : viewports(words),
                (changed & MULTISAMPLE_STATES) == 0 ? old.multisample() : multisample(words),
                (changed & DEPTH_STENCIL_STATES) == 0 ? old.depthStencil() : depthStencil(words),
                (changed & BLEND_STATES) == 0 ? old.blend() : blend(words));
    }

    private static Rasterization rasterization(StateWords words) {
        return new Rasterization(
                new Rasterization.InputAssembly(
                        words.get(TOPOLOGY),
                        words.is(PRIMITIVE_RESTART),
                        Math.clamp(words.get(PATCH_CONTROL_POINTS), 1, TessellationModes.MAX_PATCH_SIZE),
                        words.get(DOMAIN_ORIGIN) == VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT,
                        words.is(ROBUST_INPUT)),
                new Rasterization.Polygons(
                        words.get(POLYGON_MODE),
                        words.get(CULL_MODE),
                        words.get(FRONT_FACE) == VK_FRONT_FACE_CLOCKWISE
                                ? FrontFace.CLOCKWISE
                                : FrontFace.COUNTER_CLOCKWISE,
                        words.is(DEPTH_BIAS_ENABLE) ? bias(words) : null),
                new Rasterization.Lines(
                        words.get(LINE_MODE),
                        words.getFloat(LINE_WIDTH, 0, 0),
                        words.is(STIPPLE_ENABLE) ? stipple(words) : null),
                new Rasterization.DepthClipping(
                        words.is(DEPTH_CLIP) ? words.get(DEPTH_CLIP, 0, 1) != 0 : !words.is(DEPTH_CLAMP),
                        words.is(DEPTH_CLAMP),
                        words.is(NEGATIVE_ONE_TO_ONE)),
                words.get(PROVOKING_VERTEX) == VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT
                        ? ProvokingVertex.LAST
                        : ProvokingVertex.FIRST,
                words.get(RASTERIZATION_STREAM),
                words.is(DISCARD));
    }

    private static Rasterization.Bias bias(StateWords words) {
        return new Rasterization.Bias(
                words.getFloat(DEPTH_BIAS, 0, 0),
                words.getFloat(DEPTH_BIAS, 0, 1),
                words.getFloat(DEPTH_BIAS, 0, 2),
                words.get(DEPTH_BIAS_UNIT),
                words.get(DEPTH_BIAS_UNIT, 0, 1) != 0);
    }

    private static Rasterization.Stipple stipple(StateWords words) {
        return new Rasterization.Stipple(Math.clamp(words.get(STIPPLE), 1, 256), words.get(STIPPLE, 0, 1) & 0xffff);
    }

    /** Returns at least one viewport, which is empty if the application set none. */
    private static List<Viewport> viewports(StateWords words) {
        List<Viewport> viewports = new ArrayList<>();
        for (int i = 0; i < Math.clamp(words.get(VIEWPORT_COUNT), 1, VIEWPORT.elements); i++) {
            viewports.add(new Viewport(
                    words.getFloat(VIEWPORT, i, 0),
                    words.getFloat(VIEWPORT, i, 1),
                    words.getFloat(VIEWPORT, i, 2),
                    words.getFloat(VIEWPORT, i, 3),
                    words.getFloat(VIEWPORT, i, 4),
                    words.getFloat(VIEWPORT, i, 5),
                    new Rect(
                            words.get(SCISSOR, i, 0),
                            words.get(SCISSOR, i, 1),
                            extent(words.get(SCISSOR, i, 2)),
                            extent(words.get(SCISSOR, i, 3)))));
        }
        return viewports;
    }

    /** Programs say "no scissor" with the largest unsigned extent. */
    private static int extent(int unsigned) {
        return unsigned < 0 ? Integer.MAX_VALUE : unsigned;
    }

    private static Multisample multisample(StateWords words) {
        return new Multisample(
                samplePattern(words),
                words.get(SAMPLE_MASK),
                words.getFloat(MIN_SAMPLE_SHADING, 0, 0) * words.get(SAMPLES) > 1,
                words.is(ALPHA_TO_COVERAGE),
                words.is(ALPHA_TO_ONE));
    }

    /** A single sample always lies at the centre, and locations for another number of samples are ignored. */
    private static SamplePattern samplePattern(StateWords words) {
        int samples = Math.max(words.get(SAMPLES), 1);
        return words.is(SAMPLE_LOCATIONS_ENABLE) && samples > 1 && words.get(SAMPLE_LOCATIONS) == samples
                ? new SamplePattern(samples, words.get(SAMPLE_LOCATIONS, 0, 1), words.get(SAMPLE_LOCATIONS, 0, 2))
                : SamplePattern.standard(samples);
    }

    private static DepthStencil depthStencil(StateWords words) {
        return new DepthStencil(
                words.is(BOUNDS_TEST)
                        ? new DepthStencil.BoundsTest(
                                words.getFloat(DEPTH_BOUNDS, 0, 0), words.getFloat(DEPTH_BOUNDS, 0, 1))
                        : null,
                words.is(STENCIL_TEST) ? new DepthStencil.StencilTest(stencil(words, 0), stencil(words, 1)) : null,
                words.is(DEPTH_TEST)
                        ? new DepthStencil.DepthTest(words.get(DEPTH_COMPARE), words.is(DEPTH_WRITE))
                        : null,
                words.is(UNRESTRICTED_DEPTH),
                words.is(ORDERED_DEPTH_STENCIL));
    }

    private static DepthStencil.Stencil stencil(StateWords words, int face) {
        return new DepthStencil.Stencil(
                words.get(STENCIL_OPS, face, 0),
                words.get(STENCIL_OPS, face, 1),
                words.get(STENCIL_OPS, face, 2),
                words.get(STENCIL_OPS, face, 3),
                words.get(STENCIL_COMPARE_MASK, face, 0),
                words.get(STENCIL_WRITE_MASK, face, 0),
                words.get(STENCIL_REFERENCE, face, 0));
    }

    private static Blend blend(StateWords words) {
        List<Blend.Attachment> attachments = new ArrayList<>();
        List<Integer> locations = new ArrayList<>();
        for (int i = 0; i < words.get(COLOR_COUNT); i++) {
            attachments.add(new Blend.Attachment(
                    words.get(BLEND_ENABLE, i, 0) != 0,
                    words.get(BLEND_EQUATION, i, 0),
                    words.get(BLEND_EQUATION, i, 1),
                    words.get(BLEND_EQUATION, i, 2),
                    words.get(BLEND_EQUATION, i, 3),
                    words.get(BLEND_EQUATION, i, 4),
                    words.get(BLEND_EQUATION, i, 5),
                    words.get(WRITE_ENABLE, i, 0) != 0 ? words.get(WRITE_MASK, i, 0) : 0));
            int location = words.get(COLOR_LOCATION, i, 0);
            locations.add(location >= 0 && location < COLOR_LOCATION.elements ? location : -1);
        }
        return new Blend(
                attachments,
                locations,
                words.is(LOGIC_OP_ENABLE) ? words.get(LOGIC_OP) : Blend.NO_LOGIC_OP,
                words.getFloat(BLEND_CONSTANTS, 0, 0),
                words.getFloat(BLEND_CONSTANTS, 0, 1),
                words.getFloat(BLEND_CONSTANTS, 0, 2),
                words.getFloat(BLEND_CONSTANTS, 0, 3),
                new Blend.Advanced(
                        words.is(BLEND_ADVANCED),
                        words.get(BLEND_ADVANCED, 0, 1) != 0,
                        words.get(BLEND_ADVANCED, 0, 2)),
                words.is(ORDERED_COLOR));
    }
}
