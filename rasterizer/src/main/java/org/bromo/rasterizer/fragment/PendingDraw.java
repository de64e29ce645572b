package org.bromo.rasterizer.fragment;

import java.util.concurrent.atomic.AtomicLong;
import org.bromo.rasterizer.state.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * What the back end needs of a draw that waits for its tiles.
 *
 * @param occlusion the counter of the samples that pass (Vulkan, "Sample Counting")
 * @param watch null unless a pixel is being explained
 */
public record PendingDraw(
        FragmentPlan plan,
        @Nullable AtomicLong occlusion,
        @Nullable Statistics statistics,
        @Nullable PixelWatch watch) {
    /**
     * Returns this draw with a watch. The result is a new instance, so its fragments share no batch with any other's.
     */
    public PendingDraw watchedBy(PixelWatch watcher) {
        return new PendingDraw(plan, occlusion, statistics, watcher);
    }
}
