package org.bromo.device.sanitizer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.device.capabilities.QueueFamily;
import org.bromo.device.handles.Message;
import org.bromo.device.hazards.Barrier;
import org.bromo.device.hazards.Hazards;
import org.bromo.device.memory.Heap;
import org.bromo.device.queue.BindPoint;
import org.bromo.device.queue.DebugLabelStack;
import org.bromo.device.queue.Execution;
import org.bromo.device.queue.ExecutionObserver;
import org.bromo.device.queue.HostObserver;
import org.bromo.device.queue.Note;
import org.bromo.device.queue.Queue;
import org.bromo.device.queue.Submission;
import org.bromo.device.renderpass.TileTasks;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageView;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.sanitizer.Category;
import org.bromo.pipeline.sanitizer.FaultSite;
import org.bromo.pipeline.sanitizer.Findings;
import org.bromo.pipeline.sanitizer.ResourceRaces;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.CommandShadow;
import org.bromo.pipeline.shadow.Footprints;
import org.bromo.pipeline.shadow.RaceTable;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.draw.Renderer;
import org.bromo.rasterizer.rays.RayShaders;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.TileTask;
import org.jspecify.annotations.Nullable;

/**
 * Observes a device's queues for {@code BROMO_CHECK}. It prepares each draw and dispatch for its checked shaders, follows
 * what all other commands do to memory, and reports what is found.
 */
public final class QueueSanitizer implements ExecutionObserver {
    private static final String UNDEFINED_LAYOUT = "a transition from VK_IMAGE_LAYOUT_UNDEFINED left undefined";
    private static final String DONT_CARE = "a DONT_CARE load or store left undefined";

    private final Findings findings = new Findings();
    private final Allocations allocations;
    private final Hazards hazards;
    private final HostEvents host;
    private final DrawInputs inputs;

    /** Each queue's submission. Several are under way if some wait for events. */
    private final Map<Queue, UnderWay> underWay = new HashMap<>();

    /** The commands whose shaders may still run. */
    private final List<Work> running = new ArrayList<>();

    private Queue queue;
    private long submissions;

    /** The serial number of the latest stream of generated commands. */
    private int stream;

    /** The serial number of the latest command that traces rays. */
    private int trace;

    /** The serial number and the name of the latest command on acceleration structures. */
    private int structureCommand;

    private String structureCommandName = "";

    private @Nullable Transfers transfer;
    private @Nullable RenderingShadow rendering;
    private DebugLabelStack passLabels = DebugLabelStack.NONE;
    private boolean resumes;

    private record UnderWay(Submission submission, Work.Progress progress) {}

    public QueueSanitizer(Queue queue, Heap heap) {
        this.queue = queue;
        allocations = new Allocations(heap);
        hazards = new Hazards(allocations.memory, new HazardReports());
        host = new HostEvents(allocations, hazards);
        inputs = new DrawInputs(allocations);
    }

    public HostObserver host() {
        return host;
    }

    @Override
    public void turnBegan(Queue next) {
        queue = next;
        hazards.turnTo(next.number());
        allocations.hostMayHaveWritten();
    }

    @Override
    public void submissionBegan(Submission submission) {
        underWay.put(queue, new UnderWay(submission, new Work.Progress(submissions + 1)));
        allocations.sweep(hazards::forget);
        hazards.begin(host.takeClock(submission), submission.stagesOf(submission.waits()));
    }

    private Work.Progress progress() {
        return Objects.requireNonNull(underWay.get(queue)).progress;
    }

    private Work work(String kind, long number, String detail, DebugLabelStack labels, @Nullable BindPoint bindPoint) {
        String pipeline = bindPoint == null ? "" : labels.pipeline(bindPoint);
        return new Work(findings, kind, number, detail, new Work.Context(progress(), labels, queue, pipeline));
    }

    /** Begins a command that gives its submission a number, and tells its binding block which command it is. */
    private Work begin(String kind, BindPoint bindPoint, long bindings, DebugLabelStack labels) {
        Work.Progress progress = progress();
        progress.number = progress.number != 0 ? progress.number : ++submissions;
        Work work = work(kind, progress.count(kind, 1), "", labels, bindPoint);
        Native.fill(bindings + BindingBlock.COMMAND, BindingBlock.DYNAMIC_OFFSETS - BindingBlock.COMMAND, (byte) 0);
        Native.putInt(bindings + BindingBlock.COMMAND, work.serial);
        return work;
    }

    /** Ends the open stretch. Outside a rendering its commands have ended. */
    private void separate() {
        if (rendering == null) {
            settle();
        } else {
            hazards.close();
        }
    }

