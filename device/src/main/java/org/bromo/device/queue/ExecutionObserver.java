package org.bromo.device.queue;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageView;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.draw.Renderer;
import org.bromo.rasterizer.rays.RayLaunch;
import org.bromo.rasterizer.rays.RayShaders;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.TileTask;
import org.jspecify.annotations.Nullable;

/**
 * A tool that follows what a device executes, such as the sanitizer or the frame tracer. The queues' threads call it one
 * at a time, in the order of the commands, unless a method says otherwise. Each method does nothing by default.
 */
public interface ExecutionObserver {
    /**
     * Whether the observer reads the attachments of a submission after it has ended. The queue then keeps freed memory
     * until all earlier work has ended. Any thread may ask.
     */
    default boolean readsEarlierAttachments() {
        return false;
    }

    /** A queue starts or resumes a submission. The events until the next turn are that queue's. */
    default void turnBegan(Queue queue) {}

    /** A submission's waits are over, and its commands are about to run. */
    default void submissionBegan(Submission submission) {}

    /** The queue has come to a note. */
    default void noted(Note note, Execution execution) {}

    /** The parameters of a bind point's next command are read from a buffer or, without one, a condition is. */
    default void parametersRead(@Nullable BindPoint bindPoint, long address, long bytes, DebugLabelStack labels) {}

    /** A rendering is about to begin. The views are those of its attachments and its resolve attachments. */
    default void beforeRendering(RenderTarget target, List<ImageView> views, DebugLabelStack labels) {}

    /** The renderer has been given a clear, which may still be pending. */
    default void afterClear(Renderer renderer, Rect area, TileTask task, DebugLabelStack labels) {}

    /** A draw is about to be made. The observer may still write to its binding block, at the given address. */
    default void beforeDraw(Draw draw, RenderTarget target, long bindings, DebugLabelStack labels) {}

    /**
     * Lets the observer make a draw itself, with the effects of {@link Renderer#draw}. It follows {@link #beforeDraw}.
     *
     * @return whether the observer has made the draw
     */
    default boolean interceptDraw(
            Renderer renderer,
            Draw draw,
            long bindings,
            @Nullable AtomicLong occlusion,
            @Nullable Statistics statistics,
            DebugLabelStack labels) {
        return false;
    }

    /** A dispatch is about to be made. The observer may still write to its binding block, at the given address. */
    default void beforeDispatch(Shader shader, long bindings, DebugLabelStack labels) {}

    /**
     * Lets the observer make a dispatch itself, with the effects of {@code ComputeDispatch.run}. It follows
     * {@link #beforeDispatch}.
     *
     * @return whether the observer has made the dispatch
     */
    default boolean interceptDispatch(
            Shader shader,
            long bindings,
            int[] base,
            int[] count,
            @Nullable Statistics statistics,
            DebugLabelStack labels) {
        return false;
    }

    /** Conditional rendering has dropped a draw. */
    default void drawSkipped(Draw draw, DebugLabelStack labels) {}

    /** A command of a command buffer has run. One inside a rendering may not have taken effect yet. */
    default void commandEnded(Command command, DebugLabelStack labels) {}

    /** Rays are about to be traced. The observer may still write to their binding block, at the given address. */
    default void beforeTrace(RayShaders shaders, long bindings, DebugLabelStack labels) {}

    /**
     * Lets the observer trace the rays itself, with the effects of {@code RayDispatch.run}. It follows {@link #beforeTrace}.
     *
     * @return whether the observer has traced them
     */
    default boolean interceptTrace(RayShaders shaders, RayLaunch launch, long bindings, DebugLabelStack labels) {
        return false;
    }

    /** The latest trace is dropped, because its parameters are garbage or cannot be read. */
    default void traceStrayed(String place, String text) {}

    /** Generated commands are about to run. The observer may still write to their binding block, at the given address. */
    default void beforeSequences(long bindings, DebugLabelStack labels) {}

    /** A sequence of the latest generated commands holds garbage, or lies outside their stream. */
    default void sequenceStrayed(long sequence, String place, String text) {}

    /** The latest {@link Note.StructureCommand} has met garbage or a wild address, and has gone on without it. */
    default void structureFault(String text) {}

    /** A rendering has ended, and the renderer has done its resolves. */
    default void afterRendering(List<TileTask> resolves) {}

    /** A transfer, a clear or a resolve is about to write texels of the surface. */
    default void beforeWriting(Surface surface) {}

    /** A {@code DONT_CARE} load or store operation leaves the surface undefined. */
    default void surfaceDiscarded(Surface surface) {}

    /** A swapchain image is being presented. */
    default void imagePresented(Image image) {}

    /** All draws and dispatches so far have taken effect in memory. */
    default void workFinished() {}

    /** A submission's commands have run, and its signals are still to come. */
    default void submissionEnded() {}

    /** A submission has failed, and the queue is about to report the loss of the device. */
    default void submissionFailed() {}

    /** The application destroys the device. This comes on the application's thread, while messages can still be sent. */
    default void queuesDestroyed() {}

    /** The last queue's thread is ending, so no command will run any more. A queue that got no work has no thread. */
    default void threadsEnded() {}
}
