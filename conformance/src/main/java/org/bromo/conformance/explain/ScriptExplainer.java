package org.bromo.conformance.explain;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.EXTDebugUtils.*;
import static org.lwjgl.vulkan.VK10.VK_OBJECT_TYPE_IMAGE;

import java.util.List;
import org.bromo.conformance.amber.Buffer;
import org.bromo.conformance.amber.Command;
import org.bromo.conformance.amber.Pipeline;
import org.bromo.conformance.amber.Script;
import org.bromo.conformance.client.Manifests;
import org.bromo.conformance.runner.Program;
import org.bromo.conformance.runner.Runner;
import org.bromo.conformance.status.Failure;
import org.bromo.pipeline.trace.TraceRequest;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkDebugUtilsLabelEXT;
import org.lwjgl.vulkan.VkDebugUtilsObjectNameInfoEXT;

/** Explains a pixel of an Amber script, in this process. Buffers' names and commands' lines become debug labels. */
public final class ScriptExplainer {
    private ScriptExplainer() {}

    public static Explanation explain(Program program, int x, int y, Buffer attachment) {
        return explain(program, x, y, attachment.name());
    }

    /** @param attachment a buffer's name, or an attachment's number */
    public static Explanation explain(Program program, int x, int y, String attachment) {
        try (TraceFolder folder = new TraceFolder(x, y, 0, 1, false)) {
            run(program, folder.request);
            History history = new History(folder.events());
            if (history.isEmpty()) {
                throw Failure.badInput(
                        program.script().file() + " neither draws nor clears, so no pixel has a history");
            }
            return history.of(history.find(attachment), folder.request, List.of());
        }
    }

    private static void run(Program program, TraceRequest request) {
        Script script = program.script();
        System.setProperty(TraceRequest.PROPERTY, request.text());
        try (Runner runner = Runner.open(program, Manifests.choose(null), VK_EXT_DEBUG_UTILS_EXTENSION_NAME)) {
            script.pipelines().stream()
                    .flatMap(pipeline -> pipeline.targets().stream())
                    .map(Pipeline.Target::buffer)
                    .forEach(buffer -> name(runner, buffer));
            script.steps()
                    .filter(step -> !(step instanceof Command.Expectation))
                    .forEach(step -> {
                        label(runner, InvocationText.lastPart(script.file()) + ":" + step.line());
                        runner.step(step);
                    });
            // Labels are work for the queue, which must be idle before the device goes.
            runner.device().run(_ -> {});
        } finally {
            System.clearProperty(TraceRequest.PROPERTY);
        }
    }

    private static void name(Runner runner, Buffer buffer) {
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
