package org.bromo.device.explain;

import static org.lwjgl.vulkan.VK10.*;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.Heap;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.DebugLabelStack;
import org.bromo.device.queue.ExecutionObserver;
import org.bromo.device.queue.Queue;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageView;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.ShaderKey;
import org.bromo.pipeline.trace.Miss;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.pipeline.trace.TraceRequest.FrameEnd;
import org.bromo.pipeline.trace.TracedCommand;
import org.bromo.rasterizer.compute.ComputeDispatch;
import org.bromo.rasterizer.draw.Renderer;
import org.bromo.rasterizer.explain.DrawCall;
import org.bromo.rasterizer.explain.DrawTracer;
import org.bromo.rasterizer.explain.RayWatcher;
import org.bromo.rasterizer.explain.TracedShaders;
import org.bromo.rasterizer.explain.VertexTracer;
import org.bromo.rasterizer.rays.RayDispatch;
import org.bromo.rasterizer.rays.RayLaunch;
import org.bromo.rasterizer.rays.RayShaders;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.TileTask;
import org.jspecify.annotations.Nullable;

/**
 * Observes a device, and writes to a {@link TraceFile} what the commands of one frame do to the subject of a request. The
 * other frames run as usual.
 */
public final class FrameTracer implements ExecutionObserver {
    private static final String UNSEEN = "no store that is traced reaches the value";

    private final TraceRequest request;
    private final TraceFile file;
    private final ResourceIndex resources;
    private final CommandCounter counter = new CommandCounter();
    private final AttachmentNames names;
    private final TraceRecorder recorder;
    private final TracedShaders shaders;
    private final DrawTracer draws;
    private final StoreTracer stores;
    private int frame = 1;
    private int renderingCount;
    private @Nullable Queue running;

    /** Whether no command has run since the latest turn began. */
    private boolean isNewTurn;

    /** The queues whose submissions have worked and not ended a frame. One that waits for an event lets others end first. */
    private final Set<@Nullable Queue> worked = new HashSet<>();

    /** The rendering that is under way, if it concerns the traced pixel. */
    private @Nullable RenderingTracer rendering;

    /** Starts the trace that the text of a {@link TraceRequest} asks for. */
    public FrameTracer(String text, Heap heap) {
        try {
            request = TraceRequest.parse(text);
            file = new TraceFile(request);
        } catch (IllegalArgumentException | UncheckedIOException e) {
            throw new VulkanException(
                    VK_ERROR_INITIALIZATION_FAILED,
                    TraceRequest.VARIABLE + " is for \"bromo explain\" to set, and cannot be used: " + e);
        }
        resources = new ResourceIndex(heap);
        names = new AttachmentNames(file.name());
        recorder = new TraceRecorder(resources, request.weighs());
        shaders = new TracedShaders(recorder, request.subject());
        draws = new DrawTracer(shaders);
        stores = new StoreTracer(request.subject(), file, resources, names, recorder);
        ShaderKey.keepForTracing(true);
    }

    private boolean isRecording() {
        return frame == request.frame() && !file.hasEnded();
    }

    /** Ends the trace if the next command that counts is the one before which it is to end. */
    private boolean recordsNextStep() {
        if (isRecording() && counter.nextStep() == request.until()) {
            file.end();
        }
        return isRecording();
    }

    @Override
    public boolean readsEarlierAttachments() {
        return true;
    }

    @Override
    public void turnBegan(Queue queue) {
        running = queue;
        isNewTurn = true;
    }

    /** The first command of a turn only unbinds or waits, so the subject can be found after it. */
    @Override
    public void commandEnded(Command command, DebugLabelStack labels) {
        if (TransferWrite.of(command, 0, 0, resources) == null ? !isRecording() : !recordsNextStep()) {
            return;
        }
        if (isNewTurn) {
            resources.forget();
            stores.find();
        }
        stores.after(command, isNewTurn, counter, labels);
        isNewTurn = false;
    }

    @Override
    public void beforeRendering(RenderTarget target, List<ImageView> views, DebugLabelStack labels) {
        rendering = null;
        worked.add(running);
        if (!isRecording()) {
            return;
        }
        renderingCount++;
        stores.beginRendering(views);
        if (request.subject() instanceof Subject.Pixel asked) {
            WatchedMemory watched = stores.watched();
            Subject.Pixel own = watched == null ? null : RenderingTracer.pixelOf(watched, views);
            if (own != null || !asked.alone()) {
                rendering = new RenderingTracer(file, names, draws, target, views, own == null ? asked : own);
                rendering.begin(renderingCount, labels);
            }
        }
    }

