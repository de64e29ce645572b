package org.bromo.rasterizer.fragment;

import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.spans.DepthPlane;
import org.bromo.rasterizer.state.Blend;
import org.bromo.rasterizer.state.Multisample;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.workers.ShaderRunner;
import org.jspecify.annotations.Nullable;

/** Runs the fragments of one draw in one tile: the early tests, the shader, the late tests and the colour writes. */
final class FragmentStage extends FragmentBatch {
    private final RegisterFile registers;
    private final ShaderRunner runner;
    private final Coverage covered;
    private final LateTests late = new LateTests(this);
    private final TexelMover mover = new TexelMover(this);
    private final Interpolator interpolator;
    private final DepthPlane depthPlane = new DepthPlane();

    /** The samples that the batch may hold, laid out as {@link Coverage#rows}. */
    private final long[] held = new long[SamplePattern.MAX_SAMPLES * Chunk.TILE];

    private boolean holdsAny;

    /** Whether a pixel that passes the early tests needs nothing but a lane. */
    private boolean plain;

    /** The depth and stencil tests, by viewport. They are the plan's, unless a pixel is observed. */
    private DepthStencilUnit[] tests = {};

    private @Nullable ObservedTests observed;
    private @Nullable PendingDraw draw;
    private long resources;
    private int viewport;
    private int layer;
    private long passed;
    private long invocations;

    FragmentStage(RegisterFile registers, Coverage covered) {
        this.registers = registers;
        this.covered = covered;
        runner = ShaderRunner.of(registers);
        interpolator = new Interpolator(registers, this);
    }

    /** Begins the triangles of a chunk that share a context. */
    void begin(PendingDraw next, long nextResources, Chunk chunk, int context) {
        begin(registers, next.plan());
        draw = next;
        resources = nextResources;
        segments.records = chunk.records.address();
        viewport = Chunk.viewport(context);
        layer = Chunk.layer(context);
        passed = 0;
        invocations = 0;
        FragmentPlan plan = next.plan();
        tests = plan.tests;
        observed = null;
        mover.rows.right = plan.target.area().x() + plan.target.area().width();
        mover.rows.bottom = plan.target.area().y() + plan.target.area().height();
        plain = plan.shader != null
                && !plan.quads
                && !plan.readsDestination
                && plan.postDepthMask == Multisample.ALL_SAMPLES
                && next.occlusion() == null
                && next.statistics() == null;
        registers.set(Ports.VIEW_INDEX, chunk.slice(context).view());
        registers.set(Ports.SAMPLE_COUNT, plan.samples);
        registers.set(Ports.SAMPLE_LOCATIONS.get(0), plan.locations.digitsX());
        registers.set(Ports.SAMPLE_LOCATIONS.get(1), plan.locations.digitsY());
        registers.set(Ports.PRIMITIVES, segments.records);
        registers.set(Ports.PRIMITIVE_BYTES, chunk.records.used());
        if (plan.sources != null) {
            plan.sources.setConstants(registers);
        }
        Blend blend = plan.state.blend();
        registers.set(ColorBlend.CONSTANTS.get(0), Float.floatToRawIntBits(blend.red()));
        registers.set(ColorBlend.CONSTANTS.get(1), Float.floatToRawIntBits(blend.green()));
        registers.set(ColorBlend.CONSTANTS.get(2), Float.floatToRawIntBits(blend.blue()));
        registers.set(ColorBlend.CONSTANTS.get(3), Float.floatToRawIntBits(blend.alpha()));
    }

    /** Puts observed tests in the place of the plan's, or with null puts the plan's back. The batch must be empty. */
    void observe(@Nullable ObservedTests replacement) {
        observed = replacement;
        tests = Objects.requireNonNull(draw).plan().tests;
        if (replacement != null) {
            tests = tests.clone();
            tests[viewport] = replacement;
        }
    }

    void end() {
        flush();
        AtomicLong occlusion = Objects.requireNonNull(draw).occlusion();
        if (occlusion != null && passed != 0) {
            occlusion.addAndGet(passed);
        }
        Statistics statistics = draw.statistics();
        if (statistics != null) {
            statistics.add(VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT, invocations);
        }
        draw = null;
    }

    void triangle(int[] triangles, int at) {
        FragmentPlan plan = Objects.requireNonNull(draw).plan();
        long mask = Native.pair(triangles, (long) at + Chunk.MASK);
        int record = Chunk.record(triangles, at);
        if (mask == 0) {
            if (covered.find(triangles, at, plan.samples, plan.pattern, plan.sampleMask) && testEarly(plan, record)) {
                accept(plan, record);
            }
        } else if ((plan.sampleMask & 1) != 0) {
            small(plan, mask, triangles[at + Chunk.FIRST_PIXEL], record);
        }
    }

