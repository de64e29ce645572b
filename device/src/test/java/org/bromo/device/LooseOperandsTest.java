package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.lwjgl.vulkan.VK14.*;

import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkComputePipelineCreateInfo;
import org.lwjgl.vulkan.VkDescriptorBufferInfo;
import org.lwjgl.vulkan.VkDescriptorImageInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkImageViewCreateInfo;
import org.lwjgl.vulkan.VkSamplerCreateInfo;
import org.lwjgl.vulkan.VkWriteDescriptorSet;

/** Tests operands that SPIR-V defines, and that Vulkan restricts or leaves undefined. */
class LooseOperandsTest extends DeviceFixture {
    /** Runs four invocations on a buffer at binding 0, and a repeating texture of 10, 11, 12 and 13 at binding 1. */
    private int[] dispatch(String statement, int... data) {
        long image = image(imageInfo(VK_FORMAT_R32_SINT, 4, 1));
        record("vkCmdCopyBufferToImage", buffer(10, 11, 12, 13).buffer(), image, 0, 1, region(COLOR, 4, 1, 1));
        var view = VkImageViewCreateInfo.calloc(stack)
                .image(image)
                .viewType(VK_IMAGE_VIEW_TYPE_2D)
                .format(VK_FORMAT_R32_SINT)
                .subresourceRange(range -> range.set(COLOR, 0, 1, 0, 1));
        var bindings = VkDescriptorSetLayoutBinding.calloc(2, stack);
        bindings.get(0).descriptorType(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER).descriptorCount(1);
        bindings.get(1)
                .binding(1)
                .descriptorType(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
                .descriptorCount(1);
        long layout = pipelineLayout(create(
                "vkCreateDescriptorSetLayout",
                VkDescriptorSetLayoutCreateInfo.calloc(stack).pBindings(bindings)));
        var stage = stage(VK_SHADER_STAGE_COMPUTE_BIT, spirv(VK_SHADER_STAGE_COMPUTE_BIT, """
                #extension GL_EXT_texture_offset_non_const : require
                #extension GL_EXT_spirv_intrinsics : require
                spirv_instruction(id = 138) int rem(int x, int y);
                spirv_instruction(id = 6035) float addFloat(spirv_by_reference int to, int scope, int order, int bits);
                layout(local_size_x = 4) in;
                layout(binding = 0) buffer Data { int data[]; };
                layout(binding = 1) uniform isampler2D row;
                void main() { uint i = gl_LocalInvocationIndex; %s }
                """.formatted(statement)));
        var info = VkComputePipelineCreateInfo.calloc(stack).stage(stage).layout(layout);
        record(
                "vkCmdBindPipeline",
                VK_PIPELINE_BIND_POINT_COMPUTE,
                output("vkCreateComputePipelines", device, 0, 1, info, 0));
        Mapped words = buffer(data);
        var writes = VkWriteDescriptorSet.calloc(2, stack);
        writes.get(0)
                .descriptorType(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
                .descriptorCount(1)
                .pBufferInfo(VkDescriptorBufferInfo.calloc(1, stack)
                        .buffer(words.buffer())
                        .range(VK_WHOLE_SIZE));
        writes.get(1)
                .dstBinding(1)
                .descriptorType(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
                .descriptorCount(1)
                .pImageInfo(VkDescriptorImageInfo.calloc(1, stack)
                        .imageView(create("vkCreateImageView", view))
                        .sampler(create("vkCreateSampler", VkSamplerCreateInfo.calloc(stack))));
        record("vkCmdPushDescriptorSet", VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 2, writes);
        record("vkCmdDispatch", 1, 1, 1);
        run();
        return words.contents();
    }

    @Test
    void texelOffsetMayDifferBetweenInvocations() {
        assertArrayEquals(
                new int[] {11, 10, 13, 10},
                dispatch("data[i] = textureLodOffset(row, vec2(0.375, 0.5), 0, ivec2(data[i], 0)).x;", 0, -1, -6, 7));
        assertArrayEquals(
                new int[] {13, 10, 12, 11},
                dispatch("data[i] = texelFetchOffset(row, ivec2(1, 0), 0, ivec2(data[i], 0)).x;", 2, -1, 1, 0));
    }

    @Test
    void floatAtomicTakesTheBitsOfIntegers() {
        int half = Float.floatToIntBits(0.5f);
        assertArrayEquals(
                new int[] {Float.floatToIntBits(2.5f), half, 1 + 2 + 3 + 4},
                dispatch("atomicAdd(data[2], int(2 * addFloat(data[0], 1, 0, data[1])));", half, half, 0));
    }

    @Test
    void remainderHasTheSignOfTheDividendAndModuloThatOfTheDivisor() {
        assertArrayEquals(
                new int[] {1, -1, 1, -1, 1, 2, -2, -1},
                dispatch(
                        "int x = data[i], y = data[i + 4]; data[i] = rem(x, y); data[i + 4] = x % y;",
                        7, -7, 7, -7, 3, 3, -3, -3));
        assertArrayEquals(
                new int[] {3, -3, 0, -1, 3, 1, 0, 3},
                dispatch("int x = data[i]; data[i] = rem(x, 4); data[i + 4] = x % 4;", 7, -7, -8, -1, 0, 0, 0, 0));
    }
}
