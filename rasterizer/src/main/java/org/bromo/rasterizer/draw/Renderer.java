package org.bromo.rasterizer.draw;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.Resources;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.shader.Footprint;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.fragment.BackEnd;
import org.bromo.rasterizer.fragment.FragmentPlan;
import org.bromo.rasterizer.fragment.PendingDraw;
import org.bromo.rasterizer.geometry.Assembly;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.geometry.FrontEnd;
import org.bromo.rasterizer.geometry.Lines;
import org.bromo.rasterizer.geometry.Piece;
import org.bromo.rasterizer.geometry.VertexPlan;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.TileTask;
import org.bromo.rasterizer.workers.Arena;
import org.bromo.rasterizer.workers.Workers;
import org.jspecify.annotations.Nullable;

/**
 * A sort-middle renderer for one queue. Draws wait until a flush, so their buffers must not change before that. How
 * draws are cut into chunks, and when they are flushed, depends on the commands alone.
 */
public final class Renderer implements AutoCloseable {
    /** Bounds the memory of records and bins. */
    private static final int MAX_CHUNKS = 64;

    /** A draw's last piece is not cut smaller than this to fill a chunk. */
    private static final int LEAST_ROOM = 64;

    private static final RenderTarget NO_TARGET = new RenderTarget(new Rect(0, 0, 0, 0), 0, 0, List.of(), null, null);

    private final List<Chunk> chunks = new ArrayList<>();
    private final List<PendingDraw> draws = new ArrayList<>();
    private final List<AreaTask> before = new ArrayList<>();
    private final List<AreaTask> after = new ArrayList<>();
    private final Arena resources = new Arena();
    private final Arena constants = new Arena();
    private RenderTarget target = NO_TARGET;
    private int chunksUsed;
    private int columns;
    private int tiles;
    private @Nullable Plans plans;
    private @Nullable PendingDraw pending;

    private record AreaTask(Rect area, TileTask task) {}

    private record Plans(DrawState state, VertexPlan vertex, FragmentPlan fragment) {}

    /** What lies outside any of the attachments is not drawn. */
    public void begin(RenderTarget given) {
        forget();
        Rect area = given.area();
        int layers = given.viewMask() == 0 ? given.layers() : Integer.SIZE;
        List<@Nullable Surface> attachments = new ArrayList<>(given.colors());
        attachments.add(given.depth());
        attachments.add(given.stencil());
        for (Surface surface : attachments) {
            if (surface != null) {
                area = area.intersect(new Rect(0, 0, surface.width(), surface.height()));
                layers = Math.min(layers, surface.layers());
            }
        }
        area = area.intersect(new Rect(0, 0, Short.MAX_VALUE, Short.MAX_VALUE));
        target = new RenderTarget(area, layers, given.viewMask(), given.colors(), given.depth(), given.stencil());
        columns = area.isEmpty() ? 0 : Math.ceilDiv(area.x() + area.width(), Chunk.TILE);
        tiles = columns * Math.ceilDiv(area.y() + area.height(), Chunk.TILE);
        plans = null;
        pending = null;
    }

    /** Does a task, such as a clear, after the draws so far and before those to come. */
    public void clear(Rect area, TileTask task) {
        if (chunksUsed > 0) {
            flush();
        }
        before.add(new AreaTask(area.intersect(target.area()), task));
    }

    /**
     * @param bound the address of the draw's {@link Resources}, which are copied
     * @param occlusion where its samples that pass are counted, by the next flush
     */
    @SuppressWarnings("ReferenceEquality")
    public void draw(Draw draw, long bound, @Nullable AtomicLong occlusion, @Nullable Statistics statistics) {
        Assembly assembly = new Assembly(draw);
        if (assembly.primitives == 0 || draw.instanceCount() == 0) {
            return;
        }
        DrawState state = draw.state();
        if (plans == null || plans.state != state) {
            plans = new Plans(state, new VertexPlan(state, target), new FragmentPlan(state, target));
        }
        PendingDraw last = pending;
        if (last == null
                || last.plan() != plans.fragment
                || last.occlusion() != occlusion
                || last.statistics() != statistics) {
            last = new PendingDraw(plans.fragment, occlusion, statistics);
            pending = last;
        }
        for (int views = target.viewMask() == 0 ? 1 : target.viewMask(); views != 0; views &= views - 1) {
            int view = Integer.numberOfTrailingZeros(views);
            if (view < target.layers()) {
                split(draw, assembly, view, plans.vertex, last, bound);
            }
        }
    }

