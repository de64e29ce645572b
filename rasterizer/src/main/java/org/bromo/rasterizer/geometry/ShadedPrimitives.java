package org.bromo.rasterizer.geometry;

import org.bromo.pipeline.abi.VertexRecord;

/** Shows a {@link PrimitiveWatch} the primitives that a vertex batch gives to the rasterizer, one at a time. */
public final class ShadedPrimitives {
    private final VertexBatch batch;
    private final VertexPlan plan;
    private int number = -1;

    ShadedPrimitives(VertexBatch batch) {
        this.batch = batch;
        plan = batch.leader().plan();
    }

    /** Moves to the next primitive, and says whether there is one. */
    public boolean next() {
        return ++number < batch.list.primitives;
    }

    public DrawSlice slice() {
        return batch.end - batch.first == 1 ? batch.leader() : batch.chunk.slice(batch.list.contexts[number]);
    }

    /** The number of the assembled primitive that this one is, or was made from. */
    public int id() {
        return batch.list.ids[number];
    }

    public int corners() {
        return plan.drawnCorners;
    }

    public boolean isGenerated() {
        return !plan.source.keepsAssembledPrimitives();
    }

    /** Returns a word of a corner's {@link VertexRecord} that clipping or setup reads. */
    public float value(int word, int corner) {
        return batch.vertices.number(word, vertex(corner));
    }

    public float pointSize() {
        return plan.linkage.writes(VertexRecord.POINT_SIZE) ? value(VertexRecord.POINT_SIZE, 0) : 1;
    }

    public int viewport() {
        return plan.linkage.writes(VertexRecord.VIEWPORT) ? provoking(VertexRecord.VIEWPORT) : 0;
    }

    public int layer() {
        return plan.choosesLayer() ? provoking(VertexRecord.LAYER) : slice().view();
    }

    private int provoking(int word) {
        return batch.vertices.words(word)[vertex(plan.state.rasterization().provokingLast() ? corners() - 1 : 0)];
    }

    private int vertex(int corner) {
        return batch.list.corners[corners() * number + corner];
    }
}
