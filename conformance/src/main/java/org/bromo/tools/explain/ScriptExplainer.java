package org.bromo.tools.explain;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.EXTDebugUtils.*;
import static org.lwjgl.vulkan.VK10.VK_OBJECT_TYPE_IMAGE;

import java.util.List;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.ScriptPipeline;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.amber.runner.Runner;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.Manifests;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkDebugUtilsLabelEXT;
import org.lwjgl.vulkan.VkDebugUtilsObjectNameInfoEXT;

/** Explains a pixel of an Amber script. Buffers' names and commands' lines become debug labels. */
public final class ScriptExplainer {
    private ScriptExplainer() {}

    public static Explanation explain(CompiledScript program, int x, int y, ScriptBuffer attachment) {
        return explain(program, x, y, attachment.name());
    }

    /** The attachment is a buffer's name, or an attachment's number. */
    public static Explanation explain(CompiledScript program, int x, int y, String attachment) {
        try (TraceFolder folder = new TraceFolder(x, y, 0, 1, false)) {
            run(program, folder.request);
            FrameHistory history = new FrameHistory(folder.events());
            if (history.isEmpty()) {
                throw Failure.badInput(
                        program.script().file() + " neither draws nor clears, so no pixel has a history");
            }
            return history.of(history.find(attachment), folder.request, List.of());
        }
    }

    private static void run(CompiledScript program, TraceRequest request) {
        Script script = program.script();
        try (Runner runner = Runner.open(program, Manifests.choose(null), request)) {
            script.pipelines().stream()
                    .flatMap(pipeline -> pipeline.targets().stream())
                    .map(ScriptPipeline.Target::buffer)
                    .forEach(buffer -> name(runner, buffer));
            script.steps()
                    .filter(step -> !(step instanceof ScriptCommand.Expectation))
                    .forEach(step -> {
                        label(runner, InvocationText.lastPart(script.file()) + ":" + step.line());
                        runner.step(step);
                    });
            // Labels are work for the queue, which must be idle before the device is destroyed.
            runner.device().run(_ -> {});
        }
    }

    private static void name(Runner runner, ScriptBuffer buffer) {
        try (MemoryStack stack = stackPush()) {
            vkSetDebugUtilsObjectNameEXT(
                    runner.device().handle(),
                    VkDebugUtilsObjectNameInfoEXT.calloc(stack)
                            .sType$Default()
                            .objectType(VK_OBJECT_TYPE_IMAGE)
                            .objectHandle(runner.image(buffer).handle())
                            .pObjectName(stack.UTF8(buffer.name())));
        }
    }

    private static void label(Runner runner, String text) {
        try (MemoryStack stack = stackPush()) {
            vkQueueInsertDebugUtilsLabelEXT(
                    runner.device().queue(),
                    VkDebugUtilsLabelEXT.calloc(stack).sType$Default().pLabelName(stack.UTF8(text)));
        }
    }
}