    /** Cuts one view of a draw into pieces that fit the chunks. */
    private void split(Draw draw, Assembly assembly, int view, VertexPlan plan, PendingDraw fragments, long bound) {
        long instances = Integer.toUnsignedLong(draw.instanceCount());
        Statistics statistics = fragments.statistics();
        if (statistics != null) {
            assembly.count(statistics);
        }
        long instance = 0;
        long primitive = 0;
        while (instance < instances) {
            boolean carries =
                    primitive > 0 && Lines.carryStipple(draw.state().rasterization()) && assembly.continues(primitive);
            double phase = carries ? finishStipple() : 0;
            Chunk chunk = openChunk(Math.max(LEAST_ROOM, plan.weight));
            int room = chunk.room() / plan.weight;
            int length = (int) Math.min(assembly.primitives - primitive, room);
            int together = length == assembly.primitives ? (int) Math.min(room / length, instances - instance) : 1;
            int number = list(fragments, draw.state().fragment(), bound);
            Footprint footprint = draw.state().vertex().footprint();
            int packed = constants.take(footprint.packedBytes());
            footprint.pack(bound, constants.address() + packed);
            chunk.add(new Piece(
                    number,
                    packed,
                    draw,
                    plan,
                    assembly,
                    view,
                    (int) instance,
                    together,
                    primitive,
                    length,
                    phase,
                    statistics));
            primitive += length;
            if (primitive == assembly.primitives) {
                primitive = 0;
                instance += together;
            }
        }
    }

    /** Returns a draw's number, which is the last one's if the fragment stage cannot tell the two apart. */
    @SuppressWarnings("ReferenceEquality")
    private int list(PendingDraw fragments, @Nullable Shader shader, long bound) {
        long last = resources.address() + resources.used() - Resources.BYTES;
        if (draws.isEmpty()
                || draws.getLast() != fragments
                || (shader != null && !shader.footprint().agree(bound, last))) {
            draws.add(fragments);
            int offset = resources.take(Resources.BYTES);
            Native.copy(bound, resources.address() + offset, Resources.BYTES);
        }
        return draws.size() - 1;
    }

    /** Where a stipple has got to is known only once the lines before have been through the front end. */
    private double finishStipple() {
        Chunk last = chunks.get(chunksUsed - 1);
        flush();
        return last.stipplePhase;
    }

    private Chunk openChunk(int room) {
        if (chunksUsed > 0 && chunks.get(chunksUsed - 1).room() >= room) {
            return chunks.get(chunksUsed - 1);
        }
        if (chunksUsed == MAX_CHUNKS) {
            flush();
        }
        if (chunksUsed == chunks.size()) {
            chunks.add(new Chunk());
        }
        return chunks.get(chunksUsed++);
    }

    /** Returns when everything so far is in the attachments. */
    public void flush() {
        if (chunksUsed == 0 && before.isEmpty() && after.isEmpty()) {
            return;
        }
        try {
            Workers.forEach(chunksUsed, new Workers.Task() {
                @Override
                public void run(Frame frame, int chunk) {
                    FrontEnd.run(frame, chunks.get(chunk), constants, columns, tiles);
                }
            });
            Workers.forEach(tiles, new Workers.Task() {
                @Override
                public void run(Frame frame, int tile) {
                    runTile(frame, tile);
                }
            });
        } finally {
            forget();
        }
    }

    private void runTile(Frame frame, int tile) {
        int x = tile % columns * Chunk.TILE;
        int y = tile / columns * Chunk.TILE;
        runTasks(before, frame, x, y);
        BackEnd backEnd = BackEnd.of(frame);
        for (int i = 0; i < chunksUsed; i++) {
            backEnd.run(chunks.get(i), draws, resources.address(), tile, x, y);
        }
        runTasks(after, frame, x, y);
    }

    private static void runTasks(List<AreaTask> tasks, Frame frame, int x, int y) {
        for (int i = 0; i < tasks.size(); i++) {
            Rect part = tasks.get(i).area.intersect(new Rect(x, y, Chunk.TILE, Chunk.TILE));
            if (!part.isEmpty()) {
                tasks.get(i).task.run(frame, part);
            }
        }
    }

    private void forget() {
        for (int i = 0; i < chunksUsed; i++) {
            chunks.get(i).clear();
        }
        chunksUsed = 0;
        draws.clear();
        before.clear();
        after.clear();
        resources.reset();
        constants.reset();
    }

    /** Flushes, and does some tasks, such as resolves, for each tile as it is finished. */
    public void end(List<TileTask> last) {
        for (TileTask task : last) {
            after.add(new AreaTask(target.area(), task));
        }
        flush();
        begin(NO_TARGET);
    }

    @Override
    public void close() {
        resources.release();
        constants.release();
        for (Chunk chunk : chunks) {
            chunk.records.release();
        }
    }
}
