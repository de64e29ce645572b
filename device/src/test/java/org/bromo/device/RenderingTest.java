package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.lwjgl.vulkan.VK13.*;

import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkDeviceGroupRenderPassBeginInfo;
import org.lwjgl.vulkan.VkQueryPoolCreateInfo;
import org.lwjgl.vulkan.VkRect2D;
import org.lwjgl.vulkan.VkRenderingAttachmentInfo;
import org.lwjgl.vulkan.VkRenderingInfo;
import org.lwjgl.vulkan.VkViewport;

/** Tests render passes, draws and occlusion queries. */
class RenderingTest extends DrawingFixture {
    @Test
    void dynamicStateSurvivesABindAndStaticStateReplacesIt() {
        begin(1, 0);
        record("vkCmdSetScissor", 0, 1, pixels(0, 1));
        bindPipeline(pixels(0, WIDTH), VK_DYNAMIC_STATE_SCISSOR);
        draw(1);
        record("vkCmdSetScissor", 0, 1, pixels(1, 1));
        draw(2);
        bindPipeline(pixels(3, 1));
        draw(3);
        assertArrayEquals(new int[] {1, 2, CLEARED, 3}, end(1));
    }

    @Test
    void vertexShaderChoosesItsLayerAndViewport() {
        vertexShader = "#extension GL_ARB_shader_viewport_layer_array : require\n"
                + VERTEX.replace(
                        "value =", "gl_Layer = gl_InstanceIndex / 2; gl_ViewportIndex = gl_InstanceIndex % 2; value =");
        begin(2, 0);
        bindPipeline(pixels(0, 0), VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT);
        var viewports = VkViewport.calloc(2, stack);
        viewports.get(0).width(1).height(1);
        viewports.get(1).x(2).width(2).height(1);
        var scissors = VkRect2D.calloc(2, stack)
                .put(0, pixels(0, WIDTH).get(0))
                .put(1, pixels(0, 3).get(0));
        record("vkCmdSetViewportWithCount", 2, viewports);
        record("vkCmdSetScissorWithCount", 2, scissors);
        record("vkCmdDraw", 3, 4, 0, 0);
        assertArrayEquals(new int[] {0, CLEARED, 1, CLEARED, 2, CLEARED, 3, CLEARED}, end(2));
    }

    @Test
    void fragmentReadsTheLayerThatATargetWithoutLayersIgnores() {
        vertexShader = "#extension GL_ARB_shader_viewport_layer_array : require\n"
                + VERTEX.replace("value =", "gl_Layer = 70000; value =");
        fragmentShader = FRAGMENT.replace("= value", "= gl_Layer");
        begin(1, 0);
        bindPipeline(pixels(0, 2));
        draw(1);
        vertexShader = VERTEX;
        bindPipeline(pixels(2, 1));
        draw(1);
        assertArrayEquals(new int[] {70000, 70000, 0, CLEARED}, end(1));
    }

    @Test
    void eachViewIsLoadedByTheFirstSubpassThatUsesIt() {
        begin(3, 0b001, 0b101);
        clear(commands, 1, 0, 1);
        record("vkCmdNextSubpass", 0);
        clear(commands, 2, 3, 1);
        assertArrayEquals(new int[] {1, CLEARED, CLEARED, 2, 0, 0, 0, 0, CLEARED, CLEARED, CLEARED, 2}, end(3));
    }