    /** Gives a command's shaders their shadow. One that writes memory must begin a stretch, and end it. */
    private CommandShadow shadow(Work work, boolean writes) {
        if (writes) {
            separate();
        }
        CommandShadow shadow = new CommandShadow(allocations.memory, hazards.footprints(), work);
        if (writes && Category.RACE.isOnForResources()) {
            shadow.races = new RaceTable(allocations.memory, new ResourceRaces(work.serial, allocations));
        }
        work.setShadow(shadow);
        running.add(work);
        return shadow;
    }

    @Override
    public void beforeDraw(Draw draw, RenderTarget target, long bindings, DebugLabelStack labels) {
        Work work = begin("draw", BindPoint.GRAPHICS, bindings, labels);
        if (draw.count() == 0 || draw.instanceCount() == 0) {
            return;
        }
        DrawState state = draw.state();
        boolean writes = state.shaders().hasSideEffects();
        CommandShadow shadow = shadow(work, writes);
        Footprints footprints = hazards.footprints();
        if (!state.shaders().has(Stage.MESH)) {
            VertexRanges.check(draw, work);
            inputs.draw(draw, shadow, footprints, work);
        }
        Interfaces.describe(state, bindings);
        if (!state.rasterization().discard() && rendering != null) {
            Attachments.describe(state, target, bindings);
            rendering.draw(state, shadow, footprints, work);
        }
        if (inputs.capture(footprints, work) || writes) {
            hazards.close();
        }
    }

    @Override
    public void beforeDispatch(Shader shader, long bindings, DebugLabelStack labels) {
        launch(
                begin("dispatch", BindPoint.COMPUTE, bindings, labels),
                shader.properties().hasSideEffects());
    }

    /** Prepares a command that runs shaders outside a rendering. */
    private void launch(Work work, boolean writes) {
        var _ = shadow(work, writes);
        if (writes) {
            hazards.close();
        }
    }

    @Override
    public void parametersRead(@Nullable BindPoint bindPoint, long address, long bytes, DebugLabelStack labels) {
        String kind =
                switch (bindPoint) {
                    case null -> "condition";
                    case GRAPHICS -> "draw";
                    case COMPUTE -> "dispatch";
                    case RAY_TRACING -> "trace";
                };
        long number = bindPoint == null ? progress().count(kind, 1) : progress().count(kind, 0) + 1;
        AccessSite site = bindPoint == null ? DrawInputs.CONDITION : DrawInputs.PARAMETERS;
        inputs.read(site, address, bytes, hazards.footprints(), work(kind, number, "", labels, bindPoint));
    }

    @Override
    public void beforeTrace(RayShaders shaders, long bindings, DebugLabelStack labels) {
        Work work = begin("trace", BindPoint.RAY_TRACING, bindings, labels);
        trace = work.serial;
        launch(
                work,
                shaders.all().stream().anyMatch(shader -> shader.properties().hasSideEffects()));
    }

    @Override
    public void traceStrayed(String place, String text) {
        Findings.add(trace, new FaultSite(Category.OUT_OF_BOUNDS, place, place), 0, 1, () -> text + "; in the whole");
    }

    private void beginStructureCommand(String name, DebugLabelStack labels) {
        String kind = "structure command";
        structureCommand = work(kind, progress().count(kind, 1), "", labels, null).serial;
        structureCommandName = name;
    }

    /** Faults that differ only in their numbers count as repeats of one. */
    @Override
    public void structureFault(String text) {
        String place = structureCommandName;
        FaultSite fault = new FaultSite(Category.OUT_OF_BOUNDS, place, place + text.replaceAll("\\d", ""));
        Findings.add(structureCommand, fault, 0, 1, () -> text + "; in the whole");
    }

    @Override
    public void beforeSequences(long bindings, DebugLabelStack labels) {
        stream = begin("stream", BindPoint.GRAPHICS, bindings, labels.withoutPipelines()).serial;
    }

    @Override
    public void sequenceStrayed(long sequence, String place, String text) {
        FaultSite fault = new FaultSite(Category.OUT_OF_BOUNDS, place, place);
        Findings.add(stream, fault, sequence, 1, () -> text + "; sequence " + sequence);
    }

    @Override
    public void beforeRendering(RenderTarget target, List<ImageView> views, DebugLabelStack labels) {
        settle();
        allocations.sweep(hazards::forget);
        hazards.beginSubpass(resumes);
        resumes = false;
        rendering = new RenderingShadow(allocations, target, views);
        passLabels = labels;
        var _ = progress().count("rendering", 1);
    }

