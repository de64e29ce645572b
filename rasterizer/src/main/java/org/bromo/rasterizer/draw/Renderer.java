package org.bromo.rasterizer.draw;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.fragment.PendingDraw;
import org.bromo.rasterizer.fragment.PixelWatch;
import org.bromo.rasterizer.geometry.AmplifiedCursor;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.geometry.DrawSlice;
import org.bromo.rasterizer.geometry.PrimitiveAssembly;
import org.bromo.rasterizer.geometry.PrimitiveWatch;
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
 * A sort-middle renderer for one queue. It cuts draws into slices, packs the slices into chunks, and collects the
 * chunks in a {@link Scene}. Draws wait until a flush, so their buffers must not change before that.
 *
 * <p>How draws are cut into chunks depends on the commands alone, and no batch spans two chunks. The picture therefore
 * does not depend on the number of workers.
 */
public final class Renderer implements AutoCloseable {
    /** A scene has this many chunks for each worker: enough to share out evenly, and few enough to stay in a cache. */
    private static final int CHUNKS_A_WORKER = 8;

    /** A chunk with less room than this is closed, since it is not worth cutting a smaller slice to fill it. */
    private static final int LEAST_ROOM = 64;

    private static final RenderTarget NO_TARGET = new RenderTarget(new Rect(0, 0, 0, 0), 0, 0, List.of(), null, null);

    private final PlanCache known = new PlanCache();
    private final int maxChunks = CHUNKS_A_WORKER * Math.max(Workers.count(), 2);

    /** The scene that takes new work. */
    private Scene open = new Scene();

    /** The scene before the open one. It has been through the front end, and waits for its tiles. */
    private Scene binned = new Scene();

    /**
     * The latest draws, if they have a control shader or a task shader. They wait here until that has told how much
     * work they make, and then move to the open scene.
     */
    private final Scene waiting = new Scene();

    private RenderTarget target = NO_TARGET;
    private @Nullable PendingDraw pending;
    private DrawSlice.Counters counters = DrawSlice.Counters.NONE;
    private @Nullable PixelWatch watch;

    /**
     * Sets the watches of the draws to come, or none. While there is any, each instance gets a slice of its own, so
     * that a watch can tell which instance a triangle belongs to.
     */
    public void watch(@Nullable PixelWatch pixel, @Nullable PrimitiveWatch primitives) {
        watch = pixel;
        counters = new DrawSlice.Counters(counters.statistics(), counters.streams(), primitives);
    }

    /** Begins a rendering. Pixels and layers that lie outside any of the attachments are not drawn. */
    public void begin(RenderTarget given) {
        waiting.clear();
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
        amplify();
        if (open.chunks() > 0) {
            advance();
        }
        open.addBefore(area.intersect(target.area()), task);
    }

    /**
     * Sets the transform feedback and the stream queries of the draws to come. Their buffers and counts are complete
     * after a flush.
     */
    public void setStreams(Streams streams) {
        counters = new DrawSlice.Counters(counters.statistics(), streams.isIdle() ? null : streams, counters.watch());
    }

    /**
     * Adds a draw to the open scene.
     *
     * @param bound the address of the draw's {@code BindingBlock}, which is copied
     * @param occlusion the counter of the samples that pass, which is complete after the next flush
     */
    @SuppressWarnings("ReferenceEquality")
    public void draw(Draw draw, long bound, @Nullable AtomicLong occlusion, @Nullable Statistics statistics) {
        PrimitiveAssembly assembly = new PrimitiveAssembly(draw);
        if (assembly.primitives == 0 || draw.instanceCount() == 0) {
            return;
        }
        PlanCache.DrawPlan plans = known.get(draw.state(), target);
        if (plans.vertex().amplifier == null) {
            amplify();
        }
        PendingDraw last = pending;
        if (last == null
                || last.plan() != plans.fragment()
                || last.occlusion() != occlusion
                || last.statistics() != statistics) {
            last = new PendingDraw(plans.fragment(), occlusion, statistics, null);
            pending = last;
        }
        if (counters.statistics() != statistics) {
            counters = new DrawSlice.Counters(statistics, counters.streams(), counters.watch());
        }
        for (int views = target.viewMask() == 0 ? 1 : target.viewMask(); views != 0; views &= views - 1) {
            int view = Integer.numberOfTrailingZeros(views);
            if (view < target.layers()) {
                split(draw, assembly, view, plans.vertex(), last, bound);
            }
        }
    }

