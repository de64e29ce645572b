package org.bromo.rasterizer.fragment;

import java.util.concurrent.atomic.AtomicLong;
import org.bromo.rasterizer.state.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * What the back end needs of a draw that waits for its tiles.
 *
 * @param occlusion where the samples that pass are counted
 */
public record PendingDraw(
        FragmentPlan plan,
        @Nullable AtomicLong occlusion,
        @Nullable Statistics statistics) {}
