package org.bromo.rasterizer.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.trace.FragmentTrace;
import org.bromo.pipeline.trace.FragmentTrace.Fate;
import org.bromo.pipeline.trace.FragmentTrace.Test;
import org.bromo.rasterizer.fragment.PixelWatch;
import org.bromo.rasterizer.fragment.SampleObserver;
import org.jspecify.annotations.Nullable;

/** Notes what the fragment stage reports about the samples of one triangle, in the terms of a {@link FragmentTrace}. */
final class SampleLog implements SampleObserver {
    /** The names of the values of {@code VkCompareOp}. */
    private static final List<String> COMPARISONS =
            List.of("NEVER", "LESS", "EQUAL", "LESS_OR_EQUAL", "GREATER", "NOT_EQUAL", "GREATER_OR_EQUAL", "ALWAYS");

    private final PixelWatch.Hit hit;
    private final @Nullable WatchedTexel depth;
    private final List<History> histories = new ArrayList<>();

    /** What has happened to one sample so far. */
    private static final class History {
        final List<Test> tests = new ArrayList<>();
        Fate fate = Fate.PASSED;

        /** Whether the shader dropped the sample, by discarding or through its sample mask. */
        boolean droppedByShader;
    }

    SampleLog(PixelWatch.Hit hit, @Nullable WatchedTexel depth) {
        this.hit = hit;
        this.depth = depth;
        for (int sample = 0; sample < hit.depths().length; sample++) {
            histories.add(new History());
        }
    }

    /**
     * Returns a sample's story, once the triangle is drawn.
     *
     * @param traced whether the shader has probes. Only they can tell a discard from the shader's sample mask.
     * @param discarded whether the probes saw the sample's invocation discard
     */
    FragmentTrace.Sample sample(int sample, boolean traced, boolean discarded) {
        History history = histories.get(sample);
        if (!traced && (hit.late() || history.droppedByShader)) {
            return new FragmentTrace.Sample(
                    sample, hit.depths()[sample], Fate.UNKNOWN, hit.late() ? List.of() : history.tests);
        }
        Fate fate = history.droppedByShader && discarded ? Fate.DISCARD : history.fate;
        return new FragmentTrace.Sample(sample, hit.depths()[sample], fate, history.tests);
    }

    @Override
    public void masked(Mask mask, int samples) {
        for (int rest = samples; rest != 0; rest &= rest - 1) {
            History history = histories.get(Integer.numberOfTrailingZeros(rest));
            history.fate = mask == Mask.ALPHA_TO_COVERAGE ? Fate.ALPHA_TO_COVERAGE : Fate.SAMPLE_MASK;
            history.droppedByShader = mask == Mask.SHADER;
        }
    }

    @Override
    public void boundTested(int sample, float bound, int compareOp, int stored, boolean passed) {
        add(sample, new Test(Fate.DEPTH_BOUNDS, bound, name(compareOp), decodeDepth(stored), passed));
    }

    @Override
    public void stencilTested(int sample, int reference, int compareOp, int stored, boolean passed) {
        add(sample, new Test(Fate.STENCIL, reference, name(compareOp), stored, passed));
    }

    @Override
    public void depthTested(int sample, int given, int compareOp, int stored, boolean passed) {
        add(sample, new Test(Fate.DEPTH, decodeDepth(given), name(compareOp), decodeDepth(stored), passed));
    }

    /** A report lists each test once, so a sample that is still alive keeps only the tests that follow the shader. */
    @Override
    public void culledEarly() {
        for (History history : histories) {
            if (history.fate == Fate.PASSED) {
                history.tests.clear();
            }
        }
    }

    private void add(int sample, Test test) {
        History history = histories.get(sample);
        history.tests.add(test);
        if (!test.passed()) {
            history.fate = test.kind();
        }
    }

    private static String name(int compareOp) {
        return COMPARISONS.get(compareOp & 7);
    }

    private Number decodeDepth(int bits) {
        return (Number)
                WatchedTexel.decode(Objects.requireNonNull(depth).surface().format(), bits)
                        .value()
                        .getFirst();
    }
}
