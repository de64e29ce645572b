package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.EXTColorWriteEnable.*;
import static org.lwjgl.vulkan.EXTConditionalRendering.*;
import static org.lwjgl.vulkan.EXTExtendedDynamicState3.*;
import static org.lwjgl.vulkan.EXTVertexInputDynamicState.*;
import static org.lwjgl.vulkan.VK14.*;

import org.junit.jupiter.api.Test;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.VkConditionalRenderingBeginInfoEXT;
import org.lwjgl.vulkan.VkGraphicsPipelineCreateInfo;
import org.lwjgl.vulkan.VkPipelineCacheCreateInfo;
import org.lwjgl.vulkan.VkPipelineCreateFlags2CreateInfo;
import org.lwjgl.vulkan.VkPipelineCreationFeedback;
import org.lwjgl.vulkan.VkPipelineCreationFeedbackCreateInfo;
import org.lwjgl.vulkan.VkQueryPoolCreateInfo;
import org.lwjgl.vulkan.VkShaderModuleCreateInfo;
import org.lwjgl.vulkan.VkVertexInputAttributeDescription2EXT;
import org.lwjgl.vulkan.VkVertexInputBindingDescription2EXT;

/** The state and the commands that extensions add to drawing. */
class DrawStateTest extends DrawingFixture {
    /** Each vertex is a point on the pixel of its instance, or of its index in instance 0, and shows its attribute. */
    private static final String POINTS = """
            layout(location = 2) in uint given;
            layout(location = 0) flat out uint value;
            void main() {
                gl_Position = vec4((gl_InstanceIndex + gl_VertexIndex) * 0.5 - 0.75, 0, 0, 1);
                value = given;
            }
            """;