    @Override
    public void afterClear(Renderer renderer, Rect area, TileTask task, DebugLabelStack labels) {
        if (rendering != null && isRecording()) {
            rendering.afterClear(renderer, area, task, labels);
        }
    }

    @Override
    public void drawSkipped(Draw draw, DebugLabelStack labels) {
        if (rendering != null && isRecording()) {
            rendering.miss(counter.skipped(draw, labels), Miss.Reason.CONDITION);
        }
    }

    @Override
    public boolean interceptDraw(
            Renderer renderer,
            Draw draw,
            long bindings,
            @Nullable AtomicLong occlusion,
            @Nullable Statistics statistics,
            DebugLabelStack labels) {
        if (!recordsNextStep()) {
            return false;
        }
        TracedCommand command = counter.draw(draw, labels);
        DrawCall call = new DrawCall(renderer, draw, bindings, occlusion, statistics);
        if (request.subject() instanceof Subject.Vertex vertex) {
            boolean chosen = vertex.draw().isEmpty() ? command.number() == 1 : command.isCalled(vertex.draw());
            file.add(
                    chosen
                            ? VertexTracer.draw(call, vertex, command, shaders)
                            : new TraceEvent.Vertex(command, false, List.of(), List.of(), List.of()));
            return chosen;
        }
        boolean captures = !call.shaders().lastBeforeRasterization().feedback().isEmpty();
        List<String> remarks = new ArrayList<>();
        if (rendering == null || !rendering.draw(call, command)) {
            if (!recorder.isWatching() || !(captures || call.shaders().hasSideEffects())) {
                return false;
            }
            call.run(shaders.of(call.shaders(), _ -> false, remarks), null, null);
            recorder.endCommand();
        }
        stores.afterShaders(
                command, remarks, captures ? "transform feedback wrote the value; --vertex traces its vertex" : UNSEEN);
        return true;
    }

    @Override
    public boolean interceptDispatch(
            Shader shader,
            long bindings,
            int[] base,
            int[] count,
            @Nullable Statistics statistics,
            DebugLabelStack labels) {
        if (!recordsNextDispatch()) {
            return false;
        }
        TracedCommand command = counter.dispatch(base, count, labels);
        List<String> remarks = new ArrayList<>();
        boolean traces = recorder.isWatching() && shaders.mayStore(shader);
        ComputeDispatch.run(traces ? shaders.of(shader, remarks) : shader, bindings, base, count, statistics);
        recorder.endCommand();
        stores.afterShaders(command, remarks, UNSEEN);
        return true;
    }

    @Override
    public boolean interceptTrace(RayShaders all, RayLaunch launch, long bindings, DebugLabelStack labels) {
        if (!recordsNextDispatch()) {
            return false;
        }
        TracedCommand command = counter.trace(launch.size(), labels);
        List<String> remarks = new ArrayList<>();
        if (recorder.isWatching() && all.all().stream().anyMatch(shaders::mayStore)) {
            RayDispatch.run(all.with(each -> shaders.of(each, remarks)), launch, bindings, new RayWatcher());
        } else {
            RayDispatch.run(all, launch, bindings, null);
        }
        recorder.endCommand();
        stores.afterShaders(command, remarks, UNSEEN);
        return true;
    }

    /** A dispatch or a trace may make its submission a frame. */
    private boolean recordsNextDispatch() {
        if (request.frameEnd() == FrameEnd.SUBMISSION_THAT_RENDERS_OR_DISPATCHES) {
            worked.add(running);
        }
        return recordsNextStep();
    }

    @Override
    public void afterRendering(List<TileTask> resolves) {
        if (rendering != null && isRecording()) {
            rendering.end(resolves);
        }
        if (isRecording()) {
            stores.endRendering();
        }
        rendering = null;
    }

    @Override
    public void imagePresented(Image image) {
        if (isRecording() && request.subject() instanceof Subject.Pixel pixel) {
            Surface pixels = image.surface(VK_IMAGE_ASPECT_COLOR_BIT, 0);
            file.add(new TraceEvent.Present(
                    names.texel(image, image.debugName(), pixels, pixel).read()));
        }
        if (request.frameEnd() == FrameEnd.PRESENTATION) {
            endFrame();
        }
    }

    @Override
    public void submissionEnded() {
        if (request.frameEnd() != FrameEnd.PRESENTATION && worked.contains(running)) {
            endFrame();
        }
    }

    private void endFrame() {
        if (isRecording()) {
            file.end();
        }
        frame++;
        worked.remove(running);
    }

    @Override
    public void threadsEnded() {
        draws.close();
        recorder.close();
        file.close();
    }
}
