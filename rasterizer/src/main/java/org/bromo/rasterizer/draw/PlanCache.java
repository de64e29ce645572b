package org.bromo.rasterizer.draw;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.format.Surface;
import org.bromo.rasterizer.fragment.FragmentPlan;
import org.bromo.rasterizer.geometry.VertexPlan;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.jspecify.annotations.Nullable;

/**
 * A cache of the plans for recent states and render targets. Making a plan takes microseconds while all other workers
 * wait, and most plans are needed again in the next frame. Records are compared by hand, because their generated
 * methods are slow to link in a new JVM.
 */
@SuppressWarnings("ReferenceEquality")
final class PlanCache {
    private static final int MAX_TARGETS = 32;
    private static final int MAX_PLANS = 2048;

    private final List<RenderTarget> targets = new ArrayList<>();
    private final Map<Key, DrawPlan> known = new HashMap<>();
    private @Nullable DrawPlan last;

    record DrawPlan(Key key, VertexPlan vertex, FragmentPlan fragment) {}

    record Key(DrawState state, RenderTarget target) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && key.state == state && key.target == target;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(state) ^ System.identityHashCode(target);
        }
    }

    /** Returns the one instance that stands for all equal targets, so that keys can compare targets by identity. */
    RenderTarget share(RenderTarget target) {
        for (RenderTarget earlier : targets) {
            if (areEqual(earlier, target)) {
                return earlier;
            }
        }
        if (targets.size() == MAX_TARGETS) {
            targets.clear();
            known.clear();
        }
        targets.add(target);
        return target;
    }

    /** Returns the plans for a state and a target that came from {@link #share}. */
    DrawPlan get(DrawState state, RenderTarget shared) {
        DrawPlan plans = last;
        if (plans != null && plans.key.state == state && plans.key.target == shared) {
            return plans;
        }
        Key key = new Key(state, shared);
        plans = known.get(key);
        if (plans == null) {
            VertexPlan vertex = new VertexPlan(state, shared, last == null ? null : last.vertex);
            plans = new DrawPlan(key, vertex, new FragmentPlan(state, shared, vertex.coverageMode));
            if (known.size() == MAX_PLANS) {
                known.clear();
            }
            known.put(key, plans);
        }
        last = plans;
        return plans;
    }

    private static boolean areEqual(RenderTarget a, RenderTarget b) {
        boolean equal = areEqual(a.area(), b.area())
                && a.layers() == b.layers()
                && a.viewMask() == b.viewMask()
                && a.colors().size() == b.colors().size()
                && areEqual(a.depth(), b.depth())
                && areEqual(a.stencil(), b.stencil());
        for (int i = 0; equal && i < a.colors().size(); i++) {
            equal = areEqual(a.colors().get(i), b.colors().get(i));
        }
        return equal;
    }

    private static boolean areEqual(Rect a, Rect b) {
        return a.x() == b.x() && a.y() == b.y() && a.width() == b.width() && a.height() == b.height();
    }

    private static boolean areEqual(@Nullable Surface a, @Nullable Surface b) {
        if (a == null || b == null) {
            return a == b;
        }
        return a.address() == b.address()
                && a.format() == b.format()
                && a.width() == b.width()
                && a.height() == b.height()
                && a.layers() == b.layers()
                && a.samples() == b.samples()
                && a.rowPitch() == b.rowPitch()
                && a.layerPitch() == b.layerPitch()
                && a.samplePitch() == b.samplePitch();
    }
}
