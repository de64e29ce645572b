package org.bromo.device.queue;

import static org.lwjgl.vulkan.VK10.*;
import static org.lwjgl.vulkan.VK10.VK_ERROR_DEVICE_LOST;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.Allocation;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.Heap;
import org.bromo.device.memory.ReachedImports;
import org.bromo.device.resources.ImageView;
import org.bromo.device.sync.Monitor;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.Watchdog;
import org.bromo.pipeline.sampling.ImplicitViews;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.compute.ComputeDispatch;
import org.bromo.rasterizer.draw.Renderer;
import org.bromo.rasterizer.rays.RayShaders;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.Streams;
import org.bromo.rasterizer.state.TileTask;
import org.jspecify.annotations.Nullable;

/**
 * The state that commands share while the queue's thread runs them. Only the work inside a rendering is ever left
 * pending; any other command has taken effect when it returns.
 */
public final class Execution {
    private static final ReachedImports NO_IMPORTS = new ReachedImports(List.of());

    /** Each dispatch, trace and rendering starts its shaders' clocks this much later, so that time does not run backwards. */
    private static final long CLOCK_STEP = 1L << Integer.SIZE;

    private final Monitor monitor;
    private final Queue queue;
    private final Heap heap;
    private final Watchdog watchdog;
    private final ExecutionObserver observer;
    private final Allocation bindingBlocks = new Allocation((long) BindPoint.COUNT * BindingBlock.BYTES);
    private final List<Command> afterDraws = new ArrayList<>();
    private final Map<Object, Statistics> statisticsQueries = new HashMap<>();
    private final PushedSets[] pushedSets = new PushedSets[BindPoint.COUNT];

    private DebugLabelStack labels = DebugLabelStack.NONE;
    private @Nullable Renderer renderer;
    private @Nullable RenderTarget target;
    private @Nullable AtomicLong occlusion;
    private @Nullable Statistics statistics;
    private Streams streams = Streams.NONE;
    private @Nullable Allocation scratch;
    private long scratchBytes;
    private long implicitViews;
    private long clock;
    private boolean skipping;
    private ReachedImports imports = NO_IMPORTS;

    Execution(Queue queue, Queues device) {
        this.queue = queue;
        observer = device.observers;
        monitor = device.monitor;
        heap = device.heap;
        watchdog = device.watchdog;
        for (int i = 0; i < pushedSets.length; i++) {
            pushedSets[i] = new PushedSets();
        }
    }

    /** Blocks the queue until the condition holds, or the device is lost. */
    public void await(Monitor.Condition condition) {
        finish();
        queue.pauseUntil(condition);
    }

    /** Finds the imported memory that a submission can reach, and takes over what the host has written there. */
    void pullImports(Submission submission) {
        List<DeviceMemory> all = heap.imports();
        if (!all.isEmpty()) {
            imports = new ReachedImports(all);
            for (Command command : submission.commands()) {
                command.reach(imports);
            }
            imports.pull();
        }
    }

    /** Gives the host what the submission has written to imported memory, also if it has failed. */
    void pushImports() {
        ReachedImports reached = imports;
        imports = NO_IMPORTS;
        reached.push();
    }

    ReachedImports imports() {
        return imports;
    }

    public boolean isLost() {
        return monitor.isLost();
    }

    /** Lets {@code BROMO_TIMEOUT} or the device's end stop a series of draws or dispatches that may run no shader. */
    public void poll(Shader shader) {
        watchdog.poll(shader.name(), Watchdog.NO_LOOP);
    }

    public Heap heap() {
        return heap;
    }

    /** The address of a bind point's {@link BindingBlock}. */
    public long bindingBlock(BindPoint bindPoint) {
        return bindingBlocks.address() + (long) bindPoint.ordinal() * BindingBlock.BYTES;
    }

    public PushedSets pushedSets(BindPoint bindPoint) {
        return pushedSets[bindPoint.ordinal()];
    }

    public DebugLabelStack labels() {
        return labels;
    }

    void setLabels(DebugLabelStack newLabels) {
        labels = newLabels;
    }

    public void unbindResources() {
        // Feedback that an earlier command buffer never ended may name memory that is gone.
        setStreams(Streams.NONE);
        if (!labels.pipelines().isEmpty()) {
            labels = labels.withoutPipelines();
        }
        for (int i = 0; i < BindPoint.COUNT; i++) {
            BindPoint bindPoint = BindPoint.at(i);
            Native.fill(bindingBlock(bindPoint), BindingBlock.BYTES, (byte) 0);
            heap.describeTables(bindingBlock(bindPoint));
            if (target == null) {
                pushedSets(bindPoint).rewind();
            }
        }
        setImplicitViews(implicitViews);
        setClock(BindPoint.GRAPHICS, clock);
    }

    private void setClock(BindPoint bindPoint, long time) {
        clock = time;
        Native.putLong(bindingBlock(bindPoint) + BindingBlock.CLOCK, time);
    }

    /** Gives shaders the table of {@link ImplicitViews} at an address, until the rendering ends. */
    public void setImplicitViews(long table) {
        implicitViews = table;
        ImplicitViews.bind(bindingBlock(BindPoint.GRAPHICS), table);
    }

    public void beginRendering(RenderTarget newTarget, List<ImageView> views) {
        if (target != null) {
            throw new VulkanException(VK_ERROR_DEVICE_LOST, "a render pass began inside another");
        }
        if (renderer == null) {
            renderer = new Renderer();
        }
        setClock(BindPoint.GRAPHICS, clock + CLOCK_STEP);
        observer.beforeRendering(newTarget, views, labels);
        target = newTarget;
        renderer.begin(newTarget);
        renderer.setStreams(streams);
    }

