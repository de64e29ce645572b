package org.bromo.device;

import static org.lwjgl.vulkan.VK13.*;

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
import org.lwjgl.vulkan.VkRect2D;
import org.lwjgl.vulkan.VkRenderPassBeginInfo;
import org.lwjgl.vulkan.VkRenderPassCreateInfo2;
import org.lwjgl.vulkan.VkSubpassDescription2;
import org.lwjgl.vulkan.VkViewport;

/** Draws to a row of four integer pixels, so that each result is exact. */
abstract class DrawingFixture extends DeviceFixture {
    static final int WIDTH = 4;
    static final int FORMAT = VK_FORMAT_R32_UINT;
    static final int CLEARED = 9;

    /** One triangle covers everything, with a value made of the instance and the draw's number. */
    static final String VERTEX = """
            layout(location = 0) flat out uint value;
            void main() {
                gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
                value = gl_InstanceIndex + 100 * gl_DrawID;
            }
            """;

    static final String FRAGMENT = """
            layout(location = 0) flat in uint value;
            layout(location = 0) out uint color;
            void main() { color = value; }
            """;

    String vertexShader = VERTEX;
    String fragmentShader = FRAGMENT;
    long target;
    long pass;

    /** What {@link #begin} chains to its description. */
    long beginChain;

    /** Every subpass draws to the one attachment, which is cleared on load. */
    void begin(int layers, int... viewMasks) {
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
                .pNext(beginChain)
                .renderPass(pass)
                .framebuffer(create("vkCreateFramebuffer", info))
                .renderArea(pixels(0, WIDTH).get(0))
                .pClearValues(VkClearValue.calloc(1, stack).color(color -> color.uint32(0, CLEARED)));
        record("vkCmdBeginRenderPass", begin, 0);
    }

    long view(long image) {
        var info = VkImageViewCreateInfo.calloc(stack)
                .image(image)
                .viewType(VK_IMAGE_VIEW_TYPE_2D_ARRAY)
                .format(FORMAT)
                .subresourceRange(range -> range.set(COLOR, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS));
        return create("vkCreateImageView", info);
    }

    VkRect2D.Buffer pixels(int x, int width) {
        return VkRect2D.calloc(1, stack).offset(at -> at.x(x)).extent(extent -> extent.set(width, 1));
    }

    int[] end(int layers) {
        record("vkCmdEndRenderPass");
        return read(target, region(COLOR, WIDTH, 1, layers), WIDTH * layers);
    }

    void bindPipeline(VkRect2D.Buffer scissor, int... dynamicStates) {
        bind(pipelineInfo(scissor, dynamicStates));
    }

    VkGraphicsPipelineCreateInfo pipelineInfo(VkRect2D.Buffer scissor, int... dynamicStates) {
        var stages = VkPipelineShaderStageCreateInfo.calloc(2, stack)
                .put(0, stage(VK_SHADER_STAGE_VERTEX_BIT, spirv(VK_SHADER_STAGE_VERTEX_BIT, vertexShader)))
                .put(1, stage(VK_SHADER_STAGE_FRAGMENT_BIT, spirv(VK_SHADER_STAGE_FRAGMENT_BIT, fragmentShader)));
        var viewports = VkPipelineViewportStateCreateInfo.calloc(stack)
                .viewportCount(1)
                .pViewports(VkViewport.calloc(1, stack).width(WIDTH).height(1))
                .scissorCount(1)
                .pScissors(scissor);
        var blend = VkPipelineColorBlendAttachmentState.calloc(1, stack).colorWriteMask(VK_COLOR_COMPONENT_R_BIT);
        return VkGraphicsPipelineCreateInfo.calloc(stack)
                .pStages(stages)
                .pInputAssemblyState(VkPipelineInputAssemblyStateCreateInfo.calloc(stack)
                        .topology(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST))
                .pViewportState(viewports)
                .pColorBlendState(
                        VkPipelineColorBlendStateCreateInfo.calloc(stack).pAttachments(blend))
                .pDynamicState(VkPipelineDynamicStateCreateInfo.calloc(stack).pDynamicStates(stack.ints(dynamicStates)))
                .layout(pipelineLayout())
                .renderPass(pass);
    }

    void bind(VkGraphicsPipelineCreateInfo info) {
        record(
                "vkCmdBindPipeline",
                VK_PIPELINE_BIND_POINT_GRAPHICS,
                output("vkCreateGraphicsPipelines", device, 0, 1, info, 0));
    }

    void draw(int value) {
        record("vkCmdDraw", 3, 1, 0, value);
    }

    void clear(long buffer, int value, int x, int width) {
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
}