    @Test
    void secondaryBufferClearsThePrimarysAttachmentWithinItsArea() {
        long secondary = commandBuffer(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
        clear(secondary, 5, 2, 1000);
        begin(1, 0);
        record("vkCmdExecuteCommands", 1, stack.longs(secondary));
        assertArrayEquals(new int[] {CLEARED, CLEARED, 5, 5}, end(1));
    }

    @Test
    void indirectDrawsStopAtTheirCountAndAtTheBuffersEnd() {
        Mapped draws = buffer(3, 1, 0, 1, 3, 1, 0, 2, 3, 1, 0, 3);
        begin(1, 0);
        bindPipeline(pixels(0, 1));
        record("vkCmdDrawIndirectCount", draws.buffer(), 0, buffer(2).buffer(), 0, 3, 16);
        bindPipeline(pixels(1, 1));
        record("vkCmdDrawIndirect", draws.buffer(), 0, 1000, 16);
        assertArrayEquals(new int[] {102, 203, CLEARED, CLEARED}, end(1));
    }

    @Test
    void occlusionQueriesCountTheirOwnDraws() {
        long queries =
                create("vkCreateQueryPool", VkQueryPoolCreateInfo.calloc(stack).queryCount(2));
        begin(1, 0);
        for (int query = 0; query < 2; query++) {
            bindPipeline(pixels(0, 2 + query));
            record("vkCmdBeginQuery", queries, query, 0);
            draw(1);
            record("vkCmdEndQuery", queries, query);
            draw(1);
        }
        record("vkCmdEndRenderPass");
        Mapped counts = buffer(0, 0, 0, 0);
        record(
                "vkCmdCopyQueryPoolResults",
                queries,
                0,
                2,
                counts.buffer(),
                0,
                8,
                VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
        run();
        assertArrayEquals(new int[] {2, 1, 3, 1}, counts.contents());
    }

    private VkDeviceGroupRenderPassBeginInfo deviceAreas(VkRect2D.Buffer areas) {
        return VkDeviceGroupRenderPassBeginInfo.calloc(stack)
                .sType$Default()
                .deviceMask(1)
                .pDeviceRenderAreas(areas);
    }

    @Test
    void devicesAreaReplacesThatOfARenderPassIfThereIsOne() {
        beginChain = deviceAreas(pixels(1, 2)).address();
        begin(1, 0);
        assertArrayEquals(new int[] {0, CLEARED, CLEARED, 0}, end(1));
        beginChain = deviceAreas(null).address();
        begin(1, 0);
        assertArrayEquals(new int[] {CLEARED, CLEARED, CLEARED, CLEARED}, end(1));
    }

    @Test
    void devicesAreaReplacesTheEmptyOneOfARendering() {
        long image = image(imageInfo(FORMAT, WIDTH, 1));
        var attachment = VkRenderingAttachmentInfo.calloc(1, stack)
                .imageView(view(image))
                .loadOp(VK_ATTACHMENT_LOAD_OP_CLEAR)
                .clearValue(value -> value.color().uint32(0, CLEARED));
        var info = VkRenderingInfo.calloc(stack)
                .pNext(deviceAreas(pixels(2, 2)))
                .layerCount(1)
                .pColorAttachments(attachment);
        record("vkCmdBeginRendering", info);
        record("vkCmdEndRendering");
        assertArrayEquals(new int[] {0, 0, CLEARED, CLEARED}, read(image, region(COLOR, WIDTH, 1, 1), WIDTH));
    }

    @Test
    void resumedRenderingKeepsItsSamplesAndResolvesAtItsEnd() {
        long resolved = image(imageInfo(FORMAT, WIDTH, 1));
        var attachment = VkRenderingAttachmentInfo.calloc(1, stack)
                .imageView(view(image(imageInfo(FORMAT, WIDTH, 1).samples(4))))
                .loadOp(VK_ATTACHMENT_LOAD_OP_CLEAR)
                .clearValue(value -> value.color().uint32(0, CLEARED))
                .resolveMode(VK_RESOLVE_MODE_SAMPLE_ZERO_BIT)
                .resolveImageView(view(resolved));
        var info = VkRenderingInfo.calloc(stack)
                .renderArea(pixels(1, 3).get(0))
                .layerCount(1)
                .pColorAttachments(attachment);
        record("vkCmdBeginRendering", info.flags(VK_RENDERING_SUSPENDING_BIT));
        clear(commands, 5, 3, 1);
        record("vkCmdEndRendering");
        record("vkCmdBeginRendering", info.flags(VK_RENDERING_RESUMING_BIT));
        record("vkCmdEndRendering");
        assertArrayEquals(new int[] {0, CLEARED, CLEARED, 5}, read(resolved, region(COLOR, WIDTH, 1, 1), WIDTH));
    }
}