    /**
     * Returns the address of memory that a rendering may use until it ends. It keeps its place and its contents unless it
     * must grow.
     */
    public long scratch(long bytes) {
        if (scratch == null || bytes > scratchBytes) {
            if (target != null) {
                throw new VulkanException(VK_ERROR_DEVICE_LOST, "a render pass began inside another");
            }
            freeScratch();
            scratch = Allocation.forProgram(bytes + Allocation.ALIGNMENT);
            scratchBytes = bytes;
        }
        return scratch.address();
    }

    private void freeScratch() {
        if (scratch != null) {
            scratch.free();
            scratch = null;
        }
    }

    public RenderTarget target() {
        if (target == null) {
            throw new VulkanException(VK_ERROR_DEVICE_LOST, "a command that needs a render pass ran outside one");
        }
        return target;
    }

    private Renderer renderer() {
        target();
        return Objects.requireNonNull(renderer);
    }

    /** The observer, for the events that only a command knows of. */
    public ExecutionObserver observer() {
        return observer;
    }

    public void clear(Rect area, TileTask task) {
        renderer().clear(area, task);
        observer.afterClear(renderer(), area, task, labels);
    }

    /** Tells the observers of a read of the next command's parameters or, without a bind point, of a condition. */
    public void parametersRead(@Nullable BindPoint bindPoint, long address, long bytes) {
        if (!skipping) {
            observer.parametersRead(bindPoint, address, bytes, labels);
        }
    }

    public void draw(Draw draw) {
        if (skipping) {
            observer.drawSkipped(draw, labels);
            return;
        }
        long bindings = bindingBlock(BindPoint.GRAPHICS);
        observer.beforeDraw(draw, target(), bindings, labels);
        if (!observer.interceptDraw(renderer(), draw, bindings, occlusion, statistics, labels)) {
            renderer().draw(draw, bindings, occlusion, statistics);
        }
    }

    public void dispatch(Shader shader, int[] base, int[] count) {
        if (!skipping) {
            long bindings = bindingBlock(BindPoint.COMPUTE);
            setClock(BindPoint.COMPUTE, clock + CLOCK_STEP);
            observer.beforeDispatch(shader, bindings, labels);
            if (!observer.interceptDispatch(shader, bindings, base, count, statistics, labels)) {
                ComputeDispatch.run(shader, bindings, base, count, statistics);
            }
        }
    }

    /** Tells the observers that a trace begins, and returns the address of its binding block. */
    public long beginTrace(RayShaders shaders) {
        long bindings = bindingBlock(BindPoint.RAY_TRACING);
        setClock(BindPoint.RAY_TRACING, clock + CLOCK_STEP);
        observer.beforeTrace(shaders, bindings, labels);
        return bindings;
    }

    public void endRendering(List<TileTask> resolves) {
        renderer().end(resolves);
        observer.afterRendering(resolves);
        target = null;
        setImplicitViews(0);
        finish();
    }

    /** Returns how many queries one query command stands for, which is one for each view of multiview. */
    public int viewCount() {
        return target == null ? 1 : Math.max(Integer.bitCount(target.viewMask()), 1);
    }

    /**
     * Sets the counter of the samples that pass, and returns the previous one, which is complete once the draws so far
     * are.
     */
    public @Nullable AtomicLong countSamples(@Nullable AtomicLong counter) {
        AtomicLong last = occlusion;
        occlusion = counter;
        return last;
    }

    /** Starts counting pipeline statistics for a query. Vulkan allows one at a time, but zink overlaps them. */
    public void beginStatistics(Object query) {
        statisticsQueries.put(query, new Statistics());
        statistics = new Statistics(statisticsQueries.values());
    }

    /** Returns a query's counters, which are complete once the draws so far are, or null if it never began. */
    public @Nullable Statistics endStatistics(Object query) {
        Statistics counters = statisticsQueries.remove(query);
        statistics = statisticsQueries.isEmpty() ? null : new Statistics(statisticsQueries.values());
        return counters;
    }

    /** The transform feedback and the queries of streams that are active. */
    public Streams streams() {
        return streams;
    }

    public void setStreams(Streams newStreams) {
        streams = newStreams;
        if (renderer != null) {
            renderer.setStreams(streams);
        }
    }

    /** Whether conditional rendering drops draws, dispatches and clears of attachments. */
    public boolean isSkipping() {
        return skipping;
    }

    public void setSkipping(boolean skip) {
        skipping = skip;
    }

    /** Runs a command when the draws so far have ended, without ending them early for it. */
    public void afterDraws(Command command) {
        if (target == null) {
            command.execute(this);
        } else {
            afterDraws.add(command);
        }
    }

    /**
     * Calls {@link #finish} if any command waits {@link #afterDraws}, since the next command may read what that one
     * writes.
     */
    public void catchUp() {
        if (!afterDraws.isEmpty()) {
            finish();
        }
    }

    /** Returns once all earlier commands have taken effect in memory. */
    public void finish() {
        if (target != null) {
            renderer().flush();
        }
        observer.workFinished();
        for (Command command : afterDraws) {
            command.execute(this);
        }
        afterDraws.clear();
    }

    void close() {
        if (renderer != null) {
            renderer.close();
        }
        for (PushedSets sets : pushedSets) {
            sets.free();
        }
        bindingBlocks.free();
        freeScratch();
    }
}
