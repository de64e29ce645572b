package org.bromo.tools.explain;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.EXTDebugUtils.vkQueueInsertDebugUtilsLabelEXT;

import java.nio.file.Path;
import java.util.List;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.pipeline.trace.TracedCommand;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.amber.runner.Runner;
import org.bromo.tools.cli.ScratchFolder;
import org.bromo.tools.client.Manifests;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkDebugUtilsLabelEXT;

/** Runs a script for {@code bromo explain}. Its commands' lines become debug labels. */
public final class ScriptExplainer implements Tracee {
    private final CompiledScript program;

    ScriptExplainer(CompiledScript program) {
        this.program = program;
    }

    public static Explanation explain(CompiledScript program, int x, int y, ScriptBuffer attachment) {
        Subject pixel = new Subject.Pixel(x, y, 0, attachment.name(), null, 0, false);
        return new Explainer(new ScriptExplainer(program))
                .explain(new TraceRequest(pixel, 1, TraceRequest.FrameEnd.PRESENTATION, 0, false, Path.of("")));
    }

    @Override
    public Trace run(TraceRequest request) {
        Script script = program.script();
        try (ScratchFolder folder = new ScratchFolder("explain")) {
            folder.closeOnExit();
            try (Runner runner = Runner.open(program, Manifests.choose(null), request.in(folder.path()))) {
                script.steps()
                        .filter(step -> !(step instanceof ScriptCommand.Expectation))
                        .forEach(step -> {
                            label(runner, new InvocationTrace.Place(script.file(), step.line(), "").toString());
                            runner.step(step);
                        });
                // The device gets what the last commands have left on the host, and the queue ends its labels.
                runner.upload();
                runner.device().run(_ -> {});
            }
            List<TraceEvent> events = TraceFolder.events(folder).stream()
                    .map(ScriptExplainer::asWritten)
                    .toList();
            return new Trace(events, script.file() + " ", "", List.of());
        }
    }

    /** The copy that brings a script's data into an image is the runner's, and the script's author knows nothing of it. */
    private static TraceEvent asWritten(TraceEvent event) {
        if (!(event instanceof TraceEvent.Store store && store.command().kind() == TracedCommand.Kind.TRANSFER)) {
            return event;
        }
        TracedCommand copy = store.command();
        return new TraceEvent.Store(
                new TracedCommand(TracedCommand.Kind.HOST, copy.step(), 0, copy.labels(), "", ""),
                store.before(),
                store.after(),
                List.of(),
                0,
                null,
                List.of());
    }

    private static void label(Runner runner, String text) {
        try (MemoryStack stack = stackPush()) {
            vkQueueInsertDebugUtilsLabelEXT(
                    runner.device().queue(),
                    VkDebugUtilsLabelEXT.calloc(stack).sType$Default().pLabelName(stack.UTF8(text)));
        }
    }
}
