package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.lwjgl.vulkan.EXTColorWriteEnable.*;
import static org.lwjgl.vulkan.EXTExtendedDynamicState3.*;
import static org.lwjgl.vulkan.EXTProvokingVertex.*;
import static org.lwjgl.vulkan.EXTVertexInputDynamicState.*;
import static org.lwjgl.vulkan.VK14.*;

import org.junit.jupiter.api.Test;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.VkGraphicsPipelineCreateInfo;
import org.lwjgl.vulkan.VkPipelineRasterizationLineStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineRasterizationProvokingVertexStateCreateInfoEXT;
import org.lwjgl.vulkan.VkPipelineRasterizationStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineRenderingCreateInfo;
import org.lwjgl.vulkan.VkPipelineViewportDepthClipControlCreateInfoEXT;
import org.lwjgl.vulkan.VkRenderingAttachmentInfo;
import org.lwjgl.vulkan.VkRenderingAttachmentLocationInfo;
import org.lwjgl.vulkan.VkRenderingInfo;
import org.lwjgl.vulkan.VkVertexInputAttributeDescription2EXT;
import org.lwjgl.vulkan.VkVertexInputBindingDescription2EXT;

/** Tests the state that extensions add to drawing. */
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
    void attributeMayHaveAnyAlignmentAndStrideAndAnotherTypeThanTheShaders() {
        begin(1, 0);
        bindPoints();
        long bytes = buffer(0x03020100, 0x07060504, 0x0B0A0908, 0x0F0E0D0C).buffer();
        record("vkCmdBindVertexBuffers", 3, 1, stack.longs(bytes), stack.longs(1));
        record(
                "vkCmdSetVertexInputEXT",
                1,
                VkVertexInputBindingDescription2EXT.calloc(stack).binding(3).stride(3),
                1,
                VkVertexInputAttributeDescription2EXT.calloc(stack)
                        .location(2)
                        .binding(3)
                        .offset(1)
                        .format(VK_FORMAT_R32_SINT));
        record("vkCmdDraw", 4, 1, 0, 0);
        assertArrayEquals(new int[] {0x05040302, 0x08070605, 0x0B0A0908, 0x0E0D0C0B}, end(1));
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
    void nearPlaneMovesToMinusW() {
        vertexShader = VERTEX.replace("0, 1);", "-0.5, 1);");
        begin(1, 0);
        for (int x = 0; x < 2; x++) {
            var info = pipelineInfo(pixels(x, 1));
            info.pViewportState()
                    .pNext(VkPipelineViewportDepthClipControlCreateInfoEXT.calloc(stack)
                            .sType$Default()
                            .negativeOneToOne(x == 1));
            bind(info);
            draw(1);
        }
        assertArrayEquals(new int[] {CLEARED, 1, CLEARED, CLEARED}, end(1));
    }

    @Test
    void stippledLineTakesItsValueFromTheLastVertex() {
        vertexShader = """
                layout(location = 0) flat out uint value;
                void main() {
                    gl_Position = vec4(2 * gl_VertexIndex - 1, 0, 0, 1);
                    value = 5 + gl_VertexIndex;
                }
                """;
        begin(1, 0);
        var lines = VkPipelineRasterizationLineStateCreateInfo.calloc(stack)
                .sType$Default()
                .stippledLineEnable(true)
                .lineStippleFactor(1)
                .lineStipplePattern((short) 0xfff5);
        var last = VkPipelineRasterizationProvokingVertexStateCreateInfoEXT.calloc(stack)
                .sType$Default()
                .provokingVertexMode(VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT);
        var info = pipelineInfo(pixels(0, WIDTH))
                .pRasterizationState(VkPipelineRasterizationStateCreateInfo.calloc(stack)
                        .lineWidth(1)
                        .pNext(lines)
                        .pNext(last));
        info.pInputAssemblyState().topology(VK_PRIMITIVE_TOPOLOGY_LINE_LIST);
        bind(info);
        record("vkCmdDraw", 2, 1, 0, 0);
        assertArrayEquals(new int[] {6, CLEARED, 6, CLEARED}, end(1));
    }

    @Test
    void attachmentTakesTheOutputAtItsMappedLocation() {
        fragmentShader = """
                layout(location = 0) out uint first;
                layout(location = 3) out uint fourth;
                void main() { first = 1; fourth = 4; }
                """;
        // The pass leaves its cleared attachment for the dynamic rendering.
        begin(1, 0);
        record("vkCmdEndRenderPass");
        var attachment = VkRenderingAttachmentInfo.calloc(1, stack).imageView(view(target));
        record(
                "vkCmdBeginRendering",
                VkRenderingInfo.calloc(stack)
                        .renderArea(pixels(0, WIDTH).get(0))
                        .layerCount(1)
                        .pColorAttachments(attachment));
        int[] locations = {0, 3, VK_ATTACHMENT_UNUSED};
        for (int x = 0; x < locations.length; x++) {
            var formats = VkPipelineRenderingCreateInfo.calloc(stack)
                    .sType$Default()
                    .pColorAttachmentFormats(stack.ints(FORMAT));
            var mapping = VkRenderingAttachmentLocationInfo.calloc(stack)
                    .sType$Default()
                    .colorAttachmentCount(1)
                    .pColorAttachmentLocations(stack.ints(locations[x]));
            record("vkCmdSetRenderingAttachmentLocations", mapping);
            bind(pipelineInfo(pixels(x, 1)).renderPass(0).pNext(formats).pNext(mapping));
            draw(0);
        }
        record("vkCmdEndRendering");
        assertArrayEquals(new int[] {1, 4, CLEARED, CLEARED}, read(target, region(COLOR, WIDTH, 1, 1), WIDTH));
    }
}
