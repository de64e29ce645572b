package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.EXTMeshShader.VK_SHADER_STAGE_MESH_BIT_EXT;
import static org.lwjgl.vulkan.VK13.*;

import java.io.IOException;
import java.util.List;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkDependencyInfo;
import org.lwjgl.vulkan.VkEventCreateInfo;
import org.lwjgl.vulkan.VkGraphicsPipelineCreateInfo;
import org.lwjgl.vulkan.VkMultisampledRenderToSingleSampledInfoEXT;
import org.lwjgl.vulkan.VkRenderingAttachmentInfo;
import org.lwjgl.vulkan.VkRenderingInfo;
import org.lwjgl.vulkan.VkSubmitInfo;

/** Tests what a device records for {@code bromo explain}, where AmberScript cannot ask for it. */
class FrameTracerTest extends TracingFixture {
    @Override
    Subject subject() {
        return new Subject.Pixel(0, 0, 0);
    }

    private List<String> calls() throws IOException, ClassNotFoundException {
        return traced(TraceEvent.Draw.class).stream()
                .map(draw -> draw.command().call())
                .toList();
    }

    private void render(int value) {
        begin(1, 0);
        bindPipeline(pixels(0, WIDTH));
        draw(value);
        record("vkCmdEndRenderPass");
    }

    @Test
    void aFrameGoesOnWhileAnotherQueueEndsASubmission() throws Exception {
        long event = create("vkCreateEvent", VkEventCreateInfo.calloc(stack));
        render(1);
        record("vkCmdWaitEvents2", 1, stack.longs(event), VkDependencyInfo.calloc(stack));
        render(2);
        call("vkEndCommandBuffer", commands);
        submit(0);
        long other = output("vkGetDeviceQueue", device, 2, 0);
        call("vkQueueSubmit", other, 1, VkSubmitInfo.calloc(stack), 0);
        call("vkQueueWaitIdle", other);
        call("vkSetEvent", device, event);
        call("vkDeviceWaitIdle", device);
        assertEquals(List.of("vkCmdDraw(3, 1, 0, 1)", "vkCmdDraw(3, 1, 0, 2)"), calls());
    }

    @Test
    void aMeshDrawIsNamedWithItsWorkgroups() throws Exception {
        begin(1, 0);
        VkGraphicsPipelineCreateInfo info = pipelineInfo(pixels(0, WIDTH));
        info.pStages().put(0, stage(VK_SHADER_STAGE_MESH_BIT_EXT, spirv(VK_SHADER_STAGE_MESH_BIT_EXT, """
                #extension GL_EXT_mesh_shader : require
                layout(points, max_vertices = 1, max_primitives = 1) out;
                layout(location = 0) flat out uint value[];
                void main() {
                    SetMeshOutputsEXT(1, 1);
                    gl_MeshVerticesEXT[0].gl_Position = vec4(-0.75, 0, 0, 1);
                    gl_PrimitivePointIndicesEXT[0] = 0;
                    value[0] = 1;
                }
                """)));
        bind(info);
        record("vkCmdDrawMeshTasksEXT", 1, 2, 3);
        end(1);
        assertEquals(List.of("vkCmdDrawMeshTasksEXT(1, 2, 3)"), calls());
        assertEquals(6, traced(TraceEvent.Draw.class).getFirst().fragments().size());
    }

    @Test
    void aRenderingWithImplicitSamplesBeginsWithWhatItsAttachmentHolds() throws Exception {
        render(7);
        var samples = VkMultisampledRenderToSingleSampledInfoEXT.calloc(stack)
                .sType$Default()
                .multisampledRenderToSingleSampledEnable(true)
                .rasterizationSamples(4);
        record(
                "vkCmdBeginRendering",
                VkRenderingInfo.calloc(stack)
                        .pNext(samples)
                        .renderArea(pixels(0, WIDTH).get(0))
                        .layerCount(1)
                        .pColorAttachments(
                                VkRenderingAttachmentInfo.calloc(1, stack).imageView(view(target))));
        record("vkCmdEndRendering");
        run();
        var drawn = traced(TraceEvent.Draw.class)
                .getFirst()
                .fragments()
                .getFirst()
                .writes()
                .getFirst()
                .after();
        assertEquals(
                List.of(drawn), traced(TraceEvent.Rendering.class).getLast().found());
    }
}
