package org.bromo.rasterizer.fragment;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.geometry.CoverageMode;
import org.bromo.rasterizer.state.Blend;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Multisample;
import org.bromo.rasterizer.state.RenderTarget;
import org.jspecify.annotations.Nullable;

/**
 * What the back end derives from a draw's state, its render target and its fragment shader's properties. Above all it
 * decides whether the tests run before or after the shader (Vulkan, "Fragment Operations").
 */
public final class FragmentPlan {
    private static final Port FIRST_ALPHA = Ports.color(0, Texels.ALPHA, Type.F32);

    final DrawState state;
    final RenderTarget target;
    final int samples;

    /** The pipeline's sample mask, which applies before the early tests unless the shader moves it after them. */
    final int sampleMask;

    final int postDepthMask;
    final SamplePattern locations;

    /** The locations that decide coverage, which for lines that cover whole pixels are all at the centre. */
    final SamplePattern pattern;

    /** The fragment shader. It is null if there is none, or if nothing could show that it ran. */
    final @Nullable Shader shader;

    final @Nullable FragmentInputs inputs;
    final @Nullable ColorSources sources;
    final ColorWriter[] writers;

    /** The depth and stencil tests of each viewport. */
    final DepthStencilUnit[] tests;

    /** Whether depth and stencil are tested and written, and samples counted, after the shader. */
    final boolean late;

    /** Whether samples that must fail the late test are dropped before the shader. */
    final boolean cullsEarly;

    /** Whether any test runs before the shader. */
    final boolean testsEarly;

    final boolean perSample;
    final boolean quads;
    final int lanes;

    /** Whether lanes need their coverage. */
    final boolean masked;

    /** Whether the shader reads {@link Ports#UNTESTED_COVERAGE}. */
    final boolean readsUntested;

    /** Whether it does, and the early tests can drop some of an invocation's samples while they leave others. */
    final boolean keepsUntested;

    final boolean writesSampleMask;
    final boolean writesDepth;
    final boolean writesStencil;

    /** Whether a batch must not hold one sample twice, because the second reads what the first writes. */
    final boolean readsDestination;

    /** Whether a batch must not hold two primitives' fragments of one pixel, even if they cover different samples. */
    final boolean separatesPixels;

    /** Whether the invocations for one primitive's samples of a pixel must not share a batch either. */
    final boolean separatesSamples;

    /** The alpha that becomes coverage. */
    final @Nullable Port coverageAlpha;

    /** The alpha that a smooth line's coverage scales. */
    final @Nullable Port lineAlpha;

