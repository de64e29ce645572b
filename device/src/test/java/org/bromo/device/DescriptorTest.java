package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.VK13.*;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.EXTMutableDescriptorType;
import org.lwjgl.vulkan.VkComputePipelineCreateInfo;
import org.lwjgl.vulkan.VkCopyDescriptorSet;
import org.lwjgl.vulkan.VkDescriptorBufferInfo;
import org.lwjgl.vulkan.VkDescriptorPoolCreateInfo;
import org.lwjgl.vulkan.VkDescriptorSetAllocateInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutSupport;
import org.lwjgl.vulkan.VkDescriptorUpdateTemplateCreateInfo;
import org.lwjgl.vulkan.VkDescriptorUpdateTemplateEntry;
import org.lwjgl.vulkan.VkWriteDescriptorSet;
import org.lwjgl.vulkan.VkWriteDescriptorSetInlineUniformBlock;

/** Tests the ways of writing, copying, pushing and binding descriptors, by what a compute shader then reads. */
class DescriptorTest extends DeviceFixture {
    private static final int COMPUTE = VK_PIPELINE_BIND_POINT_COMPUTE;
    private static final int STORAGE = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    private static final int INLINE = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;

    /** Copies the first word of three input buffers, and a push constant, to binding 0. */
    private static final String GATHER = """
            layout(binding = 0) buffer Out { int result[]; };
            layout(binding = 2) buffer Pair { int value; } pair[2];
            layout(binding = 7) buffer Last { int last; };
            layout(push_constant) uniform Push { int pushed; };
            void main() {
                result[0] = pair[0].value; result[1] = pair[1].value; result[2] = last; result[3] = pushed;
            }
            """;

    private Mapped result;
    private long setLayout;
    private long layout;
    private long pipeline;
    private long set;

    private void prepare(int inputType) {
        prepare(inputType, GATHER);
    }

    private void prepare(int inputType, String shader) {
        // The bindings are out of order on purpose: dynamic offsets and overflowing updates go by binding number.
        var bindings = VkDescriptorSetLayoutBinding.calloc(3, stack);
        bindings.get(0).binding(7).descriptorType(inputType).descriptorCount(1);
        bindings.get(1).binding(0).descriptorType(STORAGE).descriptorCount(1);
        bindings.get(2).binding(2).descriptorType(inputType).descriptorCount(2);
        setLayout = create(
                "vkCreateDescriptorSetLayout",
                VkDescriptorSetLayoutCreateInfo.calloc(stack).pBindings(bindings));
        layout = pipelineLayout(setLayout);
        var stage = stage(VK_SHADER_STAGE_COMPUTE_BIT, spirv(VK_SHADER_STAGE_COMPUTE_BIT, shader));
        var info = VkComputePipelineCreateInfo.calloc(stack).stage(stage).layout(layout);
        pipeline = output("vkCreateComputePipelines", device, 0, 1, info, 0);
        set = allocateSet();
        result = buffer(-1, -1, -1, -1);
        write(set, 0, STORAGE, result);
    }

    private long allocateSet() {
        long sets = create("vkCreateDescriptorPool", VkDescriptorPoolCreateInfo.calloc(stack));
        var info =
                VkDescriptorSetAllocateInfo.calloc(stack).descriptorPool(sets).pSetLayouts(stack.longs(setLayout));
        return output("vkAllocateDescriptorSets", device, info);
    }

    private VkDescriptorBufferInfo.Buffer infos(Mapped... buffers) {
        var infos = VkDescriptorBufferInfo.calloc(buffers.length, stack);
        for (int i = 0; i < buffers.length; i++) {
            infos.get(i).set(buffers[i].buffer(), 0, 16);
        }
        return infos;
    }

    private void write(long target, int binding, int type, Mapped... buffers) {
        call(
                "vkUpdateDescriptorSets",
                device,
                1,
                writing(binding, type, buffers).dstSet(target),
                0,
                0);
    }

    private VkWriteDescriptorSet writing(int binding, int type, Mapped... buffers) {
        return VkWriteDescriptorSet.calloc(stack)
                .dstBinding(binding)
                .descriptorType(type)
                .descriptorCount(buffers.length)
                .pBufferInfo(infos(buffers));
    }

    private void push(int binding, Mapped... buffers) {
        record("vkCmdPushDescriptorSet", COMPUTE, layout, 0, 1, writing(binding, STORAGE, buffers));
    }