    private void bindPoints() {
        vertexShader = POINTS;
        var info = pipelineInfo(pixels(0, WIDTH), VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
        info.pInputAssemblyState().topology(VK_PRIMITIVE_TOPOLOGY_POINT_LIST);
        // Dynamic vertex input makes this pointer one that must not be followed.
        MemoryUtil.memPutAddress(info.address() + VkGraphicsPipelineCreateInfo.PVERTEXINPUTSTATE, 8);
        bind(info);
        record(
                "vkCmdBindVertexBuffers",
                3,
                1,
                stack.longs(buffer(10, 11, 12, 13).buffer()),
                stack.longs(0));
    }

    private void setInput(int rate, int divisor) {
        record(
                "vkCmdSetVertexInputEXT",
                1,
                VkVertexInputBindingDescription2EXT.calloc(stack)
                        .binding(3)
                        .stride(4)
                        .inputRate(rate)
                        .divisor(divisor),
                1,
                VkVertexInputAttributeDescription2EXT.calloc(stack)
                        .location(2)
                        .binding(3)
                        .format(FORMAT));
    }

    @Test
    void divisorCountsFromTheFirstInstance() {
        begin(1, 0);
        bindPoints();
        setInput(VK_VERTEX_INPUT_RATE_INSTANCE, 2);
        record("vkCmdDraw", 1, 3, 0, 1);
        assertArrayEquals(new int[] {CLEARED, 11, 11, 12}, end(1));
    }

    @Test
    void byteIndicesEndAtTheirBoundSize() {
        begin(1, 0);
        bindPoints();
        setInput(VK_VERTEX_INPUT_RATE_VERTEX, 1);
        record("vkCmdBindIndexBuffer2", buffer(0x02_03_01_00).buffer(), 1, 2, VK_INDEX_TYPE_UINT8);
        record("vkCmdDrawIndexed", 3, 1, 0, 0, 0);
        assertArrayEquals(new int[] {10, 11, CLEARED, 13}, end(1));
    }

    @Test
    void nullVertexBufferReadsAsZero() {
        begin(1, 0);
        bindPoints();
        setInput(VK_VERTEX_INPUT_RATE_VERTEX, 1);
        record("vkCmdDraw", 1, 1, 0, 0);
        record("vkCmdBindVertexBuffers", 3, 1, stack.longs(0), stack.longs(0));
        record("vkCmdDraw", 1, 1, 1, 0);
        assertArrayEquals(new int[] {10, 0, CLEARED, CLEARED}, end(1));
    }

    @Test
    void attributeBeyondTheLastBindingIsRefused() {
        var attribute =
                VkVertexInputAttributeDescription2EXT.calloc(stack).binding(32).format(FORMAT);
        assertRefused(
                VK_ERROR_UNKNOWN, "maxVertexInputBindings", () -> record("vkCmdSetVertexInputEXT", 0, 0, 1, attribute));
    }

    @Test
    void attachmentIsWrittenOnlyIfEnabledAndInItsMask() {
        begin(1, 0);
        var info = pipelineInfo(
                pixels(0, 0),
                VK_DYNAMIC_STATE_SCISSOR,
                VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT,
                VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
        bind(info.pColorBlendState(null));
        for (int x = 0; x < WIDTH; x++) {
            record("vkCmdSetScissor", 0, 1, pixels(x, 1));
            record("vkCmdSetColorWriteEnableEXT", 1, stack.ints(x % 2));
            record("vkCmdSetColorWriteMaskEXT", 0, 1, stack.ints(x / 2));
            draw(1);
        }
        assertArrayEquals(new int[] {CLEARED, CLEARED, CLEARED, 1}, end(1));
    }

    @Test
    void depthClipFollowsTheClampUnlessItIsGiven() {
        vertexShader = VERTEX.replace("0, 1);", "2, 1);");
        begin(1, 0);
        for (int x = 0; x < WIDTH; x++) {
            int given = x < 2 ? VK_DYNAMIC_STATE_LINE_WIDTH : VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT;
            bindPipeline(pixels(x, 1), VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT, given);
            record("vkCmdSetDepthClampEnableEXT", x % 2);
            record("vkCmdSetDepthClipEnableEXT", x % 2);
            draw(1);
        }
        assertArrayEquals(new int[] {CLEARED, 1, 1, CLEARED}, end(1));
    }

    @Test
    void eachOfSeveralDrawsHasItsNumber() {
        begin(1, 0);
        bindPipeline(pixels(0, 1));
        record("vkCmdDrawMultiEXT", 3, stack.ints(0, 3, -1, 0, 3, -1, 0, 0, -1), 1, 7, 12);
        assertArrayEquals(new int[] {107, CLEARED, CLEARED, CLEARED}, end(1));
    }

    @Test
    void conditionSkipsDrawsAndClearsButNotTheLoad() {
        var condition = VkConditionalRenderingBeginInfoEXT.calloc(stack)
                .buffer(buffer(1, 0).buffer())
                .offset(4);
        long secondary = commandBuffer(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
        clear(secondary, 5, 1, 1);
        record("vkCmdBeginConditionalRenderingEXT", condition);
        begin(1, 0);
        bindPipeline(pixels(0, 1));
        draw(1);
        record("vkCmdExecuteCommands", 1, stack.longs(secondary));
        record("vkCmdEndConditionalRenderingEXT");
        bindPipeline(pixels(2, 1));
        draw(2);
        record("vkCmdBeginConditionalRenderingEXT", condition.flags(VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT));
        bindPipeline(pixels(3, 1));
        draw(3);
        record("vkCmdEndConditionalRenderingEXT");
        assertArrayEquals(new int[] {CLEARED, CLEARED, 2, 3}, end(1));
    }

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
    void statisticsComeInTheOrderOfTheirBitsAndBesideAnOcclusionQuery() {
        var info = VkQueryPoolCreateInfo.calloc(stack).queryCount(2);
        long occlusion = create("vkCreateQueryPool", info);
        long statistics = create(
                "vkCreateQueryPool",
                info.queryType(VK_QUERY_TYPE_PIPELINE_STATISTICS)
                        .pipelineStatistics(VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT
                                | VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT
                                | VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT));
        begin(1, 0);
        bindPipeline(pixels(0, 3));
        record("vkCmdBeginQuery", statistics, 1, 0);
        draw(1);
        record("vkCmdBeginQuery", occlusion, 0, 0);
        draw(1);
        record("vkCmdEndQuery", occlusion, 0);
        record("vkCmdEndQuery", statistics, 1);
        draw(1);
        end(1);
        Mapped results = buffer(-1, -1, -1, -1, -1, -1, -1, -1, -1);
        record(
                "vkCmdCopyQueryPoolResults",
                statistics,
                0,
                2,
                results.buffer(),
                0,
                16,
                VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
        record("vkCmdCopyQueryPoolResults", occlusion, 0, 1, results.buffer(), 32, 0, 0);
        run();
        assertArrayEquals(new int[] {-1, -1, -1, 0, 6, 2, 0, 1, 3}, results.contents());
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
