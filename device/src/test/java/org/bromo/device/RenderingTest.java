package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.lwjgl.vulkan.VK13.*;

import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkAttachmentDescription2;
import org.lwjgl.vulkan.VkAttachmentReference2;
import org.lwjgl.vulkan.VkClearAttachment;
import org.lwjgl.vulkan.VkClearRect;
import org.lwjgl.vulkan.VkClearValue;
import org.lwjgl.vulkan.VkFramebufferCreateInfo;
import org.lwjgl.vulkan.VkGraphicsPipelineCreateInfo;
import org.lwjgl.vulkan.VkImageViewCreateInfo;
import org.lwjgl.vulkan.VkPipelineColorBlendAttachmentState;
import org.lwjgl.vulkan.VkPipelineColorBlendStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineDynamicStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineInputAssemblyStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineShaderStageCreateInfo;
import org.lwjgl.vulkan.VkPipelineViewportStateCreateInfo;
import org.lwjgl.vulkan.VkQueryPoolCreateInfo;
import org.lwjgl.vulkan.VkRect2D;
import org.lwjgl.vulkan.VkRenderPassBeginInfo;
import org.lwjgl.vulkan.VkRenderPassCreateInfo2;
import org.lwjgl.vulkan.VkRenderingAttachmentInfo;
import org.lwjgl.vulkan.VkRenderingInfo;
import org.lwjgl.vulkan.VkSubpassDescription2;
import org.lwjgl.vulkan.VkViewport;

/** Draws to a row of four integer pixels, so that each result is exact. */
class RenderingTest extends DeviceFixture {
    private static final int WIDTH = 4;
    private static final int FORMAT = VK_FORMAT_R32_UINT;
    private static final int CLEARED = 9;

    /** One triangle covers everything, with a value made of the instance and the draw's number. */
    private static final String VERTEX = """
            layout(location = 0) flat out uint value;
            void main() {
                gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
                value = gl_InstanceIndex + 100 * gl_DrawID;
            }
            """;

    private static final String FRAGMENT = """
            layout(location = 0) flat in uint value;
            layout(location = 0) out uint color;
            void main() { color = value; }
            """;

    private String vertexShader = VERTEX;
    private long target;
    private long pass;

    /** Every subpass draws to the one attachment, which is cleared on load. */
    private void begin(int layers, int... viewMasks) {
        target = image(imageInfo(FORMAT, WIDTH, 1).arrayLayers(layers));
        var subpasses = VkSubpassDescription2.calloc(viewMasks.length, stack);
        for (int i = 0; i < viewMasks.length; i++) {
            subpasses
                    .get(i)
                    .viewMask(viewMasks[i])
                    .colorAttachmentCount(1)
                    .pColorAttachments(VkAttachmentReference2.calloc(1, stack));
        }
        var attachment = VkAttachmentDescription2.calloc(1, stack)
                .format(FORMAT)
                .samples(1)
                .loadOp(VK_ATTACHMENT_LOAD_OP_CLEAR);
        pass = create(
                "vkCreateRenderPass2",
                VkRenderPassCreateInfo2.calloc(stack).pAttachments(attachment).pSubpasses(subpasses));
        var info = VkFramebufferCreateInfo.calloc(stack)
                .pAttachments(stack.longs(view(target)))
                .width(WIDTH)
                .height(1)
                .layers(viewMasks[0] == 0 ? layers : 1);
        var begin = VkRenderPassBeginInfo.calloc(stack)
                .renderPass(pass)
                .framebuffer(create("vkCreateFramebuffer", info))
                .renderArea(pixels(0, WIDTH).get(0))
                .pClearValues(VkClearValue.calloc(1, stack).color(color -> color.uint32(0, CLEARED)));
        record("vkCmdBeginRenderPass", begin, 0);
    }

    private long view(long image) {
        var info = VkImageViewCreateInfo.calloc(stack)
                .image(image)
                .viewType(VK_IMAGE_VIEW_TYPE_2D_ARRAY)
                .format(FORMAT)
                .subresourceRange(range -> range.set(COLOR, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS));
        return create("vkCreateImageView", info);
    }

    private VkRect2D.Buffer pixels(int x, int width) {
        return VkRect2D.calloc(1, stack).offset(at -> at.x(x)).extent(extent -> extent.set(width, 1));
    }

    private int[] end(int layers) {
        record("vkCmdEndRenderPass");
        return read(target, region(COLOR, WIDTH, 1, layers), WIDTH * layers);
    }

    private void bindPipeline(VkRect2D.Buffer scissor, int... dynamicStates) {
        var stages = VkPipelineShaderStageCreateInfo.calloc(2, stack)
                .put(0, stage(VK_SHADER_STAGE_VERTEX_BIT, spirv(VK_SHADER_STAGE_VERTEX_BIT, vertexShader)))
                .put(1, stage(VK_SHADER_STAGE_FRAGMENT_BIT, spirv(VK_SHADER_STAGE_FRAGMENT_BIT, FRAGMENT)));
        var viewports = VkPipelineViewportStateCreateInfo.calloc(stack)
                .viewportCount(1)
                .pViewports(VkViewport.calloc(1, stack).width(WIDTH).height(1))
                .scissorCount(1)
                .pScissors(scissor);
        var blend = VkPipelineColorBlendAttachmentState.calloc(1, stack).colorWriteMask(VK_COLOR_COMPONENT_R_BIT);
        var info = VkGraphicsPipelineCreateInfo.calloc(stack)
                .pStages(stages)
                .pInputAssemblyState(VkPipelineInputAssemblyStateCreateInfo.calloc(stack)
                        .topology(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST))
                .pViewportState(viewports)
                .pColorBlendState(
                        VkPipelineColorBlendStateCreateInfo.calloc(stack).pAttachments(blend))
                .pDynamicState(VkPipelineDynamicStateCreateInfo.calloc(stack).pDynamicStates(stack.ints(dynamicStates)))
                .layout(pipelineLayout())
                .renderPass(pass);
        record(
                "vkCmdBindPipeline",
                VK_PIPELINE_BIND_POINT_GRAPHICS,
                output("vkCreateGraphicsPipelines", device, 0, 1, info, 0));
    }

    private void draw(int value) {
        record("vkCmdDraw", 3, 1, 0, value);
    }

    private void clear(long buffer, int value, int x, int width) {
        var attachment = VkClearAttachment.calloc(stack).aspectMask(COLOR);
        attachment.clearValue().color().uint32(0, value);
        call(
                "vkCmdClearAttachments",
                buffer,
                1,
                attachment,
                1,
                VkClearRect.calloc(stack).rect(pixels(x, width).get(0)).layerCount(1));
    }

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
