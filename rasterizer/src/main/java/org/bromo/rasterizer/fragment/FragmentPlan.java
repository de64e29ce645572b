package org.bromo.rasterizer.fragment;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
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
    final int sampleMask;

    /** The number of samples whose positions decide coverage: 1 for lines that cover whole pixels. */
    final int pattern;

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

    final boolean writesSampleMask;
    final boolean writesDepth;
    final boolean writesStencil;

    /** Whether a batch must not hold one sample twice, because the second reads what the first writes. */
    final boolean readsDestination;

    /** Whether two fragments of one pixel must not share a subgroup, since one may wait for a lock that the other holds. */
    final boolean separatesOverlaps;

    /** The alpha that becomes coverage. */
    final @Nullable Port coverageAlpha;

    /** The alpha that a smooth line's coverage scales. */
    final @Nullable Port lineAlpha;

    public FragmentPlan(DrawState state, RenderTarget target, CoverageMode coverageMode) {
        this.state = state;
        this.target = target;
        samples = state.multisample().samples();
        sampleMask = state.multisample().sampleMask();
        pattern = coverageMode == CoverageMode.SAMPLES ? samples : 1;
        tests = new DepthStencilUnit[state.viewports().size()];
        for (int i = 0; i < tests.length; i++) {
            tests[i] = new DepthStencilUnit(state, target, state.viewports().get(i));
        }
        Shader given = state.rasterization().discard() || tests.length == 0
                ? null
                : state.shaders().get(Stage.FRAGMENT);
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
        masked = late
                || changesCoverage
                || quads
                || samples > 1
                || (shader != null && shader.routine().inputs().contains(Ports.COVERAGE));
        separatesOverlaps = shader != null
                && shader.properties().has(ShaderProperty.SPINS)
                && shader.properties().has(ShaderProperty.USES_SUBGROUPS);
        boolean reads = separatesOverlaps;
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