    public FragmentPlan(DrawState state, RenderTarget target, CoverageMode coverageMode) {
        this.state = state;
        this.target = target;
        samples = state.multisample().samples();
        locations = state.multisample().pattern();
        pattern = coverageMode == CoverageMode.SAMPLES ? locations : SamplePattern.CENTRE;
        tests = new DepthStencilUnit[state.viewports().size()];
        for (int i = 0; i < tests.length; i++) {
            tests[i] = new DepthStencilUnit(state, target, state.viewports().get(i));
        }
        Shader given = state.rasterization().discard() || tests.length == 0
                ? null
                : state.shaders().get(Stage.FRAGMENT);
        // Vulkan's "Fragment Operations" gives this order.
        boolean postDepth = has(given, ShaderProperty.POST_DEPTH_COVERAGE);
        sampleMask = postDepth ? Multisample.ALL_SAMPLES : state.multisample().sampleMask();
        postDepthMask = postDepth ? state.multisample().sampleMask() : Multisample.ALL_SAMPLES;
        List<Port> outputs = given == null ? List.of() : given.routine().outputs();
        writesSampleMask = outputs.contains(Ports.SAMPLE_MASK);
        writesDepth = outputs.contains(Ports.FRAG_DEPTH);
        writesStencil = outputs.contains(Ports.FRAG_STENCIL);
        Port alpha = outputs.contains(FIRST_ALPHA) ? FIRST_ALPHA : null;
        coverageAlpha = state.multisample().alphaToCoverage() ? alpha : null;
        lineAlpha = coverageMode == CoverageMode.SMOOTH ? alpha : null;
        sources = given == null ? null : new ColorSources(given.routine(), coverageAlpha == null && lineAlpha == null);
        writers = sources == null ? new ColorWriter[0] : writers(state, target, sources);

        boolean changesCoverage = writesSampleMask || coverageAlpha != null;
        boolean sideEffects = given != null && given.properties().hasSideEffects();
        boolean needsAll = sideEffects || writesDepth || writesStencil;
        // A shader that reads the attachment which its fragment is tested against must see what was there before.
        boolean mayReadTested =
                given != null && given.properties().has(ShaderProperty.READS_INPUT_ATTACHMENTS) && tests[0].mayWrite();
        late = given != null
                && !given.properties().has(ShaderProperty.EARLY_FRAGMENT_TESTS)
                && (needsAll || changesCoverage || mayReadTested);
        cullsEarly = late && !needsAll && tests[0].canCullEarly();
        testsEarly = tests.length > 0 && tests[0].isActive() && (!late || cullsEarly);
        shader = late || sideEffects || writers.length > 0 ? given : null;

        perSample = shader != null
                && samples > 1
                && (shader.properties().has(ShaderProperty.PER_SAMPLE)
                        || state.multisample().sampleShading());
        boolean hasCentroid = shader != null
                && samples > 1
                && !perSample
                && shader.properties().has(ShaderProperty.USES_CENTROID);
        inputs = shader == null ? null : new FragmentInputs(shader, hasCentroid);
        // In a subgroup, each aligned group of four invocations must be a quad.
        quads = shader != null
                && (shader.properties().has(ShaderProperty.NEEDS_QUADS)
                        || shader.properties().has(ShaderProperty.USES_SUBGROUPS));
        readsUntested = shader != null && shader.routine().inputs().contains(Ports.UNTESTED_COVERAGE);
        keepsUntested = readsUntested && testsEarly && samples > 1 && !perSample;
        masked = late
                || readsUntested
                || changesCoverage
                || quads
                || samples > 1
                || (shader != null && shader.routine().inputs().contains(Ports.COVERAGE));
        // Two fragments of one pixel must not share a subgroup if one may wait for a lock that the other holds.
        boolean exclusive = has(shader, ShaderProperty.PIXEL_INTERLOCK)
                || (has(shader, ShaderProperty.SPINS) && has(shader, ShaderProperty.USES_SUBGROUPS));
        boolean ordered = has(shader, ShaderProperty.READS_INPUT_ATTACHMENTS)
                && (state.blend().orderedAccess() || state.depthStencil().orderedAccess());
        separatesPixels = samples > 1 && (exclusive || (ordered && !perSample));
        separatesSamples = exclusive && perSample;
        boolean reads = exclusive || ordered || has(shader, ShaderProperty.SAMPLE_INTERLOCK);
        for (ColorWriter writer : writers) {
            reads |= writer.readsDestination;
        }
        readsDestination = reads;
        lanes = shader == null ? RegisterFile.BATCH : Math.min(shader.maxLanes(), RegisterFile.BATCH);
        requireSamples(target.depth());
        requireSamples(target.stencil());
        for (Surface color : target.colors()) {
            requireSamples(color);
        }
    }

    private static boolean has(@Nullable Shader shader, ShaderProperty property) {
        return shader != null && shader.properties().has(property);
    }

    /** Refuses an attachment with too few samples, because attachments are written without a check of each address. */
    private void requireSamples(@Nullable Surface attachment) {
        if (attachment != null
                && attachment.samples() < samples
                && !state.rasterization().discard()) {
            throw new IllegalArgumentException(
                    "a pipeline with " + samples + " samples draws to an attachment with " + attachment.samples());
        }
    }

    private static ColorWriter[] writers(DrawState state, RenderTarget target, ColorSources sources) {
        List<ColorWriter> writers = new ArrayList<>();
        Blend blend = state.blend();
        boolean alphaToOne = state.multisample().alphaToOne();
        for (int i = 0; i < Math.min(target.colors().size(), blend.attachments().size()); i++) {
            Surface surface = target.colors().get(i);
            int location = i < blend.locations().size() ? blend.locations().get(i) : i;
            if (surface != null
                    && sources.writes(location)
                    && blend.attachments().get(i).writeMask() != 0) {
                writers.add(new ColorWriter(
                        surface,
                        new ColorBlend(
                                surface.format(),
                                blend,
                                i,
                                alphaToOne,
                                sources.of(location),
                                sources.exact(location))));
            }
        }
        return writers.toArray(new ColorWriter[0]);
    }
}
