package org.bromo.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.util.shaderc.Shaderc.*;
import static org.lwjgl.vulkan.EXTMeshShader.VK_SHADER_STAGE_MESH_BIT_EXT;
import static org.lwjgl.vulkan.VK11.*;
import static org.lwjgl.vulkan.VK13.VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.device.commands.AbsentStateCommands;
import org.bromo.device.commands.BarrierCommands;
import org.bromo.device.commands.BindingCommands;
import org.bromo.device.commands.BufferCommands;
import org.bromo.device.commands.ClockCommands;
import org.bromo.device.commands.CommandBufferCommands;
import org.bromo.device.commands.DebugCommands;
import org.bromo.device.commands.DescriptorBufferCommands;
import org.bromo.device.commands.DescriptorCommands;
import org.bromo.device.commands.DeviceCommands;
import org.bromo.device.commands.DrawCommands;
import org.bromo.device.commands.DynamicStateCommands;
import org.bromo.device.commands.ExtensionStateCommands;
import org.bromo.device.commands.FeedbackCommands;
import org.bromo.device.commands.HostImageCommands;
import org.bromo.device.commands.ImageCommands;
import org.bromo.device.commands.ImageTransferCommands;
import org.bromo.device.commands.IndirectCommands;
import org.bromo.device.commands.MemoryCommands;
import org.bromo.device.commands.PipelineCacheCommands;
import org.bromo.device.commands.PipelineCommands;
import org.bromo.device.commands.PrivateDataCommands;
import org.bromo.device.commands.QueryCommands;
import org.bromo.device.commands.QueueCommands;
import org.bromo.device.commands.RenderPassCommands;
import org.bromo.device.commands.ShaderObjectCommands;
import org.bromo.device.commands.SharingCommands;
import org.bromo.device.commands.SyncCommands;
import org.bromo.device.commands.VertexCommands;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.Pointer;
import org.lwjgl.vulkan.EXTDescriptorBuffer;
import org.lwjgl.vulkan.VkBufferCreateInfo;
import org.lwjgl.vulkan.VkBufferDeviceAddressInfo;
import org.lwjgl.vulkan.VkBufferImageCopy;
import org.lwjgl.vulkan.VkCommandBufferAllocateInfo;
import org.lwjgl.vulkan.VkCommandPoolCreateInfo;
import org.lwjgl.vulkan.VkDescriptorBufferBindingInfoEXT;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkDeviceCreateInfo;
import org.lwjgl.vulkan.VkImageCreateInfo;
import org.lwjgl.vulkan.VkMemoryAllocateInfo;
import org.lwjgl.vulkan.VkMemoryRequirements;
import org.lwjgl.vulkan.VkPipelineLayoutCreateInfo;
import org.lwjgl.vulkan.VkPipelineShaderStageCreateInfo;
import org.lwjgl.vulkan.VkShaderModuleCreateInfo;
import org.lwjgl.vulkan.VkSubmitInfo;

