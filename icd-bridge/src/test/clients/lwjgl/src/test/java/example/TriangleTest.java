package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.util.shaderc.Shaderc.*;
import static org.lwjgl.vulkan.VK13.*;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkApplicationInfo;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkCommandBufferAllocateInfo;
import org.lwjgl.vulkan.VkCommandBufferBeginInfo;
import org.lwjgl.vulkan.VkCommandPoolCreateInfo;
import org.lwjgl.vulkan.VkDependencyInfo;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkDeviceCreateInfo;
import org.lwjgl.vulkan.VkDeviceQueueCreateInfo;
import org.lwjgl.vulkan.VkGraphicsPipelineCreateInfo;
import org.lwjgl.vulkan.VkImageCreateInfo;
import org.lwjgl.vulkan.VkImageMemoryBarrier2;
import org.lwjgl.vulkan.VkImageSubresource;
import org.lwjgl.vulkan.VkImageSubresourceRange;
import org.lwjgl.vulkan.VkImageViewCreateInfo;
import org.lwjgl.vulkan.VkInstance;
import org.lwjgl.vulkan.VkInstanceCreateInfo;
import org.lwjgl.vulkan.VkMemoryAllocateInfo;
import org.lwjgl.vulkan.VkMemoryRequirements;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan13Features;
import org.lwjgl.vulkan.VkPipelineColorBlendAttachmentState;
import org.lwjgl.vulkan.VkPipelineColorBlendStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineInputAssemblyStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineLayoutCreateInfo;
import org.lwjgl.vulkan.VkPipelineMultisampleStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineRasterizationStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineRenderingCreateInfo;
import org.lwjgl.vulkan.VkPipelineShaderStageCreateInfo;
import org.lwjgl.vulkan.VkPipelineVertexInputStateCreateInfo;
import org.lwjgl.vulkan.VkPipelineViewportStateCreateInfo;
import org.lwjgl.vulkan.VkQueue;
import org.lwjgl.vulkan.VkRect2D;
import org.lwjgl.vulkan.VkRenderingAttachmentInfo;
import org.lwjgl.vulkan.VkRenderingInfo;
import org.lwjgl.vulkan.VkShaderModuleCreateInfo;
import org.lwjgl.vulkan.VkSubmitInfo;
import org.lwjgl.vulkan.VkSubresourceLayout;
import org.lwjgl.vulkan.VkViewport;

class TriangleTest {
    private static final int SIZE = 32;
    private static final int FORMAT = VK_FORMAT_R8G8B8A8_UNORM;
    private static final String VERTEX = """
            #version 450
            void main() { gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 32.5 / 16 - 1, 0, 1); }
            """;
    private static final String FRAGMENT = """
            #version 450
            layout(location = 0) out vec4 colour;
            void main() { colour = vec4(floor(gl_FragCoord.xy) / 255, 0, 1); }
            """;

    private final MemoryStack stack = MemoryStack.create(1 << 20);
    private VkDevice device;

