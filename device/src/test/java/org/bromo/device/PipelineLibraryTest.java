package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.lwjgl.vulkan.EXTGraphicsPipelineLibrary.*;
import static org.lwjgl.vulkan.KHRPipelineLibrary.*;
import static org.lwjgl.vulkan.VK14.*;
import static org.lwjgl.vulkan.VkGraphicsPipelineCreateInfo.*;

import org.junit.jupiter.api.Test;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.VkDescriptorBufferInfo;
import org.lwjgl.vulkan.VkDescriptorPoolCreateInfo;
import org.lwjgl.vulkan.VkDescriptorSetAllocateInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkGraphicsPipelineCreateInfo;
import org.lwjgl.vulkan.VkGraphicsPipelineLibraryCreateInfoEXT;
import org.lwjgl.vulkan.VkPipelineLibraryCreateInfoKHR;
import org.lwjgl.vulkan.VkPipelineRasterizationStateCreateInfo;
import org.lwjgl.vulkan.VkWriteDescriptorSet;

/** Tests graphics pipelines that are linked from libraries. */
class PipelineLibraryTest extends DrawingFixture {
    private static final int INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
    private static final int VERTICES = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
    private static final int FRAGMENTS = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
    private static final int OUTPUT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;

    private static void spoil(VkGraphicsPipelineCreateInfo info, boolean ignored, int... members) {
        for (int i = 0; ignored && i < members.length; i++) {
            MemoryUtil.memPutAddress(info.address() + members[i], 8);
        }
    }

    /** Limits a description to some subsets, and makes all that Vulkan then ignores wild. */
    private VkGraphicsPipelineCreateInfo only(int subsets, VkGraphicsPipelineCreateInfo info, long... libraries) {
        info.pNext(VkGraphicsPipelineLibraryCreateInfoEXT.calloc(stack)
                .sType$Default()
                .flags(subsets));
        info.pNext(VkPipelineLibraryCreateInfoKHR.calloc(stack).sType$Default().pLibraries(stack.longs(libraries)));
        spoil(info, (subsets & INPUT) == 0, PVERTEXINPUTSTATE, PINPUTASSEMBLYSTATE);
        spoil(info, (subsets & VERTICES) == 0, PVIEWPORTSTATE, PRASTERIZATIONSTATE, PTESSELLATIONSTATE);
        spoil(info, (subsets & FRAGMENTS) == 0, PDEPTHSTENCILSTATE);
        spoil(info, (subsets & OUTPUT) == 0, PCOLORBLENDSTATE);
        spoil(info, (subsets & (FRAGMENTS | OUTPUT)) == 0, PMULTISAMPLESTATE);
        spoil(info, (subsets & (VERTICES | FRAGMENTS)) == 0, PSTAGES, LAYOUT);
        spoil(info, (subsets & ~INPUT) == 0, RENDERPASS);
        return info;
    }

