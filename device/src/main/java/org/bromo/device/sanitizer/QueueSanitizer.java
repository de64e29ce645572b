package org.bromo.device.sanitizer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.handles.Message;
import org.bromo.device.queue.DebugLabelStack;
import org.bromo.device.queue.ExecutionObserver;
import org.bromo.device.queue.Queue;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.sanitizer.Category;
import org.bromo.pipeline.sanitizer.FaultSite;
import org.bromo.pipeline.sanitizer.Findings;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.rays.RayShaders;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.RenderTarget;

/**
 * Observes a device's queues for {@code BROMO_CHECK}. It prepares each draw and dispatch for its checked shaders, and reports
 * what they find.
 */
public final class QueueSanitizer implements ExecutionObserver {
    private final Findings findings = new Findings();
    private final UndefinedContents undefined = new UndefinedContents();
    private DispatchableObject queue;
    private long submissions;

    /** The serial number of the latest stream of generated commands. */
    private int stream;

    /** The serial number of the latest command that traces rays. */
    private int trace;

    /** Each queue's submission that has begun to draw or dispatch. Several are under way if some wait for events. */
    private final Map<DispatchableObject, Progress> underWay = new HashMap<>();

    /** A submission's number, and how far it has come. */
    private static final class Progress {
        final long number;
        long draws;
        long dispatches;
        long streams;
        long traces;

        Progress(long number) {
            this.number = number;
        }
    }

    public QueueSanitizer(DispatchableObject queue) {
        this.queue = queue;
    }

    /** One draw, dispatch or stream of generated commands, as its findings name it. */
    final class Work implements Findings.Origin {
        private final String kind;
        private final long number;
        private final long ofSubmission = progress().number;
        private final DebugLabelStack labels;
        private final DispatchableObject ofQueue = queue;
        private final int serial;

        private Work(String kind, long number, DebugLabelStack labels, long bindings) {
            this.kind = kind;
            this.number = number;
            this.labels = labels;
            serial = findings.begin(this);
            Native.fill(bindings + BindingBlock.COMMAND, BindingBlock.DYNAMIC_OFFSETS - BindingBlock.COMMAND, (byte) 0);
            Native.putInt(bindings + BindingBlock.COMMAND, serial);
            undefined.describe(bindings);
        }

        @Override
        public String name() {
            return kind + " " + number + " of submission " + ofSubmission;
        }

        @Override
        public void send(String text, boolean isFinding) {
            if (isFinding) {
                labels.message(text, ofQueue).sendFinding();
            } else {
                labels.message(text, ofQueue).sendInformation();
            }
        }

        /** Reports a fault of a fixed function. Later draws with the same shader count as repeats of it. */
        void report(Category category, Shader shader, String place, String text) {
            FaultSite fault = new FaultSite(category, place, category + place + System.identityHashCode(shader));
            Findings.add(serial, fault, 0, 1, () -> text + "; in the whole");
        }
    }

    @Override
    public void turnBegan(Queue next) {
        queue = next;
    }

    private Progress progress() {
        return underWay.computeIfAbsent(queue, _ -> new Progress(++submissions));
    }

    @Override
    public void surfaceWritten(Surface surface) {
        undefined.write(surface);
    }

    @Override
    public void surfaceDiscarded(Surface surface) {
        undefined.discard(surface);
    }

    @Override
    public void beforeDraw(Draw draw, RenderTarget target, long bindings, DebugLabelStack labels) {
        Work work = new Work("draw", ++progress().draws, labels, bindings);
        if (draw.count() == 0 || draw.instanceCount() == 0) {
            return;
        }
        DrawState state = draw.state();
        if (!state.shaders().has(Stage.MESH)) {
            VertexRanges.check(draw, work);
        }
        Interfaces.describe(state, bindings);
        if (!state.rasterization().discard()) {
            Attachments.describe(state, target, undefined, bindings);
            Shader first = state.shaders().iterator().next();
            String text = "it reads an attachment that a DONT_CARE load or store left undefined";
            if (Attachments.readsDepth(state.depthStencil()) && undefined.holds(target.depth())) {
                work.report(Category.UNINITIALISED, first, "the depth test", text);
            }
            if (Attachments.readsStencil(state.depthStencil()) && undefined.holds(target.stencil())) {
                work.report(Category.UNINITIALISED, first, "the stencil test", text);
            }
            Attachments.write(state, target, undefined);
        }
        for (Shader shader : state.shaders()) {
            noteImageWrites(shader, bindings);
        }
    }

    @Override
    public void beforeDispatch(Shader shader, long bindings, DebugLabelStack labels) {
        var _ = new Work("dispatch", ++progress().dispatches, labels, bindings);
        noteImageWrites(shader, bindings);
    }

    @Override
    public void beforeTrace(RayShaders shaders, long bindings, DebugLabelStack labels) {
        trace = new Work("trace", ++progress().traces, labels, bindings).serial;
        for (Shader shader : shaders.all()) {
            noteImageWrites(shader, bindings);
        }
    }

    @Override
    public void traceStrayed(String place, String text) {
        Findings.add(trace, new FaultSite(Category.OUT_OF_BOUNDS, place, place), 0, 1, () -> text + "; in the whole");
    }

    @Override
    public void beforeSequences(long bindings, DebugLabelStack labels) {
        stream = new Work("stream", ++progress().streams, labels, bindings).serial;
    }

    @Override
    public void sequenceStrayed(long sequence, String place, String text) {
        FaultSite fault = new FaultSite(Category.OUT_OF_BOUNDS, place, place);
        Findings.add(stream, fault, sequence, 1, () -> text + "; sequence " + sequence);
    }

    /** A shader that writes images may write any of them and read it back, so none counts as undefined any more. */
    private void noteImageWrites(Shader shader, long bindings) {
        if (!shader.properties().has(ShaderProperty.WRITES_IMAGES)) {
            return;
        }
        undefined.writeAll();
        int bytes = DrawFacts.MISSING_ATTRIBUTES - DrawFacts.UNDEFINED_IMAGES;
        Native.fill(bindings + DrawFacts.UNDEFINED_IMAGES, bytes, (byte) 0);
    }

    @Override
    public void workFinished() {
        findings.flush();
    }

    /**
     * Reports the findings and forgets undefined contents, since the host may write an image before the next
     * submission. Submissions that draw and dispatch nothing are not counted.
     */
    @Override
    public void submissionEnded() {
        findings.flush();
        undefined.writeAll();
        underWay.remove(queue);
    }

    @Override
    public void submissionFailed() {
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
