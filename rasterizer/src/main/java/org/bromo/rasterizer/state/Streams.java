package org.bromo.rasterizer.state;

import java.util.concurrent.atomic.AtomicLong;
import org.bromo.pipeline.abi.GeometryLayout;
import org.jspecify.annotations.Nullable;

/** The transform feedback and the queries that are active on the vertex streams. An instance is immutable. */
public final class Streams {
    /** A stream of its own that only counts the primitives of mesh shaders, for their query. */
    public static final int MESH = GeometryLayout.STREAMS;

    /** The value for streams on which nothing is active. */
    public static final Streams NONE = new Streams(null, new Counts[2 * (MESH + 1)]);

    private final @Nullable Feedback feedback;

    /** Each stream has two entries: its primitives generated query, and then its transform feedback query. */
    private final @Nullable Counts[] counts;

    /** The counts of one query: the primitives that reached it, and those that transform feedback had room for. */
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
     * Returns the counts of a stream's active query, or null if there is none.
     *
     * @param captured true for the transform feedback query, and false for the primitives generated query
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