    /** Replaces the set by one whose binding 0 is the result, and whose binding 2 is an inline block of these words. */
    private void useInlineSet(int... words) {
        var bindings = VkDescriptorSetLayoutBinding.calloc(2, stack);
        bindings.get(0).descriptorType(STORAGE).descriptorCount(1);
        bindings.get(1).binding(2).descriptorType(INLINE).descriptorCount(4 * words.length);
        setLayout = create(
                "vkCreateDescriptorSetLayout",
                VkDescriptorSetLayoutCreateInfo.calloc(stack).pBindings(bindings));
        set = allocateSet();
        write(set, 0, STORAGE, result);
        var data = VkWriteDescriptorSetInlineUniformBlock.calloc(stack)
                .sType$Default()
                .pData(MemoryUtil.memByteBuffer(stack.ints(words)));
        var write = VkWriteDescriptorSet.calloc(stack)
                .pNext(data)
                .dstSet(set)
                .dstBinding(2)
                .descriptorType(INLINE)
                .descriptorCount(4 * words.length);
        call("vkUpdateDescriptorSets", device, 1, write, 0, 0);
    }

    private int[] dispatch(int... dynamicOffsets) {
        record("vkCmdBindPipeline", COMPUTE, pipeline);
        record(
                "vkCmdBindDescriptorSets",
                COMPUTE,
                layout,
                0,
                1,
                stack.longs(set),
                dynamicOffsets.length,
                stack.ints(dynamicOffsets));
        record("vkCmdDispatch", 1, 1, 1);
        run();
        return result.contents();
    }

    @Test
    void updateRunsOnIntoTheNextBindingButNotPastTheSet() {
        prepare(STORAGE);
        write(set, 2, STORAGE, buffer(1), buffer(2), buffer(3));
        assertArrayEquals(new int[] {1, 2, 3, 0}, dispatch());
        assertRefused(VK_ERROR_UNKNOWN, "past the end", () -> write(set, 7, STORAGE, result, result));
        assertRefused(VK_ERROR_UNKNOWN, "no binding 5", () -> write(set, 5, STORAGE, result));
    }

    @Test
    void dynamicOffsetsGoByBindingNumber() {
        prepare(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC);
        Mapped data = buffer(10, 0, 0, 0, 11, 0, 0, 0, 12, 0, 0, 0);
        write(set, 2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, data, data, data);
        assertArrayEquals(new int[] {12, 10, 11, 0}, dispatch(32, 0, 16));
    }

    @Test
    void staleDescriptorsReadZero() {
        prepare(STORAGE);
        Mapped destroyed = buffer(1);
        Mapped freed = buffer(2);
        write(set, 2, STORAGE, destroyed, freed, buffer(3));
        call("vkDestroyBuffer", device, destroyed.buffer(), 0);
        call("vkFreeMemory", device, freed.memory(), 0);
        buffer(99);
        assertArrayEquals(new int[] {0, 0, 3, 0}, dispatch());
    }

    @Test
    void bufferInPlaceOfASamplerActsAsANullOne() {
        prepare(STORAGE, """
                layout(binding = 0) buffer Out { int result[]; };
                layout(binding = 7) uniform isampler2D wrong;
                void main() { result[0] = textureLod(wrong, vec2(0), 0).r; }
                """);
        write(set, 7, STORAGE, buffer(1, 2, 3, 4));
        assertEquals(0, dispatch()[0]);
    }

    @Test
    void templateWritesWithItsStrideAndCopiesCarryDescriptorsOver() {
        prepare(STORAGE);
        var entry = VkDescriptorUpdateTemplateEntry.calloc(1, stack)
                .dstBinding(2)
                .descriptorCount(2)
                .descriptorType(STORAGE)
                .offset(VkDescriptorBufferInfo.SIZEOF)
                .stride(2L * VkDescriptorBufferInfo.SIZEOF);
        long template = create(
                "vkCreateDescriptorUpdateTemplate",
                VkDescriptorUpdateTemplateCreateInfo.calloc(stack).pDescriptorUpdateEntries(entry));
        long other = allocateSet();
        call("vkUpdateDescriptorSetWithTemplate", device, other, template, infos(result, buffer(5), result, buffer(6)));
        var copy = VkCopyDescriptorSet.calloc(stack)
                .srcSet(other)
                .srcBinding(2)
                .dstSet(set)
                .dstBinding(2);
        call("vkUpdateDescriptorSets", device, 0, 0, 1, copy.dstArrayElement(1).descriptorCount(2));
        assertArrayEquals(new int[] {0, 5, 6, 0}, dispatch());
    }

