package org.bromo.rasterizer.state;

import java.util.concurrent.atomic.AtomicLong;
import org.bromo.pipeline.abi.GeometryLayout;
import org.jspecify.annotations.Nullable;

/** What watches the streams of primitives before they are rasterized: transform feedback, and queries. It is immutable. */
public final class Streams {
    /** Nothing does. */
    public static final Streams NONE = new Streams(null, new Counts[2 * GeometryLayout.STREAMS]);

    private final @Nullable Feedback feedback;

    /** For each stream, those of its query of generated primitives and of its query of transform feedback. */
    private final @Nullable Counts[] counts;

    /** Of the primitives that reached a query, and of those that transform feedback had room for. */
    public record Counts(AtomicLong arrived, AtomicLong written) {}

    private Streams(@Nullable Feedback feedback, @Nullable Counts[] counts) {
        this.feedback = feedback;
        this.counts = counts;
    }

    public @Nullable Feedback feedback() {
        return feedback;
    }

    public Streams with(@Nullable Feedback newFeedback) {
        return new Streams(newFeedback, counts);
    }

    /**
     * @param captured whether they are for the primitives that come while transform feedback is active, or for all
     */
    public @Nullable Counts counts(int stream, boolean captured) {
        return counts[2 * stream + (captured ? 1 : 0)];
    }

    public Streams with(int stream, boolean captured, @Nullable Counts newCounts) {
        @Nullable Counts[] changed = counts.clone();
        changed[2 * stream + (captured ? 1 : 0)] = newCounts;
        return new Streams(feedback, changed);
    }

    public boolean isIdle() {
        boolean idle = feedback == null;
        for (Counts each : counts) {
            idle &= each == null;
        }
        return idle;
    }
}