/**
 * Gives each test a device. Commands are called by name with handles and LWJGL's structures, as the bridge calls them.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class DeviceFixture {
    static final int COLOR = VK_IMAGE_ASPECT_COLOR_BIT;

    private static final Map<String, Method> COMMANDS = Stream.of(
                    AbsentStateCommands.class,
                    BarrierCommands.class,
                    BindingCommands.class,
                    BufferCommands.class,
                    ClockCommands.class,
                    CommandBufferCommands.class,
                    DebugCommands.class,
                    DescriptorBufferCommands.class,
                    DescriptorCommands.class,
                    DeviceCommands.class,
                    DrawCommands.class,
                    FeedbackCommands.class,
                    DynamicStateCommands.class,
                    ExtensionStateCommands.class,
                    HostImageCommands.class,
                    ImageCommands.class,
                    ImageTransferCommands.class,
                    IndirectCommands.class,
                    MemoryCommands.class,
                    PipelineCacheCommands.class,
                    PipelineCommands.class,
                    PrivateDataCommands.class,
                    QueryCommands.class,
                    QueueCommands.class,
                    RenderPassCommands.class,
                    ShaderObjectCommands.class,
                    SharingCommands.class,
                    SyncCommands.class,
                    VertexCommands.class)
            .flatMap(type -> Arrays.stream(type.getMethods()))
            .filter(method -> method.getName().startsWith("vk"))
            .collect(Collectors.toMap(Method::getName, method -> method));

    static {
        LocalHost.install();
    }

    final MemoryStack stack = MemoryStack.create(1 << 20).push();
    long device;
    long queue;
    long pool;

    /** A primary command buffer that has begun. */
    long commands;

    /** A buffer with its own memory, which {@code ints} maps. */
    record Mapped(long buffer, long memory, IntBuffer ints) {
        int[] contents() {
            int[] values = new int[ints.capacity()];
            ints.get(0, values);
            return values;
        }
    }

    @BeforeEach
    void openDevice() {
        device = output("vkCreateDevice", 0, deviceInfo(), 0);
        queue = output("vkGetDeviceQueue", device, 0, 0);
        pool = create("vkCreateCommandPool", VkCommandPoolCreateInfo.calloc(stack));
        commands = commandBuffer(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    }

    VkDeviceCreateInfo deviceInfo() {
        return VkDeviceCreateInfo.calloc(stack);
    }

    @AfterEach
    void closeDevice() {
        call("vkDestroyCommandPool", device, pool, 0);
        call("vkDestroyDevice", device, 0);
    }

    /** Returns the command's result, which is {@code VK_SUCCESS} if it has none. */
    static long call(String name, Object... arguments) {
        Method method = COMMANDS.get(name);
        try {
            Object[] converted = new Object[arguments.length];
            for (int i = 0; i < arguments.length; i++) {
                converted[i] = convert(arguments[i], method.getParameterTypes()[i]);
            }
            return method.invoke(null, converted) instanceof Number result ? result.longValue() : VK_SUCCESS;
        } catch (InvocationTargetException e) {
            throw (RuntimeException) e.getCause();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static Object convert(Object argument, Class<?> type) throws ReflectiveOperationException {
        if (type == int.class || type == float.class) {
            return argument;
        }
        long value =
                switch (argument) {
                    case Pointer pointer -> pointer.address();
                    case java.nio.Buffer buffer -> MemoryUtil.memAddress(buffer);
                    default -> ((Number) argument).longValue();
                };
        if (VulkanObject.class.isAssignableFrom(type)) {
            return Handles.optional(value, type.asSubclass(VulkanObject.class));
        }
        return type == long.class ? value : type.getConstructor(long.class).newInstance(value);
    }

    /** Calls a command whose last parameter receives a handle or another 64-bit value. */
    long output(String name, Object... arguments) {
        LongBuffer out = stack.callocLong(1);
        call(name, Stream.concat(Arrays.stream(arguments), Stream.of(out)).toArray());
        return out.get(0);
    }

    long create(String name, Pointer info) {
        return output(name, device, info, 0);
    }

    void record(String name, Object... arguments) {
        call(name, Stream.concat(Stream.of(commands), Arrays.stream(arguments)).toArray());
    }

    long commandBuffer(int level) {
        var info = VkCommandBufferAllocateInfo.calloc(stack)
                .commandPool(pool)
                .level(level)
                .commandBufferCount(1);
        long buffer = output("vkAllocateCommandBuffers", device, info);
        call("vkBeginCommandBuffer", buffer, 0);
        return buffer;
    }

    long submit(long fence) {
        return call(
                "vkQueueSubmit", queue, 1, VkSubmitInfo.calloc(stack).pCommandBuffers(stack.pointers(commands)), fence);
    }

    /** Runs what has been recorded, and begins again. */
    void run() {
        assertEquals(VK_SUCCESS, call("vkEndCommandBuffer", commands));
        submit(0);
        assertEquals(VK_SUCCESS, call("vkQueueWaitIdle", queue));
        call("vkBeginCommandBuffer", commands, 0);
    }

    long memory(long bytes) {
        return create("vkAllocateMemory", VkMemoryAllocateInfo.calloc(stack).allocationSize(bytes));
    }

    Mapped buffer(int... contents) {
        long bytes = 4L * contents.length;
        long buffer = create("vkCreateBuffer", VkBufferCreateInfo.calloc(stack).size(bytes));
        long memory = memory(bytes);
        call("vkBindBufferMemory", device, buffer, memory, 0);
        long address = LocalHost.address(output("vkMapMemory", device, memory, 0, VK_WHOLE_SIZE, 0));
        return new Mapped(
                buffer,
                memory,
                MemoryUtil.memIntBuffer(address, contents.length).put(0, contents));
    }

    VkImageCreateInfo imageInfo(int format, int width, int height) {
        return VkImageCreateInfo.calloc(stack)
                .imageType(VK_IMAGE_TYPE_2D)
                .format(format)
                .extent(extent -> extent.set(width, height, 1))
                .mipLevels(1)
                .arrayLayers(1)
                .samples(1);
    }

    long image(VkImageCreateInfo info) {
        long image = create("vkCreateImage", info);
        var requirements = VkMemoryRequirements.calloc(stack);
        call("vkGetImageMemoryRequirements", device, image, requirements);
        call("vkBindImageMemory", device, image, memory(requirements.size()), 0);
        return image;
    }

    VkBufferImageCopy region(int aspect, int width, int height, int layers) {
        return VkBufferImageCopy.calloc(stack)
                .imageSubresource(part -> part.set(aspect, 0, 0, layers))
                .imageExtent(extent -> extent.set(width, height, 1));
    }

    /** Runs what has been recorded, and returns that many words of the region. */
    int[] read(long image, VkBufferImageCopy region, int words) {
        Mapped texels = buffer(new int[words]);
        record("vkCmdCopyImageToBuffer", image, 0, texels.buffer(), 1, region);
        run();
        return texels.contents();
    }

    ByteBuffer spirv(int stage, String glsl) {
        int kind =
                switch (stage) {
                    case VK_SHADER_STAGE_VERTEX_BIT -> shaderc_vertex_shader;
                    case VK_SHADER_STAGE_FRAGMENT_BIT -> shaderc_fragment_shader;
                    case VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT -> shaderc_tess_control_shader;
                    case VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT -> shaderc_tess_evaluation_shader;
                    case VK_SHADER_STAGE_MESH_BIT_EXT -> shaderc_mesh_shader;
                    default -> shaderc_compute_shader;
                };
        long options = shaderc_compile_options_initialize();
        if (stage == VK_SHADER_STAGE_MESH_BIT_EXT) {
            shaderc_compile_options_set_target_spirv(options, shaderc_spirv_version_1_4);
        }
        long compiler = shaderc_compiler_initialize();
        long result = shaderc_compile_into_spv(compiler, "#version 460\n" + glsl, kind, "test", "main", options);
        shaderc_compile_options_release(options);
        assertEquals(0, shaderc_result_get_num_errors(result), shaderc_result_get_error_message(result));
        ByteBuffer bytes = shaderc_result_get_bytes(result);
        ByteBuffer copy = stack.malloc(4, bytes.remaining()).put(bytes).flip();
        shaderc_result_release(result);
        shaderc_compiler_release(compiler);
        return copy;
    }

    VkPipelineShaderStageCreateInfo stage(int stage, ByteBuffer code) {
        long module = create(
                "vkCreateShaderModule", VkShaderModuleCreateInfo.calloc(stack).pCode(code));
        return VkPipelineShaderStageCreateInfo.calloc(stack)
                .stage(stage)
                .module(module)
                .pName(stack.UTF8("main"));
    }

    long pipelineLayout(long... setLayouts) {
        return create(
                "vkCreatePipelineLayout",
                VkPipelineLayoutCreateInfo.calloc(stack).pSetLayouts(stack.longs(setLayouts)));
    }

    /** Returns the layout of a set in a descriptor buffer, whose binding 0 is an inline block of one word. */
    long bufferedSetLayout() {
        var binding = VkDescriptorSetLayoutBinding.calloc(1, stack)
                .descriptorType(VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
                .descriptorCount(4);
        return create(
                "vkCreateDescriptorSetLayout",
                VkDescriptorSetLayoutCreateInfo.calloc(stack)
                        .flags(EXTDescriptorBuffer.VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT)
                        .pBindings(binding));
    }

    void bindDescriptorBuffer(int... contents) {
        var info =
                VkBufferDeviceAddressInfo.calloc(stack).buffer(buffer(contents).buffer());
        long address = call("vkGetBufferDeviceAddress", device, info);
        record(
                "vkCmdBindDescriptorBuffersEXT",
                1,
                VkDescriptorBufferBindingInfoEXT.calloc(stack).address$(address));
    }

    void setDescriptorOffset(long layout, int set, long offset) {
        record(
                "vkCmdSetDescriptorBufferOffsetsEXT",
                VK_PIPELINE_BIND_POINT_GRAPHICS,
                layout,
                set,
                1,
                stack.ints(0),
                stack.longs(offset));
    }

    static void assertRefused(int result, String cause, Executable command) {
        VulkanException refusal = assertThrows(VulkanException.class, command);
        assertEquals(result, refusal.result());
        assertTrue(refusal.getMessage().contains(cause), refusal.getMessage());
    }

    static List<String> stderrOf(Runnable action) {
        PrintStream original = System.err;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setErr(new PrintStream(captured, true, UTF_8));
        try {
            action.run();
        } finally {
            System.setErr(original);
        }
        return new ArrayList<>(captured.toString(UTF_8).lines().toList());
    }
}
