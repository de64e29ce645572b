package org.bromo.device.queue;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.device.explain.FrameTracer;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.Allocation;
import org.bromo.device.memory.Heap;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageView;
import org.bromo.device.sanitizer.QueueSanitizer;
import org.bromo.device.sync.Monitor;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.compute.Dispatch;
import org.bromo.rasterizer.draw.Renderer;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.Streams;
import org.bromo.rasterizer.state.TileTask;
import org.jspecify.annotations.Nullable;

/** What commands share while the queue's thread runs them. Only work inside a rendering is ever left pending. */
public final class Execution {
    private static final int BIND_POINTS = 2;

    private final Monitor monitor;
    private final PendingWork pending;
    private final Heap heap;
    private final TimeLimit timeLimit;
    private final @Nullable QueueSanitizer checker;
    private final Allocation resources = new Allocation((long) BIND_POINTS * BindingBlock.BYTES);
    private final List<Command> afterDraws = new ArrayList<>();
    private final PushedSets[] pushedSets = {new PushedSets(), new PushedSets()};

    /** Null, unless a pixel is being explained. */
    private final @Nullable FrameTracer tracer;

    private DebugLabelStack labels = DebugLabelStack.NONE;
    private @Nullable Renderer renderer;
    private @Nullable RenderTarget target;
    private @Nullable AtomicLong occlusion;
    private @Nullable Statistics statistics;
    private Streams streams = Streams.NONE;
    private boolean skipping;

    Execution(
            Monitor monitor,
            PendingWork pending,
            Heap heap,
            TimeLimit timeLimit,
            @Nullable FrameTracer tracer,
            @Nullable QueueSanitizer checker) {
        this.checker = checker;
        this.tracer = tracer;
        this.timeLimit = timeLimit;
        this.monitor = monitor;
        this.pending = pending;
        this.heap = heap;
    }

    /** Blocks the queue until the condition holds, or the device is lost. */
    public void await(Monitor.Condition condition) {
        finish();
        synchronized (monitor) {
            if (!condition.holds()) {
                boolean wasRunning = pending.isRunning();
                pending.setRunning(false);
                monitor.wake();
                monitor.await(condition, Monitor.FOREVER);
                pending.setRunning(wasRunning);
            }
        }
        timeLimit.restart();
    }

    public boolean isLost() {
        return monitor.isLost();
    }

    /** The address of a bind point's {@link BindingBlock} block. */
    public long resources(int bindPoint) {
        return resources.address() + (bindPoint == VK_PIPELINE_BIND_POINT_COMPUTE ? BindingBlock.BYTES : 0);
    }

    public PushedSets pushedSets(int bindPoint) {
        return pushedSets[bindPoint == VK_PIPELINE_BIND_POINT_COMPUTE ? 1 : 0];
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
        for (int bindPoint = 0; bindPoint < BIND_POINTS; bindPoint++) {
            Native.fill(resources(bindPoint), BindingBlock.BYTES, (byte) 0);
            heap.describeTable(resources(bindPoint) + BindingBlock.ALLOCATIONS);
            if (target == null) {
                pushedSets(bindPoint).rewind();
            }
        }
    }

    public void beginRendering(RenderTarget newTarget, List<ImageView> views) {
        if (target != null) {
            throw new VulkanException(VK_ERROR_DEVICE_LOST, "a render pass began inside another");
        }
        if (renderer == null) {
            renderer = new Renderer();
        }
        if (tracer != null) {
            tracer.begin(newTarget, views, labels);
        }
        target = newTarget;
        renderer.begin(newTarget);
        renderer.watch(streams);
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

    /** Tells the sanitizer, if it is on, of texels that are written by something other than a draw. */
    public void noteWritten(Surface surface) {
        if (checker != null) {
            checker.undefined().write(surface);
        }
    }

    /** Likewise of texels that become undefined. */
    public void noteDiscarded(Surface surface) {
        if (checker != null) {
            checker.undefined().discard(surface);
        }
    }

    public void clear(Rect area, TileTask task) {
        renderer().clear(area, task);
        if (tracer != null) {
            tracer.cleared(renderer(), area, task, labels);
        }
    }

    public void draw(Draw draw) {
        if (skipping) {
            return;
        }
        if (checker != null) {
            checker.draw(draw, target(), resources(VK_PIPELINE_BIND_POINT_GRAPHICS), labels);
        }
        if (tracer == null) {
            renderer().draw(draw, resources(VK_PIPELINE_BIND_POINT_GRAPHICS), occlusion, statistics);
        } else {
            tracer.draw(renderer(), draw, resources(VK_PIPELINE_BIND_POINT_GRAPHICS), occlusion, statistics, labels);
        }
    }

    public void dispatch(Shader shader, int[] base, int[] count) {
        if (!skipping) {
            if (checker != null) {
                checker.dispatch(shader, resources(VK_PIPELINE_BIND_POINT_COMPUTE), labels);
            }
            Dispatch.run(shader, resources(VK_PIPELINE_BIND_POINT_COMPUTE), base, count, statistics);
        }
    }

    public void endRendering(List<TileTask> resolves) {
        renderer().end(resolves);
        if (tracer != null) {
            tracer.ended(resolves);
        }
        target = null;
        finish();
    }

    /** Ends a frame. */
    public void present(Image image) {
        if (tracer != null) {
            tracer.presented(image);
        }
    }

    /** How many queries one query command stands for. */
    public int viewCount() {
        return target == null ? 1 : Math.max(Integer.bitCount(target.viewMask()), 1);
    }

    /** Changes where the samples that pass are counted. Returns the last place, complete once the draws so far are. */
    public @Nullable AtomicLong countSamples(@Nullable AtomicLong counter) {
        AtomicLong last = occlusion;
        occlusion = counter;
        return last;
    }

    /** As {@link #countSamples}, for pipeline statistics. */
    public @Nullable Statistics countStatistics(@Nullable Statistics counters) {
        Statistics last = statistics;
        statistics = counters;
        return last;
    }

    /** The transform feedback and the queries of streams that are active. */
    public Streams streams() {
        return streams;
    }

    public void setStreams(Streams newStreams) {
        streams = newStreams;
        if (renderer != null) {
            renderer.watch(streams);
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

    /** Finishes if any command waits {@link #afterDraws}, since the next one may read what that writes. */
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
        if (checker != null) {
            checker.flush();
        }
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
        resources.free();
        if (tracer != null) {
            tracer.close();
        }
    }
}