    /** Cuts one view of a draw into slices that fit the chunks. */
    private void split(
            Draw draw, PrimitiveAssembly assembly, int view, VertexPlan plan, PendingDraw fragments, long bound) {
        long instances = assembly.instances;
        Statistics statistics = fragments.statistics();
        if (statistics != null) {
            assembly.count(statistics);
            if (plan.source.keepsAssembledPrimitives()) {
                statistics.addClipped(instances * assembly.primitives);
            }
        }
        long instance = 0;
        long primitive = 0;
        while (instance < instances) {
            boolean carries = primitive > 0 && plan.carriesStipple && assembly.continues(primitive);
            double phase = carries ? finishStipple() : 0;
            int weight = plan.assembledWeight;
            int least = Math.max(LEAST_ROOM, weight);
            Chunk chunk = plan.amplifier == null ? openChunk(least) : openWaitingChunk(least);
            Scene scene = plan.amplifier == null ? open : waiting;
            int room = chunk.room() / weight;
            int length = (int) Math.min(assembly.primitives - primitive, room);
            int together = length == assembly.primitives && watch == null && counters.watch() == null
                    ? (int) Math.min(room / length, instances - instance)
                    : 1;
            PendingDraw own = watch == null ? fragments : fragments.watchedBy(watch);
            int pendingDraw = scene.keepForFragments(own, draw.state().shaders().get(Stage.FRAGMENT), bound);
            int constants = scene.keepForVertices(plan.source, bound);
            if (counters.streams() != null) {
                scene.expectCaptures();
            }
            chunk.add(
                    new DrawSlice(
                            assembly,
                            plan,
                            counters,
                            pendingDraw,
                            constants,
                            view,
                            (int) instance,
                            together,
                            primitive,
                            length,
                            phase),
                    together * length * weight);
            primitive += length;
            if (primitive == assembly.primitives) {
                primitive = 0;
                instance += together;
            }
        }
    }

    /** Returns a chunk for waiting draws with at least this much room, and amplifies first if enough are waiting. */
    private Chunk openWaitingChunk(int room) {
        if (waiting.chunks() > 0 && waiting.lastChunk().room() >= room) {
            return waiting.lastChunk();
        }
        if (waiting.chunks() == maxChunks) {
            amplify();
        }
        return waiting.addChunk();
    }

    /** Runs the control and task shaders of the waiting draws, and adds the work that they make to the open scene. */
    private void amplify() {
        if (waiting.chunks() == 0) {
            return;
        }
        try {
            waiting.amplify();
            for (int i = 0; i < waiting.chunks(); i++) {
                long records = waiting.chunk(i).records.address();
                for (DrawSlice slice : waiting.chunk(i).slices) {
                    AmplifiedCursor cursor = new AmplifiedCursor(slice, records);
                    while (cursor.hasNext()) {
                        addAmplified(slice, cursor);
                    }
                    records = cursor.end();
                }
            }
        } finally {
            waiting.clear();
        }
    }

    private void addAmplified(DrawSlice slice, AmplifiedCursor cursor) {
        Chunk chunk = openChunk(Math.max(LEAST_ROOM, slice.plan().weight));
        AmplifiedCursor.Cut cut = cursor.next(chunk.room());
        if (slice.counters().streams() != null) {
            open.expectCaptures();
        }
        chunk.add(
                slice.amplified(open.keepForFragments(waiting, slice), open.keepRecords(waiting, slice, cut), cut),
                cut.weight());
    }

    /** Returns the stipple's phase, which is known only once the earlier lines have been through the front end. */
    private double finishStipple() {
        advance();
        return binned.lastChunk().stipplePhase;
    }

    /** Returns a chunk with at least this much room, and advances first if the scene is full. */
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
        int tiles = earlier.listTiles();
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
        amplify();
        advance();
        advance();
    }

    /** Ends the rendering with a flush. The given tasks, such as resolves, run on each tile as it is finished. */
    public void end(List<TileTask> last) {
        amplify();
        for (TileTask task : last) {
            open.addAfter(target.area(), task);
        }
        flush();
        target = NO_TARGET;
        pending = null;
    }

    @Override
    public void close() {
        waiting.release();
        open.release();
        binned.release();
    }
}
