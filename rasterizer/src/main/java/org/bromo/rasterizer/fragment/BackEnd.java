package org.bromo.rasterizer.fragment;

import java.util.List;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.workers.PerWorker;

/** One worker's back end: it takes the triangles in a tile's bins through the fragment stage, in their order. */
public final class BackEnd {
    private static final PerWorker<BackEnd> ALL = new PerWorker<>() {
        @Override
        protected BackEnd create(RegisterFile registers) {
            return new BackEnd(registers);
        }
    };

    private final Coverage coverage = new Coverage();
    private final FragmentStage stage;

    /** The sum of the prefetched words is kept, so that C2 keeps the reads. */
    private final int[] prefetched = new int[1];

    private BackEnd(RegisterFile registers) {
        stage = new FragmentStage(registers, coverage);
    }

    public static BackEnd of(RegisterFile registers) {
        return ALL.get(registers);
    }

    /**
     * Draws a chunk's triangles in one tile. It merges the tile's own bin with that of the large triangles, which keeps
     * Vulkan's "Rasterization Order".
     *
     * @param resources the address of the first of the draws' copies of their {@link BindingBlock}
     * @param x the column of the tile's first pixel
     * @param y the row of the tile's first pixel
     */
    public void run(Chunk chunk, List<PendingDraw> draws, long resources, int tile, int x, int y) {
        coverage.tileX = x;
        coverage.tileY = y;
        int[] links = chunk.links;
        int[] triangles = chunk.triangles;
        int own = chunk.firstIn(tile);
        int large = chunk.firstLarge();
        if (own != 0 && chunk.isScattered()) {
            prefetch(chunk, own);
        }
        int context = -1;
        PixelWatch watch = null;
        while ((own | large) != 0) {
            int triangle;
            if (links[own] < links[large]) {
                triangle = links[own];
                own = links[own + 1];
            } else {
                triangle = links[large];
                large = links[large + 1];
                if (!coverage.mayTouch(triangles, triangle)) {
                    continue;
                }
            }
            if (triangles[triangle + Chunk.CONTEXT] != context) {
                if (context != -1) {
                    stage.end();
                }
                context = triangles[triangle + Chunk.CONTEXT];
                int index = chunk.slice(context).pendingDraw();
                stage.begin(draws.get(index), resources + (long) index * BindingBlock.BYTES, chunk, context);
                watch = draws.get(index).watch();
            }
            if (watch == null) {
                stage.triangle(triangles, triangle);
            } else {
                watch.triangle(
                        stage,
                        coverage,
                        draws.get(chunk.slice(context).pendingDraw()).plan(),
                        chunk,
                        triangle);
            }
        }
        if (context != -1) {
            stage.end();
        }
    }

    /** Reads a word of each record that a list leads to. Nothing waits for these reads, so their cache misses overlap. */
    private void prefetch(Chunk chunk, int list) {
        int[] links = chunk.links;
        int[] triangles = chunk.triangles;
        long records = chunk.records.address();
        int last = chunk.records.used() - 4;
        int sum = 0;
        for (int pair = list; pair != 0; pair = links[pair + 1]) {
            long record = records + Chunk.record(triangles, links[pair]);
            long corners = record + 4 * PrimitiveRecord.VERTICES;
            sum += triangles[links[pair] + Chunk.MASK + 1]
                    + Native.getInt(record)
                    + Native.getInt(record + 4 * (PrimitiveRecord.WORDS - 1))
                    + Native.getInt(records + Math.min(Native.getInt(corners), last))
                    + Native.getInt(records + Math.min(Native.getInt(corners + 4), last))
                    + Native.getInt(records + Math.min(Native.getInt(corners + 8), last));
        }
        prefetched[0] = sum;
    }
}