    /** Returns the rendering as a command of its own, for its clears and resolves. */
    private Work ofRendering(String detail, DebugLabelStack labels) {
        return work("rendering", progress().count("rendering", 0), detail, labels, null);
    }

    @Override
    public void afterClear(Renderer renderer, Rect area, TileTask task, DebugLabelStack labels) {
        if (rendering != null && task instanceof TileTasks.ClearTile clear) {
            hazards.close();
            rendering.clear(area, clear, hazards.footprints(), ofRendering(" (a clear)", labels));
            hazards.close();
        }
    }

    @Override
    public void afterRendering(List<TileTask> resolves) {
        hazards.close();
        for (TileTask task : resolves) {
            if (rendering != null && task instanceof TileTasks.ResolveTile resolve) {
                rendering.resolve(resolve, hazards.footprints(), ofRendering(" (a resolve)", passLabels));
            }
        }
        hazards.endSubpass();
        rendering = null;
    }

    @Override
    public void surfaceDiscarded(Surface surface) {
        Rows.forEach(surface, (address, bytes) -> allocations.memory.discard(address, bytes, DONT_CARE));
    }

    @Override
    public void noted(Note note, Execution execution) {
        switch (note) {
            case Note.Dependency dependency -> depend(dependency, execution.labels());
            case Note.EventChange change -> hazards.setEvent(change.point());
            case Note.UndefinedLayout layout -> discard(layout.transition());
            case Note.Resumption _ -> resumes = true;
            case Note.Transfer next -> beginTransfer(next, execution.labels());
            case Note.Region region -> Objects.requireNonNull(transfer).follow(region.command());
            case Note.StructureCommand next -> beginStructureCommand(next.name(), execution.labels());
            case Note.Written written -> allocations.memory.written(written.address(), written.bytes());
            case Note.Capture _ -> inputs.beginCapture(execution);
        }
    }

    private void beginTransfer(Note.Transfer next, DebugLabelStack labels) {
        separate();
        Work work = work("transfer", progress().count("transfer", 1), " (" + next.name() + ")", labels, null);
        transfer = new Transfers(allocations, hazards.footprints(), next, work);
        hazards.close();
    }

    private void depend(Note.Dependency dependency, DebugLabelStack labels) {
        int family = queue.number() / QueueFamily.QUEUES_IN_EACH;
        List<Barrier> barriers = dependency.barriers().stream()
                .map(each -> each.onFamily(family))
                .toList();
        long number = progress().count("barrier", dependency.isCommand() ? 1 : 0);
        hazards.add(barriers, dependency.events(), () -> work("barrier", number, "", labels, null));
        for (Barrier barrier : barriers) {
            Barrier.Transition transition = barrier.transition();
            if (transition != null && transition.discards()) {
                discard(transition);
            }
        }
        if (!dependency.events().isEmpty()) {
            allocations.hostMayHaveWritten();
        }
    }

    /** The padding between rows counts as written, so that an image whose texels all are has no marks left. */
    private void discard(Barrier.Transition transition) {
        for (Surface surface : transition.surfaces()) {
            allocations.memory.written(surface.address(), surface.bytes());
            Rows.forEach(surface, (address, bytes) -> allocations.memory.discard(address, bytes, UNDEFINED_LAYOUT));
            allocations.aliases.access(transition.image(), surface.address(), surface.bytes(), true);
        }
    }

    @Override
    public void imagePresented(Image image) {
        hazards.clocks.presented(queue.number(), image);
    }

    private void settle() {
        inputs.settle();
        hazards.settle();
        for (Work work : running) {
            CommandShadow shadow = work.shadow();
            if (shadow != null && shadow.races != null) {
                shadow.races.release();
            }
            work.setShadow(null);
        }
        running.clear();
    }

    @Override
    public void workFinished() {
        settle();
        findings.flush();
    }

    /** Submissions that draw and dispatch nothing are not counted. */
    @Override
    public void submissionEnded() {
        workFinished();
        UnderWay ended = underWay.remove(queue);
        if (ended != null) {
            hazards.end(ended.submission.stagesOf(ended.submission.signals()));
        }
    }

    @Override
    public void submissionFailed() {
        rendering = null;
        submissionEnded();
    }

    /** Reports how often faults were repeated. */
    @Override
    public void queuesDestroyed() {
        String repeats = findings.repeats();
        if (repeats != null) {
            new Message(repeats, queue, List.of(), List.of()).sendInformation();
        }
    }
}
