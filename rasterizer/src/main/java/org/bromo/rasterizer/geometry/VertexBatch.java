package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT;

import java.util.List;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.Streams;
import org.bromo.rasterizer.workers.Arena;

/**
 * Consecutive slices of a chunk that are shaded together, and the fixed-function steps on either side of their shaders.
 * A {@link PrimitiveSource} calls those steps. Each worker has one instance, which it moves from batch to batch.
 */
public final class VertexBatch {
    final RegisterFile registers;

    /** The primitives that the latest step left. */
    final PrimitiveList list = new PrimitiveList();

    /** The vertices that the last shader stage left. */
    final ShadedVertices vertices = new ShadedVertices();

    final VertexStage vertexStage;

    Chunk chunk = new Chunk();

    /** The packed copies of what the chunk's shaders read from their bindings. */
    Arena constants = new Arena();

    /** Whether the slices' push constants differ, so that the shaders run in their form for many draws. */
    boolean manyDraws;

    private final ClipAndCull clipAndCull;

    /** The index of the batch's first slice in the chunk. */
    int first;

    /** The index of the slice after the batch. */
    int end;

    /** The index of the first of the slices that the fragment stage cannot tell from the latest assembled one. */
    private int contextSlice;

    VertexBatch(RegisterFile registers, Binner binner) {
        this.registers = registers;
        vertexStage = new VertexStage(registers, list, vertices);
        clipAndCull = new ClipAndCull(registers, list, vertices, binner);
    }

    void beginChunk(Chunk next, Arena nextConstants) {
        chunk = next;
        constants = nextConstants;
        contextSlice = 0;
    }

    /** Makes this the batch of a range of the chunk's slices. */
    void select(int firstSlice, int endSlice, boolean ofManyDraws) {
        first = firstSlice;
        end = endSlice;
        manyDraws = ofManyDraws;
    }

    /** The first slice, whose plan, view and bindings stand for those of the whole batch. */
    DrawSlice leader() {
        return chunk.slices.get(first);
    }

    /** Fills the list with the slices' primitives and the distinct vertices that they use. */
    void assemble() {
        List<DrawSlice> slices = chunk.slices;
        list.clear();
        for (int index = first; index < end; index++) {
            DrawSlice slice = slices.get(index);
            int added = list.add(slice, context(index));
            Statistics statistics = slice.statistics();
            if (statistics != null) {
                statistics.add(VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT, added);
            }
        }
    }

    /** Returns the {@link Chunk#CONTEXT} of a slice's primitives. It must be asked for the slices in their order. */
    int context(int index) {
        DrawSlice slice = chunk.slices.get(index);
        DrawSlice alike = chunk.slices.get(contextSlice);
        if (slice.pendingDraw() != alike.pendingDraw() || slice.view() != alike.view()) {
            contextSlice = index;
        }
        return Chunk.context(contextSlice, 0, slice.view());
    }

    /** Gives the listed primitives to a vertex stream's transform feedback and queries, if any are active. */
    void capture(int stream) {
        DrawSlice leader = leader();
        Streams streams = leader.streams();
        if (streams != null) {
            chunk.captures().add(streams, leader.plan(), stream, list, vertices);
        }
    }

    /** Clips, culls, sets up and bins the listed primitives. Their vertices must have records. */
    void rasterize() {
        PrimitiveWatch watch = leader().counters().watch();
        if (watch != null) {
            watch.see(new ShadedPrimitives(this));
        }
        clipAndCull.add(chunk, leader());
    }
}