    @Test
    void pushConstantsDoNotOutliveTheirCommandBuffer() {
        prepare(STORAGE);
        record("vkCmdPushConstants", layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, 4, stack.ints(77));
        assertEquals(77, dispatch()[3]);
        assertEquals(0, dispatch()[3]);
        assertRefused(
                VK_ERROR_UNKNOWN,
                "maxPushConstantsSize",
                () -> record("vkCmdPushConstants", layout, VK_SHADER_STAGE_COMPUTE_BIT, 256, 4, stack.ints(0)));
    }

    @Test
    void inlineBlockCountsAsOneDescriptor() {
        var bindings = VkDescriptorSetLayoutBinding.calloc(2, stack);
        bindings.get(0).descriptorType(VK_DESCRIPTOR_TYPE_SAMPLER).descriptorCount((1 << 20) - 1);
        bindings.get(1)
                .binding(1)
                .descriptorType(VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
                .descriptorCount(256);
        var info = VkDescriptorSetLayoutCreateInfo.calloc(stack).pBindings(bindings);
        var support = VkDescriptorSetLayoutSupport.calloc(stack);
        call("vkGetDescriptorSetLayoutSupport", device, info, support);
        assertTrue(support.supported());
        bindings.get(0).descriptorCount(1 << 20);
        call("vkGetDescriptorSetLayoutSupport", device, info, support);
        assertFalse(support.supported());
    }

    @Test
    void inlineBytesAreNeverTakenForDescriptors() {
        prepare(STORAGE);
        int[] wild = new int[32];
        Arrays.fill(wild, 0x7654_3210);
        useInlineSet(wild);
        assertArrayEquals(new int[] {0x7654_3210, 0, 0, 0}, dispatch());
    }

    @Test
    void pushKeepsWhatItDoesNotWriteAndLeavesEarlierWorkAlone() {
        prepare(STORAGE);
        Mapped second = buffer(-1, -1, -1, -1);
        record("vkCmdBindPipeline", COMPUTE, pipeline);
        push(0, result, buffer(1), buffer(2), buffer(3));
        record("vkCmdDispatch", 1, 1, 1);
        push(0, second);
        push(7, buffer(4));
        record("vkCmdDispatch", 1, 1, 1);
        run();
        assertArrayEquals(new int[] {1, 2, 3, 0}, result.contents());
        assertArrayEquals(new int[] {1, 2, 4, 0}, second.contents());
    }

    @Test
    void pushesOutlastTheirRing() {
        prepare(STORAGE);
        record("vkCmdBindPipeline", COMPUTE, pipeline);
        push(0, result, buffer(1), buffer(2), buffer(3));
        var again = writing(7, STORAGE, buffer(5));
        for (int i = 0; i < 10_000; i++) {
            record("vkCmdPushDescriptorSet", COMPUTE, layout, 0, 1, again);
        }
        record("vkCmdDispatch", 1, 1, 1);
        run();
        assertArrayEquals(new int[] {1, 2, 5, 0}, result.contents());
    }

    @Test
    void mutableDescriptorIsCopiedToAPlainOne() {
        prepare(EXTMutableDescriptorType.VK_DESCRIPTOR_TYPE_MUTABLE_EXT);
        write(set, 2, STORAGE, buffer(8), buffer(9));
        long mutable = set;
        assertArrayEquals(new int[] {8, 9, 0, 0}, dispatch());
        prepare(STORAGE);
        var copy = VkCopyDescriptorSet.calloc(stack)
                .srcSet(mutable)
                .srcBinding(2)
                .dstSet(set)
                .dstBinding(7);
        call("vkUpdateDescriptorSets", device, 0, 0, 1, copy.descriptorCount(1));
        assertArrayEquals(new int[] {0, 0, 8, 0}, dispatch());
    }

    @Test
    void nullImageOfLongsHasNoAlpha() {
        prepare(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, """
                #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
                #extension GL_EXT_shader_image_int64 : require
                #extension GL_EXT_shader_image_load_formatted : require
                layout(binding = 0) buffer Out { int result[]; };
                layout(binding = 7) readonly uniform i64image2D unwritten;
                void main() { result[0] = int(imageLoad(unwritten, ivec2(0)).a); }
                """);
        assertEquals(0, dispatch()[0]);
    }
}