    /** A triangle of a few pixels, whose coverage the front end found, needs no rows in the usual states. */
    private void small(FragmentPlan plan, long mask, int firstPixel, int record) {
        DepthStencilUnit test = tests[viewport];
        boolean direct = plan.testsEarly && test.testsDepthAlone();
        long left = direct
                ? test.testSmall(mask, firstPixel, depthPlane, segments.records + record, layer, !plan.late)
                : mask;
        boolean tested = direct || !plan.testsEarly;
        if (left == 0 || (tested && plain && addSmall(left, firstPixel, record))) {
            return;
        }
        covered.take(left, firstPixel);
        if (tested || testEarly(plan, record)) {
            accept(plan, record);
        }
    }

    private boolean testEarly(FragmentPlan plan, int record) {
        if (plan.keepsUntested) {
            System.arraycopy(covered.rows, 0, untested.rows, 0, plan.samples * Chunk.TILE);
        }
        return !plan.testsEarly
                || tests[viewport].test(covered, depthPlane, segments.records + record, layer, !plan.late);
    }

    /** Counts and packs what the early tests left. */
    private void accept(FragmentPlan plan, int record) {
        PendingDraw current = Objects.requireNonNull(draw);
        if (plan.postDepthMask != Multisample.ALL_SAMPLES) {
            covered.keep(plan.postDepthMask, plan.samples);
        }
        if (!plan.late && current.occlusion() != null) {
            passed += covered.count(plan.samples);
        }
        if (current.statistics() != null && plan.state.shaders().has(Stage.FRAGMENT)) {
            invocations += plan.perSample ? covered.count(plan.samples) : covered.countPixels(plan.samples);
        }
        if (plan.shader == null) {
            return;
        }
        if (plan.readsDestination
                && holdsAny
                && (plan.separatesPixels
                        ? covered.sharesPixel(held, plan.samples)
                        : covered.overlaps(held, plan.samples))) {
            flush();
        }
        int step = plan.perSample ? 1 : plan.samples;
        for (int sample = 0; sample < plan.samples; sample += step) {
            if (plan.separatesSamples && sample > 0) {
                flush();
            }
            add(covered, record, sample, sample + step);
        }
        if (plan.readsDestination) {
            covered.addTo(held, plan.samples);
            holdsAny = true;
        }
    }

    @Override
    void shade() {
        FragmentPlan plan = Objects.requireNonNull(draw).plan();
        registers.activate(count);
        if (plan.readsUntested && !plan.keepsUntested) {
            System.arraycopy(coverage, 0, registers.ints(Ports.UNTESTED_COVERAGE), 0, count);
        }
        interpolator.run(Objects.requireNonNull(plan.inputs), plan.locations);
        if (!Objects.requireNonNull(plan.sources).bypassed) {
            runner.run(Objects.requireNonNull(plan.shader), resources, 0);
        }
        if (plan.lineAlpha != null) {
            smoothLines(registers.floats(plan.lineAlpha));
        }
        maskCoverage(plan);
        if (plan.late) {
            testLate(plan);
        }
        for (ColorWriter writer : plan.writers) {
            writer.write(registers, mover, layer, plan.samples);
        }
        if (holdsAny) {
            Arrays.fill(held, 0, plan.samples * Chunk.TILE, 0);
            holdsAny = false;
        }
    }

    /** Scales each lane's alpha by the share of its pixel that the line covers (Vulkan, "Smooth Lines"). */
    private void smoothLines(float[] alpha) {
        for (int i = 0; i < segments.size(); i++) {
            long record = segments.record(i);
            for (int lane = segments.start(i); lane < segments.start(i + 1); lane++) {
                alpha[lane] *= PrimitiveRecord.lineCoverage(
                        record, (pixels[lane] & 0xffff) + 0.5f, (pixels[lane] >>> 16) + 0.5f);
            }
        }
    }

    /** Applies the shader's sample mask, and then alpha to coverage (Vulkan, "Multisample Coverage"). */
    private void maskCoverage(FragmentPlan plan) {
        if (observed != null) {
            observed.beforeMasks(this);
        }
        if (plan.writesSampleMask) {
            int[] kept = registers.ints(Ports.SAMPLE_MASK);
            for (int lane = 0; lane < count; lane++) {
                coverage[lane] &= kept[lane];
            }
            if (observed != null) {
                observed.afterMask(SampleObserver.Mask.SHADER, this);
            }
        }
        if (plan.coverageAlpha != null) {
            float[] alpha = registers.floats(plan.coverageAlpha);
            for (int lane = 0; lane < count; lane++) {
                coverage[lane] &= (1 << Math.clamp(Math.round(alpha[lane] * plan.samples), 0, plan.samples)) - 1;
            }
            if (observed != null) {
                observed.afterMask(SampleObserver.Mask.ALPHA_TO_COVERAGE, this);
            }
        }
    }

    private void testLate(FragmentPlan plan) {
        DepthStencilUnit test = tests[viewport];
        float[] depths = plan.writesDepth ? registers.floats(Ports.FRAG_DEPTH) : null;
        int[] references = plan.writesStencil ? registers.ints(Ports.FRAG_STENCIL) : null;
        if (test.isActive()) {
            late.run(test, layer, plan.samples, depths, references);
        }
        for (int lane = 0; Objects.requireNonNull(draw).occlusion() != null && lane < count; lane++) {
            passed += Integer.bitCount(coverage[lane]);
        }
    }
}
