package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.lwjgl.vulkan.EXTConditionalRendering.*;
import static org.lwjgl.vulkan.EXTPrimitivesGeneratedQuery.VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT;
import static org.lwjgl.vulkan.EXTTransformFeedback.VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT;
import static org.lwjgl.vulkan.VK14.*;

import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkConditionalRenderingBeginInfoEXT;
import org.lwjgl.vulkan.VkQueryPoolCreateInfo;

/** Tests the commands that repeat, skip or count draws. */
class DrawCommandsTest extends DrawingFixture {
    @Test
    void statisticsQueriesThatOverlapEachCountTheirOwnDraws() {
        var info = VkQueryPoolCreateInfo.calloc(stack)
                .queryCount(1)
                .queryType(VK_QUERY_TYPE_PIPELINE_STATISTICS)
                .pipelineStatistics(VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT);
        long first = create("vkCreateQueryPool", info);
        long second = create("vkCreateQueryPool", info);
        begin(1, 0);
        bindPipeline(pixels(0, 3));
        record("vkCmdBeginQuery", first, 0, 0);
        record("vkCmdDraw", 3, 1, 0, 0);
        record("vkCmdBeginQuery", second, 0, 0);
        record("vkCmdDraw", 3, 10, 0, 0);
        record("vkCmdEndQuery", first, 0);
        record("vkCmdDraw", 3, 100, 0, 0);
        record("vkCmdEndQuery", second, 0);
        draw(1);
        end(1);
        Mapped results = buffer(-1, -1);
        record("vkCmdCopyQueryPoolResults", first, 0, 1, results.buffer(), 0, 0, 0);
        record("vkCmdCopyQueryPoolResults", second, 0, 1, results.buffer(), 4, 0, 0);
        run();
        assertArrayEquals(new int[] {11, 110}, results.contents());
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
    void feedbackResumesAndDrawsFromItsCounterAndIsCountedByBothQueries() {
        vertexShader = VERTEX.replace("location = 0", "location = 0, xfb_buffer = 1, xfb_offset = 0");
        var info = VkQueryPoolCreateInfo.calloc(stack).queryCount(1);
        long captured = create("vkCreateQueryPool", info.queryType(VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT));
        long generated = create("vkCreateQueryPool", info.queryType(VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT));
        Mapped values = buffer(0, 0, 0, 0, 0, 0, 0, 0, 0);
        Mapped counts = buffer(-1, -1, -1, -1);
        var counter = stack.longs(counts.buffer());
        begin(1, 0);
        bindPipeline(pixels(0, 1));
        record("vkCmdBindTransformFeedbackBuffersEXT", 1, 1, stack.longs(values.buffer()), stack.longs(4), 0);
        record("vkCmdBeginQuery", generated, 0, 0);
        record("vkCmdBeginQueryIndexedEXT", captured, 0, 0, 0);
        record("vkCmdBeginTransformFeedbackEXT", 0, 0, 0, 0);
        draw(1);
        record("vkCmdEndTransformFeedbackEXT", 1, 1, counter, 0);
        draw(2);
        record("vkCmdBeginTransformFeedbackEXT", 1, 1, counter, 0);
        draw(3);
        draw(4);
        record("vkCmdEndTransformFeedbackEXT", 1, 1, counter, 0);
        record("vkCmdDrawIndirectByteCountEXT", 1, 5, counts.buffer(), 0, 12, 4);
        record("vkCmdEndQueryIndexedEXT", captured, 0, 0);
        record("vkCmdEndQuery", generated, 0);
        assertArrayEquals(new int[] {5, CLEARED, CLEARED, CLEARED}, end(1));
        record("vkCmdCopyQueryPoolResults", captured, 0, 1, counts.buffer(), 4, 0, 0);
        record("vkCmdCopyQueryPoolResults", generated, 0, 1, counts.buffer(), 12, 0, 0);
        run();
        assertArrayEquals(new int[] {0, 1, 1, 1, 3, 3, 3, 0, 0}, values.contents());
        assertArrayEquals(new int[] {24, 2, 3, 5}, counts.contents());
    }

    @Test
    void feedbackThatIsNeverEndedStopsWithItsCommandBuffer() {
        vertexShader = VERTEX.replace("location = 0", "location = 0, xfb_buffer = 0, xfb_offset = 0");
        Mapped values = buffer(0, 0, 0, 0, 0, 0);
        record("vkCmdBindTransformFeedbackBuffersEXT", 0, 1, stack.longs(values.buffer()), stack.longs(0), 0);
        record("vkCmdBeginTransformFeedbackEXT", 0, 0, 0, 0);
        for (int value = 1; value <= 2; value++) {
            begin(1, 0);
            bindPipeline(pixels(0, 1));
            draw(value);
            end(1);
        }
        assertArrayEquals(new int[] {1, 1, 1, 0, 0, 0}, values.contents());
    }

    @Test
    void eachOfSeveralDrawsHasItsNumber() {
        begin(1, 0);
        bindPipeline(pixels(0, 1));
        record("vkCmdDrawMultiEXT", 3, stack.ints(0, 3, -1, 0, 3, -1, 0, 0, -1), 1, 7, 12);
        assertArrayEquals(new int[] {107, CLEARED, CLEARED, CLEARED}, end(1));
    }
}