    private long library(int subsets, VkGraphicsPipelineCreateInfo info, long... libraries) {
        only(subsets, info, libraries).flags(VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
        return output("vkCreateGraphicsPipelines", device, 0, 1, info, 0);
    }

    private VkGraphicsPipelineCreateInfo at(int x, int... dynamicStates) {
        return pipelineInfo(pixels(x, 1), dynamicStates);
    }

    private void link(long... libraries) {
        bind(only(0, at(0), libraries));
    }

    @Test
    void eachSubsetComesFromItsOwnLibrary() {
        begin(1, 0);
        long input = library(INPUT, at(0));
        long output = library(OUTPUT, at(0));
        long plain = library(FRAGMENTS, at(0));
        fragmentShader = FRAGMENT.replace("= value", "= 2 * value");
        long doubling = library(FRAGMENTS, at(0));
        long second = library(VERTICES, at(1));
        link(input, second, plain, output);
        draw(3);
        link(output, doubling, library(VERTICES, at(3)), input);
        draw(4);
        assertArrayEquals(new int[] {CLEARED, 3, CLEARED, 8}, end(1));
    }

    @Test
    void librariesNestAndMayBeDestroyedOnceLinked() {
        begin(1, 0);
        long inner = library(VERTICES, at(2));
        long outer = library(FRAGMENTS, at(0), inner);
        call("vkDestroyPipeline", device, inner, 0);
        bind(only(INPUT | OUTPUT, at(0), outer));
        call("vkDestroyPipeline", device, outer, 0);
        draw(5);
        assertArrayEquals(new int[] {CLEARED, CLEARED, 5, CLEARED}, end(1));
    }

    @Test
    void stateIsDynamicOnlyIfItsOwnSubsetSaysSo() {
        begin(1, 0);
        record("vkCmdSetScissor", 0, 1, pixels(3, 1));
        link(library(VERTICES, at(0, VK_DYNAMIC_STATE_SCISSOR)), library(INPUT | FRAGMENTS | OUTPUT, at(0)));
        draw(1);
        link(library(VERTICES, at(1)), library(INPUT | FRAGMENTS | OUTPUT, at(0, VK_DYNAMIC_STATE_SCISSOR)));
        draw(2);
        assertArrayEquals(new int[] {CLEARED, 2, CLEARED, 1}, end(1));
    }

    @Test
    void libraryThatDiscardsMakesTheStateOfFragmentsIgnored() {
        begin(1, 0);
        var discarding = at(0).pRasterizationState(
                        VkPipelineRasterizationStateCreateInfo.calloc(stack).rasterizerDiscardEnable(true));
        var rest = only(INPUT | FRAGMENTS | OUTPUT, at(0), library(VERTICES, discarding));
        spoil(rest, true, PMULTISAMPLESTATE, PCOLORBLENDSTATE);
        bind(rest);
        draw(1);
        assertArrayEquals(new int[] {CLEARED, CLEARED, CLEARED, CLEARED}, end(1));
    }

    @Test
    void independentSetsKeepTheirOwnDynamicOffsets() {
        vertexShader = "layout(set = 0, binding = 0) uniform U { uint given; };\n"
                + VERTEX.replace("gl_InstanceIndex", "given");
        fragmentShader = "layout(set = 7, binding = 0) uniform U { uint given; };\n"
                + FRAGMENT.replace("= value", "= 100 * value + given");
        var binding = VkDescriptorSetLayoutBinding.calloc(1, stack)
                .descriptorType(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC)
                .descriptorCount(1);
        long one = create(
                "vkCreateDescriptorSetLayout",
                VkDescriptorSetLayoutCreateInfo.calloc(stack).pBindings(binding));
        long pool = create("vkCreateDescriptorPool", VkDescriptorPoolCreateInfo.calloc(stack));
        long set = output(
                "vkAllocateDescriptorSets",
                device,
                VkDescriptorSetAllocateInfo.calloc(stack).descriptorPool(pool).pSetLayouts(stack.longs(one)));
        long data = buffer(10, 0, 0, 0, 11, 0, 0, 0, 12, 0, 0, 0).buffer();
        var write = VkWriteDescriptorSet.calloc(stack)
                .dstSet(set)
                .descriptorType(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC)
                .descriptorCount(1)
                .pBufferInfo(
                        VkDescriptorBufferInfo.calloc(1, stack).buffer(data).range(16));
        call("vkUpdateDescriptorSets", device, 1, write, 0, 0);
        long last = pipelineLayout(0, 0, 0, 0, 0, 0, 0, one);
        long union = pipelineLayout(one, 0, 0, 0, 0, 0, 0, one);

        begin(1, 0);
        link(
                library(INPUT | VERTICES, at(0, VK_DYNAMIC_STATE_SCISSOR).layout(pipelineLayout(one))),
                library(FRAGMENTS | OUTPUT, at(0).layout(last)));
        record("vkCmdSetScissor", 0, 1, pixels(0, WIDTH));
        record(
                "vkCmdBindDescriptorSets",
                VK_PIPELINE_BIND_POINT_GRAPHICS,
                union,
                0,
                8,
                stack.longs(set, 0, 0, 0, 0, 0, 0, set),
                2,
                stack.ints(16, 32));
        draw(0);
        record("vkCmdSetScissor", 0, 1, pixels(2, 2));
        record(
                "vkCmdBindDescriptorSets",
                VK_PIPELINE_BIND_POINT_GRAPHICS,
                last,
                7,
                1,
                stack.longs(set),
                1,
                stack.ints(0));
        draw(0);
        assertArrayEquals(new int[] {1112, 1112, 1110, 1110}, end(1));
    }

    @Test
    void independentSetsMayLieInADescriptorBuffer() {
        vertexShader = "layout(set = 0, binding = 0) uniform U { uint given; };\n"
                + VERTEX.replace("gl_InstanceIndex", "given");
        fragmentShader = "layout(set = 1, binding = 0) uniform U { uint given; };\n"
                + FRAGMENT.replace("= value", "= 100 * value + given");
        long one = bufferedSetLayout();
        long union = pipelineLayout(one, one);
        begin(1, 0);
        link(
                library(INPUT | VERTICES, at(0, VK_DYNAMIC_STATE_SCISSOR).layout(pipelineLayout(one))),
                library(FRAGMENTS | OUTPUT, at(0).layout(pipelineLayout(0, one))));
        bindDescriptorBuffer(10, 11, 12);
        setDescriptorOffset(union, 1, 8);
        for (int x = 0; x < 3; x++) {
            record("vkCmdSetScissor", 0, 1, pixels(x, 1));
            setDescriptorOffset(union, 0, 4 * x);
            draw(0);
        }
        assertArrayEquals(new int[] {1012, 1112, 1212, CLEARED}, end(1));
    }

    @Test
    void libraryCannotBeBoundAndAPipelineNeedsItsVertexShader() {
        begin(1, 0);
        long fragments = library(FRAGMENTS, at(0));
        assertRefused(
                VK_ERROR_UNKNOWN,
                "library cannot be bound",
                () -> record("vkCmdBindPipeline", VK_PIPELINE_BIND_POINT_GRAPHICS, fragments));
        assertRefused(VK_ERROR_UNKNOWN, "no vertex shader", () -> link(fragments));
    }
}
