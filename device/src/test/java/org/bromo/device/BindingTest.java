package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.lwjgl.vulkan.HUAWEISubpassShading.VK_PIPELINE_BIND_POINT_SUBPASS_SHADING_HUAWEI;
import static org.lwjgl.vulkan.HUAWEISubpassShading.VK_SHADER_STAGE_SUBPASS_SHADING_BIT_HUAWEI;
import static org.lwjgl.vulkan.QCOMImageProcessing.VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM;
import static org.lwjgl.vulkan.VK10.VK_COMMAND_BUFFER_LEVEL_PRIMARY;
import static org.lwjgl.vulkan.VK10.VK_DYNAMIC_STATE_SCISSOR;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_PIPELINE_BIND_POINT_GRAPHICS;
import static org.lwjgl.vulkan.VK10.VK_QUERY_TYPE_TIMESTAMP;

import org.bromo.device.handles.Handles;
import org.bromo.device.pipelines.GraphicsPipeline;
import org.bromo.device.pipelines.StateWords;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.DrawState;
import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkBindDescriptorSetsInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkQueryPoolCreateInfo;
import org.lwjgl.vulkan.VkWriteDescriptorSet;

/** Tests what a command buffer binds, and that it never takes an unknown kind of thing for a known one. */
class BindingTest extends DrawingFixture {
    private long pipeline(int... dynamicStates) {
        return output("vkCreateGraphicsPipelines", device, 0, 1, pipelineInfo(pixels(0, WIDTH), dynamicStates), 0);
    }

    private DrawState stateInNewCommandBuffer(long pipeline, int scissorWidth) {
        long buffer = commandBuffer(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
        call("vkCmdBindPipeline", buffer, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        call("vkCmdSetScissor", buffer, 0, 1, pixels(0, scissorWidth));
        return Handles.get(buffer, CommandBuffer.class)
                .graphics()
                .indirectDraw()
                .state();
    }

    @Test
    void pipelineGivesEveryCommandBufferTheSameStateUntilDynamicStateDiffers() {
        begin(1, 0);
        long pipeline = pipeline(VK_DYNAMIC_STATE_SCISSOR);
        DrawState first = stateInNewCommandBuffer(pipeline, 2);
        assertNotSame(first, stateInNewCommandBuffer(pipeline(), 2));
        assertSame(first, stateInNewCommandBuffer(pipeline, 2));
        DrawState wider = stateInNewCommandBuffer(pipeline, 3);
        assertEquals(3, wider.viewports().getFirst().scissor().width());
        assertSame(first.blend(), wider.blend());
    }

    @Test
    void changingOneStageKeepsTheRestOfTheState() {
        begin(1, 0);
        GraphicsPipeline pipeline = Handles.get(pipeline(), GraphicsPipeline.class);
        DrawState whole = pipeline.drawStates().get(pipeline.shaders(), new StateWords());
        var vertexOnly = pipeline.shaders().with(Stage.FRAGMENT, null);
        DrawState changed = pipeline.drawStates().get(vertexOnly, new StateWords());
        assertSame(vertexOnly, changed.shaders());
        assertSame(whole.rasterization(), changed.rasterization());
    }

    @Test
    void unknownBindPointIsRefused() {
        begin(1, 0);
        int point = VK_PIPELINE_BIND_POINT_SUBPASS_SHADING_HUAWEI;
        long layout = pipelineLayout();
        String cause = "bind point " + point;
        assertRefused(VK_ERROR_UNKNOWN, cause, () -> record("vkCmdBindPipeline", point, pipeline()));
        assertRefused(VK_ERROR_UNKNOWN, cause, () -> record("vkCmdBindDescriptorSets", point, layout, 0, 0, 0, 0, 0));
        assertRefused(VK_ERROR_UNKNOWN, cause, () -> record("vkCmdPushDescriptorSet", point, layout, 0, 0, 0));
        var info = VkBindDescriptorSetsInfo.calloc(stack)
                .layout(layout)
                .stageFlags(VK_SHADER_STAGE_SUBPASS_SHADING_BIT_HUAWEI);
        assertRefused(VK_ERROR_UNKNOWN, "no stage", () -> record("vkCmdBindDescriptorSets2", info));
    }

    @Test
    void unknownDescriptorTypeIsNotReadAsAnImage() {
        int type = VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM;
        var binding = VkDescriptorSetLayoutBinding.calloc(1, stack)
                .descriptorType(type)
                .descriptorCount(1);
        long layout = pipelineLayout(create(
                "vkCreateDescriptorSetLayout",
                VkDescriptorSetLayoutCreateInfo.calloc(stack).pBindings(binding)));
        var write = VkWriteDescriptorSet.calloc(stack).descriptorType(type).descriptorCount(1);
        assertRefused(
                VK_ERROR_UNKNOWN,
                "descriptor type " + type,
                () -> record("vkCmdPushDescriptorSet", VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, write));
    }

    @Test
    void timestampQueryCannotBeBegunOrEnded() {
        long queries = create(
                "vkCreateQueryPool",
                VkQueryPoolCreateInfo.calloc(stack)
                        .queryType(VK_QUERY_TYPE_TIMESTAMP)
                        .queryCount(1));
        assertRefused(VK_ERROR_UNKNOWN, "query of type", () -> record("vkCmdBeginQuery", queries, 0, 0));
        assertRefused(VK_ERROR_UNKNOWN, "query of type", () -> record("vkCmdEndQuery", queries, 0));
    }
}
