package org.bromo.rasterizer.draw;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.fragment.PendingDraw;
import org.bromo.rasterizer.fragment.PixelWatch;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.geometry.DrawSlice;
import org.bromo.rasterizer.geometry.LineSetup;
import org.bromo.rasterizer.geometry.PrimitiveAssembly;
import org.bromo.rasterizer.geometry.VertexPlan;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.Streams;
import org.bromo.rasterizer.state.TileTask;
import org.bromo.rasterizer.workers.Workers;
import org.jspecify.annotations.Nullable;

/**
 * A sort-middle renderer for one queue. Draws wait until a flush, so their buffers must not change before that. How
 * draws are cut into chunks depends on the commands alone, and no batch spans two chunks.
 */
public final class Renderer implements AutoCloseable {
    /** A scene has so many chunks for each worker: enough to share out evenly, and few enough to stay in a cache. */
    private static final int CHUNKS_A_WORKER = 8;

    /** A draw's last piece is not cut smaller than this to fill a chunk. */
    private static final int LEAST_ROOM = 64;

    private static final RenderTarget NO_TARGET = new RenderTarget(new Rect(0, 0, 0, 0), 0, 0, List.of(), null, null);

    private final PlanCache known = new PlanCache();
    private final int maxChunks = CHUNKS_A_WORKER * Math.max(Workers.count(), 2);

    /** The one that takes new work, and the one before it, which has been through the front end. */
    private Scene open = new Scene();

    private Scene binned = new Scene();
    private RenderTarget target = NO_TARGET;
    private @Nullable PendingDraw pending;
    private @Nullable Streams streams;
    private @Nullable PixelWatch watch;

    /** Shows the draws to come to a watch, or to none. Each instance then gets its own piece, which names it. */
    public void watchPixel(@Nullable PixelWatch next) {
        watch = next;
    }

    /** What lies outside any of the attachments is not drawn. */
    public void begin(RenderTarget given) {
        open.clear();
        binned.clear();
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
        target = known.share(
                new RenderTarget(area, layers, given.viewMask(), given.colors(), given.depth(), given.stencil()));
        open.cover(area);
        binned.cover(area);
        pending = null;
    }

    /** Does a task, such as a clear, after the draws so far and before those to come. */
    public void clear(Rect area, TileTask task) {
        if (open.chunks() > 0) {
            advance();
        }
        open.addBefore(area.intersect(target.area()), task);
    }

    /** Sets what watches the primitives of the draws to come. Its buffers and counts are complete after a flush. */
    public void watch(Streams watchers) {
        streams = watchers.isIdle() ? null : watchers;
    }

    /**
     * @param bound the address of the draw's {@code Resources}, which are copied
     * @param occlusion where its samples that pass are counted, by the next flush
     */
    @SuppressWarnings("ReferenceEquality")
    public void draw(Draw draw, long bound, @Nullable AtomicLong occlusion, @Nullable Statistics statistics) {
        PrimitiveAssembly assembly = new PrimitiveAssembly(draw);
        if (assembly.primitives == 0 || draw.instanceCount() == 0) {
            return;
        }
        PlanCache.DrawPlan plans = known.get(draw.state(), target);
        PendingDraw last = pending;
        if (last == null
                || last.plan() != plans.fragment()
                || last.occlusion() != occlusion
                || last.statistics() != statistics) {
            last = new PendingDraw(plans.fragment(), occlusion, statistics, null);
            pending = last;
        }
        for (int views = target.viewMask() == 0 ? 1 : target.viewMask(); views != 0; views &= views - 1) {
            int view = Integer.numberOfTrailingZeros(views);
            if (view < target.layers()) {
                split(draw, assembly, view, plans.vertex(), last, bound);
            }
        }
    }

    /** Cuts one view of a draw into pieces that fit the chunks. */
    private void split(
            Draw draw, PrimitiveAssembly assembly, int view, VertexPlan plan, PendingDraw fragments, long bound) {
        long instances = Integer.toUnsignedLong(draw.instanceCount());
        Statistics statistics = fragments.statistics();
        if (statistics != null) {
            assembly.count(statistics);
        }
        Shader geometry = draw.state().shaders().get(Stage.GEOMETRY);
        long instance = 0;
        long primitive = 0;
        while (instance < instances) {
            boolean carries = primitive > 0 && LineSetup.carryStipple(draw.state()) && assembly.continues(primitive);
            double phase = carries ? finishStipple() : 0;
            Chunk chunk = openChunk(Math.max(LEAST_ROOM, plan.weight));
            int room = chunk.room() / plan.weight;
            int length = (int) Math.min(assembly.primitives - primitive, room);
            int together = length == assembly.primitives && watch == null
                    ? (int) Math.min(room / length, instances - instance)
                    : 1;
            PendingDraw own = watch == null ? fragments : fragments.watchedBy(watch);
            int number = open.keepForFragments(own, draw.state().shaders().get(Stage.FRAGMENT), bound);
            int packed = open.keepForVertices(
                    draw.state().shaders().require(Stage.VERTEX).bindingUsage(), bound);
            if (geometry != null) {
                open.keepForVertices(geometry.bindingUsage(), bound);
            }
            if (streams != null) {
                open.expectCaptures();
            }
            chunk.add(new DrawSlice(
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
                    statistics,
                    streams));
            primitive += length;
            if (primitive == assembly.primitives) {
                primitive = 0;
                instance += together;
            }
        }
    }

    /** Where a stipple has got to is known only once the lines before have been through the front end. */
    private double finishStipple() {
        advance();
        return binned.lastChunk().stipplePhase;
    }

    private Chunk openChunk(int room) {
        if (open.chunks() > 0 && open.lastChunk().room() >= room) {
            return open.lastChunk();
        }
        if (open.chunks() == maxChunks) {
            advance();
        }
        return open.addChunk();
    }

    /**
     * Runs the tiles of one scene and the chunks of the next as one job. The chunks come last: they are alike, and keep
     * the workers busy while the slowest tiles end.
     */
    private void advance() {
        Scene earlier = binned;
        Scene later = open;
        int tiles = earlier.tiles();
        boolean done = false;
        try {
            Workers.forEach(tiles + later.chunks(), new Workers.Task() {
                @Override
                public void run(RegisterFile registers, int index) {
                    if (index < tiles) {
                        earlier.runTile(registers, index);
                    } else {
                        later.runChunk(registers, index - tiles);
                    }
                }
            });
            later.writeCaptures();
            done = true;
        } finally {
            earlier.clear();
            if (!done) {
                later.clear();
            }
        }
        binned = later;
        open = earlier;
    }

    /** Returns when everything so far is in the attachments. */
    public void flush() {
        advance();
        advance();
    }

    /** Flushes, and does some tasks, such as resolves, for each tile as it is finished. */
    public void end(List<TileTask> last) {
        for (TileTask task : last) {
            open.addAfter(target.area(), task);
        }
        flush();
        target = NO_TARGET;
        pending = null;
    }

    @Override
    public void close() {
        open.release();
        binned.release();
    }
}