    @Test
    void triangleIsDrawn() {
        openDevice();
        var shape = VkImageCreateInfo.calloc(stack)
                .sType$Default()
                .imageType(VK_IMAGE_TYPE_2D)
                .format(FORMAT)
                .extent(extent -> extent.set(SIZE, SIZE, 1))
                .mipLevels(1)
                .arrayLayers(1)
                .samples(1)
                .tiling(VK_IMAGE_TILING_LINEAR)
                .usage(VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
        long image = handle(result -> vkCreateImage(device, shape, null, result));
        var needs = VkMemoryRequirements.calloc(stack);
        vkGetImageMemoryRequirements(device, image, needs);
        var amount = VkMemoryAllocateInfo.calloc(stack).sType$Default().allocationSize(needs.size());
        long memory = handle(result -> vkAllocateMemory(device, amount, null, result));
        assertEquals(VK_SUCCESS, vkBindImageMemory(device, image, memory, 0));

        draw(image);

        var layout = VkSubresourceLayout.calloc(stack);
        vkGetImageSubresourceLayout(
                device, image, VkImageSubresource.calloc(stack).set(VK_IMAGE_ASPECT_COLOR_BIT, 0, 0), layout);
        ByteBuffer pixels = pointer(result -> vkMapMemory(device, memory, layout.offset(), layout.size(), 0, result))
                .getByteBuffer(0, (int) layout.size());
        for (int y = 0; y < SIZE; y++) {
            for (int x = 0; x < SIZE; x++) {
                int expected = x + y < SIZE ? 0xFF000000 | y << 8 | x : 0;
                assertEquals(expected, pixels.getInt((int) layout.rowPitch() * y + 4 * x), x + "," + y);
            }
        }

        assertEquals(List.of(), ProcessHandle.current().children().toList());
        System.out.println("drawn on Java " + Runtime.version().feature());
    }

    private void openDevice() {
        var application = VkApplicationInfo.calloc(stack).sType$Default().apiVersion(VK_API_VERSION_1_3);
        var about = VkInstanceCreateInfo.calloc(stack).sType$Default().pApplicationInfo(application);
        PointerBuffer created = stack.callocPointer(1);
        assertEquals(VK_SUCCESS, vkCreateInstance(about, null, created), "vkCreateInstance");
        var instance = new VkInstance(created.get(0), about);
        var physical = new VkPhysicalDevice(
                pointer(result -> vkEnumeratePhysicalDevices(instance, stack.ints(1), result))
                        .get(0),
                instance);
        var info = VkDeviceCreateInfo.calloc(stack)
                .sType$Default()
                .pNext(VkPhysicalDeviceVulkan13Features.calloc(stack)
                        .sType$Default()
                        .dynamicRendering(true)
                        .synchronization2(true))
                .pQueueCreateInfos(
                        VkDeviceQueueCreateInfo.calloc(1, stack).sType$Default().pQueuePriorities(stack.floats(1)));
        device = new VkDevice(
                pointer(result -> vkCreateDevice(physical, info, null, result)).get(0), physical, info);
    }

    private void draw(long image) {
        var whole = VkImageSubresourceRange.calloc(stack).set(VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1);
        var viewInfo = VkImageViewCreateInfo.calloc(stack)
                .sType$Default()
                .image(image)
                .viewType(VK_IMAGE_VIEW_TYPE_2D)
                .format(FORMAT)
                .subresourceRange(whole);
        var attachment = VkRenderingAttachmentInfo.calloc(1, stack)
                .sType$Default()
                .imageView(handle(result -> vkCreateImageView(device, viewInfo, null, result)))
                .imageLayout(VK_IMAGE_LAYOUT_GENERAL)
                .loadOp(VK_ATTACHMENT_LOAD_OP_CLEAR);
        var poolInfo = VkCommandPoolCreateInfo.calloc(stack).sType$Default();
        var one = VkCommandBufferAllocateInfo.calloc(stack)
                .sType$Default()
                .commandBufferCount(1)
                .commandPool(handle(result -> vkCreateCommandPool(device, poolInfo, null, result)));
        PointerBuffer buffers = pointer(result -> vkAllocateCommandBuffers(device, one, result));
        var commands = new VkCommandBuffer(buffers.get(0), device);
        vkBeginCommandBuffer(commands, VkCommandBufferBeginInfo.calloc(stack).sType$Default());
        vkCmdPipelineBarrier2(
                commands,
                VkDependencyInfo.calloc(stack)
                        .sType$Default()
                        .pImageMemoryBarriers(VkImageMemoryBarrier2.calloc(1, stack)
                                .sType$Default()
                                .image(image)
                                .subresourceRange(whole)
                                .newLayout(VK_IMAGE_LAYOUT_GENERAL)
                                .dstStageMask(VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT)
                                .dstAccessMask(VK_ACCESS_2_MEMORY_WRITE_BIT)));
        vkCmdBeginRendering(
                commands,
                VkRenderingInfo.calloc(stack)
                        .sType$Default()
                        .renderArea(area -> area.extent().set(SIZE, SIZE))
                        .layerCount(1)
                        .pColorAttachments(attachment));
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline());
        vkCmdDraw(commands, 3, 1, 0, 0);
        vkCmdEndRendering(commands);
        assertEquals(VK_SUCCESS, vkEndCommandBuffer(commands));
        PointerBuffer queue = stack.callocPointer(1);
        vkGetDeviceQueue(device, 0, 0, queue);
        var submission = VkSubmitInfo.calloc(stack).sType$Default().pCommandBuffers(buffers);
        assertEquals(VK_SUCCESS, vkQueueSubmit(new VkQueue(queue.get(0), device), submission, VK_NULL_HANDLE));
        assertEquals(VK_SUCCESS, vkDeviceWaitIdle(device));
    }

