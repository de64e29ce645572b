package org.bromo.rasterizer.explain;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.FragmentTrace.Fate;
import org.bromo.pipeline.trace.FragmentTrace.Test;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.rasterizer.fragment.PixelWatch.Hit;
import org.bromo.rasterizer.spans.DepthFunction;
import org.bromo.rasterizer.state.DepthStencil;
import org.bromo.rasterizer.state.DrawState;
import org.jspecify.annotations.Nullable;

/** Tells which step drops a sample. Make it before the triangle is drawn, as it keeps the depth and stencil of then. */
final class SampleTests {
    private static final List<String> COMPARISONS =
            List.of("NEVER", "LESS", "EQUAL", "LESS_OR_EQUAL", "GREATER", "NOT_EQUAL", "GREATER_OR_EQUAL", "ALWAYS");

    private final DrawState draw;
    private final DepthStencil state;
    private final Hit hit;
    private final int sample;
    private final @Nullable Format depthFormat;
    private final byte[] storedDepth = new byte[4];
    private final int storedStencil;
    private final List<Test> tests = new ArrayList<>();

    SampleTests(DrawState draw, WatchedAttachments spots, Hit hit, int sample) {
        this.draw = draw;
        this.hit = hit;
        this.sample = sample;
        state = draw.depthStencil();
        WatchedTexel depth = spots.depth();
        WatchedTexel stencil = spots.stencil();
        depthFormat = depth == null ? null : depth.surface().format();
        if (depth != null) {
            Native.read(depth.address(sample), storedDepth, 0, hit.rule().bytes());
        }
        storedStencil =
                stencil != null && state.stencilTest() != null ? Native.getByte(stencil.address(sample)) & 0xff : -1;
    }

    /**
     * @param run of the shader for this sample, if there was one
     * @param traced whether a run would have been recorded
     */
    FragmentTrace.Sample judge(TraceRecorder.@Nullable Invocation run, boolean traced) {
        Fate fate = hit.late() && !traced ? Fate.UNKNOWN : fate(run);
        return new FragmentTrace.Sample(sample, hit.depths()[sample], fate, tests);
    }

    private Fate fate(TraceRecorder.@Nullable Invocation run) {
        if ((draw.multisample().sampleMask() >> sample & 1) == 0) {
            return Fate.SAMPLE_MASK;
        }
        Fate first = hit.late() ? shaded(run) : tested(null);
        if (first != Fate.PASSED) {
            return first;
        }
        return hit.late() ? tested(run) : shaded(run);
    }

    private Fate shaded(TraceRecorder.@Nullable Invocation run) {
        if (run == null) {
            return Fate.PASSED;
        }
        if (run.discarded || (run.sampleMask >> sample & 1) == 0) {
            return run.discarded ? Fate.DISCARD : Fate.SAMPLE_MASK;
        }
        boolean covers = run.alpha == null
                || !draw.multisample().alphaToCoverage()
                || sample < Math.round(run.alpha * draw.multisample().samples());
        return covers ? Fate.PASSED : Fate.ALPHA_TO_COVERAGE;
    }

    private Fate tested(TraceRecorder.@Nullable Invocation run) {
        long texel = Native.allocate(storedDepth.length);
        try {
            Native.write(storedDepth, 0, texel, storedDepth.length);
            if (depthFormat != null && state.boundsTest() != null) {
                testBounds(depthFormat, texel);
            }
            if (storedStencil >= 0) {
                testStencil(run == null ? null : run.stencil);
            }
            if (depthFormat != null && state.depthTest() != null) {
                testDepth(depthFormat, texel, run == null || run.depth == null ? hit.depths()[sample] : run.depth);
            }
        } finally {
            Native.free(texel);
        }
        return tests.isEmpty() || tests.getLast().passed()
                ? Fate.PASSED
                : tests.getLast().kind();
    }

    private void testBounds(Format format, long texel) {
        DepthFunction rule = hit.rule();
        Number stored = depth(format, texel);
        boolean above = rule.bound(Objects.requireNonNull(state.boundsTest()).min()) <= rule.stored(texel);
        boolean below = rule.bound(Objects.requireNonNull(state.boundsTest()).max()) >= rule.stored(texel);
        add(
                Fate.DEPTH_BOUNDS,
                Objects.requireNonNull(state.boundsTest()).min(),
                VK_COMPARE_OP_LESS_OR_EQUAL,
                stored,
                above);
        add(
                Fate.DEPTH_BOUNDS,
                Objects.requireNonNull(state.boundsTest()).max(),
                VK_COMPARE_OP_GREATER_OR_EQUAL,
                stored,
                below);
    }

    private void testStencil(@Nullable Integer exported) {
        DepthStencil.Stencil face = hit.frontFacing()
                ? Objects.requireNonNull(state.stencilTest()).front()
                : Objects.requireNonNull(state.stencilTest()).back();
        int given = (exported == null ? face.reference() : exported) & face.compareMask() & 0xff;
        int stored = storedStencil & face.compareMask();
        // A VkCompareOp has a bit each for less, equal and greater.
        boolean passed = (face.compareOp() >> (1 + Integer.signum(given - stored)) & 1) != 0;
        add(Fate.STENCIL, given, face.compareOp(), stored, passed);
    }

    /** The depth is shown as it is compared: clamped, and rounded to the format. */
    private void testDepth(Format format, long texel, float depth) {
        DepthFunction rule = hit.rule();
        Number stored = depth(format, texel);
        boolean passed = rule.test(texel, depth, false) != 0;
        new DepthFunction(format.bits(0), rule.least, rule.greatest, VK_COMPARE_OP_ALWAYS).test(texel, depth, true);
        add(Fate.DEPTH, depth(format, texel), rule.compare, stored, passed);
    }

    private static Number depth(Format format, long texel) {
        return (Number) WatchedTexel.decode(format, texel).value().getFirst();
    }

    private void add(Fate kind, Number given, int operation, Number stored, boolean passed) {
        if (tests.isEmpty() || tests.getLast().passed()) {
            tests.add(new Test(kind, given, COMPARISONS.get(operation & 7), stored, passed));
        }
    }
}
