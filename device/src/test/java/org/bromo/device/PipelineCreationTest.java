package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK14.*;

import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkPipelineCacheCreateInfo;
import org.lwjgl.vulkan.VkPipelineCreateFlags2CreateInfo;
import org.lwjgl.vulkan.VkPipelineCreationFeedback;
import org.lwjgl.vulkan.VkPipelineCreationFeedbackCreateInfo;
import org.lwjgl.vulkan.VkShaderModuleCreateInfo;

/** Tests where a graphics pipeline gets its code and its flags. */
class PipelineCreationTest extends DrawingFixture {
    @Test
    void stageMayHoldItsCodeInPlaceOfAModule() {
        begin(1, 0);
        var info = pipelineInfo(pixels(0, 1));
        var code = VkShaderModuleCreateInfo.calloc(stack)
                .sType$Default()
                .pCode(spirv(VK_SHADER_STAGE_FRAGMENT_BIT, FRAGMENT.replace("= value", "= 42")));
        info.pStages().get(1).module(0).pNext(code);
        bind(info);
        draw(1);
        assertArrayEquals(new int[] {42, CLEARED, CLEARED, CLEARED}, end(1));
    }

    @Test
    void pipelineThatMustNotCompileComesFromAMergedCache() {
        begin(1, 0);
        long first = create("vkCreatePipelineCache", VkPipelineCacheCreateInfo.calloc(stack));
        long second = create("vkCreatePipelineCache", VkPipelineCacheCreateInfo.calloc(stack));
        output("vkCreateGraphicsPipelines", device, first, 1, pipelineInfo(pixels(0, 1)), 0);
        var feedback = VkPipelineCreationFeedbackCreateInfo.calloc(stack)
                .sType$Default()
                .pPipelineCreationFeedback(
                        new VkPipelineCreationFeedback(stack.calloc(8, VkPipelineCreationFeedback.SIZEOF)));
        var info = pipelineInfo(pixels(1, 1))
                .flags(VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)
                .pNext(feedback);
        assertEquals(0, output("vkCreateGraphicsPipelines", device, second, 1, info, 0));
        call("vkMergePipelineCaches", device, second, 1, stack.longs(first));
        record(
                "vkCmdBindPipeline",
                VK_PIPELINE_BIND_POINT_GRAPHICS,
                output("vkCreateGraphicsPipelines", device, second, 1, info, 0));
        draw(1);
        assertArrayEquals(new int[] {CLEARED, 1, CLEARED, CLEARED}, end(1));
        assertEquals(
                VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT
                        | VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT,
                feedback.pPipelineCreationFeedback().flags());
    }

    @Test
    void wideFlagsReplaceThoseOfTheDescription() {
        begin(1, 0);
        var wide = VkPipelineCreateFlags2CreateInfo.calloc(stack)
                .sType$Default()
                .flags(VK_PIPELINE_CREATE_2_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
        var info = pipelineInfo(pixels(0, 1)).pNext(wide);
        assertEquals(
                VK_PIPELINE_COMPILE_REQUIRED, call("vkCreateGraphicsPipelines", device, 0, 1, info, 0, stack.longs(0)));
    }
}
