package org.bromo.rasterizer.geometry;

import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.workers.Arena;
import org.bromo.rasterizer.workers.PerWorker;

/**
 * One worker's front end. It groups a chunk's slices into vertex batches, and has the {@link PrimitiveSource} of each
 * produce its primitives. A batch holds consecutive slices that look alike to their shaders, so that small draws fill
 * the lanes together.
 */
public final class FrontEnd {
    private static final PerWorker<FrontEnd> ALL = new PerWorker<>() {
        @Override
        protected FrontEnd create(RegisterFile registers) {
            return new FrontEnd(registers);
        }
    };

    /** Once this many consecutive draws differ only in push constants, the form for many draws is worth compiling. */
    private static final int MANY_DRAWS = 64;

    private final Binner binner = new Binner();
    private final VertexBatch batch;

    private FrontEnd(RegisterFile registers) {
        batch = new VertexBatch(registers, binner);
    }

    /** Returns the batch of the worker that owns a register file. */
    static VertexBatch batchOf(RegisterFile registers) {
        return ALL.get(registers).batch;
    }

    /**
     * Shades, clips, sets up and bins a chunk.
     *
     * @param constants the packed copies of what the slices' shaders read from their bindings
     * @param columns how many tiles a row of the render target has
     */
    public static void run(RegisterFile registers, Chunk chunk, Arena constants, int columns, int tiles) {
        FrontEnd frontEnd = ALL.get(registers);
        frontEnd.binner.begin(chunk, columns, tiles);
        frontEnd.batch.beginChunk(chunk, constants);
        frontEnd.run(chunk.slices, constants.address(), /* amplifies= */ false);
    }

    /** Runs each slice's {@link Amplifier}, and leaves its records in the chunk. */
    public static void amplify(RegisterFile registers, Chunk chunk, Arena constants) {
        FrontEnd frontEnd = ALL.get(registers);
        chunk.records.reset();
        frontEnd.batch.beginChunk(chunk, constants);
        frontEnd.run(chunk.slices, constants.address(), /* amplifies= */ true);
    }

    private void run(List<DrawSlice> slices, long constants, boolean amplifies) {
        for (int first = 0, end; first < slices.size(); first = end) {
            VertexPlan plan = slices.get(first).plan();
            BatchShaders source = amplifies ? Objects.requireNonNull(plan.amplifier) : plan.source;
            end = batchEnd(source, slices, first, slices.size(), constants, /* manyDraws= */ false);
            boolean manyDraws = source.hasFormForManyDraws()
                    && end - first < MANY_DRAWS
                    && first + MANY_DRAWS <= slices.size()
                    && batchEnd(source, slices, first, first + MANY_DRAWS, constants, /* manyDraws= */ true)
                            == first + MANY_DRAWS;
            if (manyDraws) {
                end = batchEnd(source, slices, first, slices.size(), constants, /* manyDraws= */ true);
            }
            PrimitiveWatch watch = slices.get(first).counters().watch();
            if (watch != null) {
                watch.enter(slices.get(first));
                end = watch.separatesInstances() ? first + 1 : end;
            }
            batch.select(first, end, manyDraws);
            source.produce(batch);
        }
    }

    /** Returns the index of the first slice that cannot join the one at {@code first}, or else the limit. */
    @SuppressWarnings("ReferenceEquality")
    private static int batchEnd(
            BatchShaders source, List<DrawSlice> slices, int first, int limit, long constants, boolean manyDraws) {
        DrawSlice leader = slices.get(first);
        VertexPlan plan = leader.plan();
        int end = first + 1;
        for (; end < limit; end++) {
            DrawSlice slice = slices.get(end);
            if (slice.plan() != plan
                    || slice.view() != leader.view()
                    || slice.streams() != leader.streams()
                    || plan.stippled
                    || !source.sharesBatch(leader, slice, constants, manyDraws)) {
                break;
            }
        }
        return end;
    }
}