    private long pipeline() {
        var stages = VkPipelineShaderStageCreateInfo.calloc(2, stack);
        compile(stages.get(0).stage(VK_SHADER_STAGE_VERTEX_BIT), shaderc_vertex_shader, VERTEX);
        compile(stages.get(1).stage(VK_SHADER_STAGE_FRAGMENT_BIT), shaderc_fragment_shader, FRAGMENT);
        var empty = VkPipelineLayoutCreateInfo.calloc(stack).sType$Default();
        var info = VkGraphicsPipelineCreateInfo.calloc(1, stack)
                .sType$Default()
                .pStages(stages)
                .pNext(VkPipelineRenderingCreateInfo.calloc(stack)
                        .sType$Default()
                        .pColorAttachmentFormats(stack.ints(FORMAT)))
                .pVertexInputState(
                        VkPipelineVertexInputStateCreateInfo.calloc(stack).sType$Default())
                .pInputAssemblyState(VkPipelineInputAssemblyStateCreateInfo.calloc(stack)
                        .sType$Default()
                        .topology(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST))
                .pViewportState(VkPipelineViewportStateCreateInfo.calloc(stack)
                        .sType$Default()
                        .viewportCount(1)
                        .scissorCount(1)
                        .pViewports(VkViewport.calloc(1, stack).width(SIZE).height(SIZE))
                        .pScissors(VkRect2D.calloc(1, stack).extent(extent -> extent.set(SIZE, SIZE))))
                .pRasterizationState(VkPipelineRasterizationStateCreateInfo.calloc(stack)
                        .sType$Default()
                        .lineWidth(1))
                .pMultisampleState(VkPipelineMultisampleStateCreateInfo.calloc(stack)
                        .sType$Default()
                        .rasterizationSamples(1))
                .pColorBlendState(VkPipelineColorBlendStateCreateInfo.calloc(stack)
                        .sType$Default()
                        .pAttachments(VkPipelineColorBlendAttachmentState.calloc(1, stack)
                                .colorWriteMask(0xF)))
                .layout(handle(result -> vkCreatePipelineLayout(device, empty, null, result)));
        return handle(result -> vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, info, null, result));
    }

    private void compile(VkPipelineShaderStageCreateInfo stage, int kind, String source) {
        long spirv = shaderc_compile_into_spv(shaderc_compiler_initialize(), source, kind, "shader", "main", 0);
        var code = VkShaderModuleCreateInfo.calloc(stack).sType$Default().pCode(shaderc_result_get_bytes(spirv));
        stage.sType$Default()
                .pName(stack.UTF8("main"))
                .module(handle(result -> vkCreateShaderModule(device, code, null, result)));
    }

    private long handle(ToIntFunction<LongBuffer> command) {
        LongBuffer result = stack.callocLong(1);
        assertEquals(VK_SUCCESS, command.applyAsInt(result));
        return result.get(0);
    }

    private PointerBuffer pointer(ToIntFunction<PointerBuffer> command) {
        PointerBuffer result = stack.callocPointer(1);
        assertEquals(VK_SUCCESS, command.applyAsInt(result));
        return result;
    }
}
