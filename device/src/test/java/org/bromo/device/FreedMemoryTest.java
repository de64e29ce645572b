package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.VK13.*;

import org.bromo.device.descriptors.DescriptorSet;
import org.bromo.device.handles.Handles;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.memory.Releasable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkBufferDeviceAddressInfo;
import org.lwjgl.vulkan.VkComputePipelineCreateInfo;
import org.lwjgl.vulkan.VkDescriptorBufferInfo;
import org.lwjgl.vulkan.VkDescriptorPoolCreateInfo;
import org.lwjgl.vulkan.VkDescriptorSetAllocateInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkSemaphoreCreateInfo;
import org.lwjgl.vulkan.VkSemaphoreSignalInfo;
import org.lwjgl.vulkan.VkSemaphoreTypeCreateInfo;
import org.lwjgl.vulkan.VkSubmitInfo;
import org.lwjgl.vulkan.VkTimelineSemaphoreSubmitInfo;
import org.lwjgl.vulkan.VkWriteDescriptorSet;

/** Tests which freed memory is kept for a submission that waits for the host. */
class FreedMemoryTest extends DeviceFixture {
    private static final int COMPUTE = VK_PIPELINE_BIND_POINT_COMPUTE;
    private static final int STORAGE = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

    private static final String BY_DESCRIPTOR = """
            layout(binding = 0) buffer Words { int word; } buffers[2];
            void main() { buffers[0].word = buffers[1].word; }
            """;

    private static final String BY_ADDRESS = """
            #extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Far { int word; };
            layout(binding = 0) buffer Words { int word; };
            layout(push_constant) uniform Push { Far far; };
            void main() { word = far.word; }
            """;

    private long setLayout;
    private long layout;
    private long sets;
    private long set;
    private long gate;
    private Mapped result;

    @BeforeEach
    void makeSet() {
        var binding = VkDescriptorSetLayoutBinding.calloc(1, stack)
                .descriptorType(STORAGE)
                .descriptorCount(2);
        setLayout = create(
                "vkCreateDescriptorSetLayout",
                VkDescriptorSetLayoutCreateInfo.calloc(stack).pBindings(binding));
        layout = pipelineLayout(setLayout);
        sets = create("vkCreateDescriptorPool", VkDescriptorPoolCreateInfo.calloc(stack));
        set = allocateSet();
        result = buffer(-1);
        point(set, 0, result);
    }

    private long allocateSet() {
        var info =
                VkDescriptorSetAllocateInfo.calloc(stack).descriptorPool(sets).pSetLayouts(stack.longs(setLayout));
        return output("vkAllocateDescriptorSets", device, info);
    }

    private VkWriteDescriptorSet pointing(int element, Mapped buffer) {
        return VkWriteDescriptorSet.calloc(stack)
                .dstArrayElement(element)
                .descriptorType(STORAGE)
                .descriptorCount(1)
                .pBufferInfo(VkDescriptorBufferInfo.calloc(1, stack)
                        .buffer(buffer.buffer())
                        .range(VK_WHOLE_SIZE));
    }

    private void point(long target, int element, Mapped buffer) {
        call("vkUpdateDescriptorSets", device, 1, pointing(element, buffer).dstSet(target), 0, 0);
    }

    private long addressOf(Mapped buffer) {
        return call(
                "vkGetBufferDeviceAddress",
                device,
                VkBufferDeviceAddressInfo.calloc(stack).buffer(buffer.buffer()));
    }

    private void bindPipeline(String shader) {
        var stage = stage(VK_SHADER_STAGE_COMPUTE_BIT, spirv(VK_SHADER_STAGE_COMPUTE_BIT, shader));
        var info = VkComputePipelineCreateInfo.calloc(stack).stage(stage).layout(layout);
        record("vkCmdBindPipeline", COMPUTE, output("vkCreateComputePipelines", device, 0, 1, info, 0));
    }

    private void dispatch(String shader, long address) {
        bindPipeline(shader);
        record("vkCmdBindDescriptorSets", COMPUTE, layout, 0, 1, stack.longs(set), 0, 0);
        record("vkCmdPushConstants", layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, Long.BYTES, stack.longs(address));
        record("vkCmdDispatch", 1, 1, 1);
    }

    private void submitBehindGate() {
        var type = VkSemaphoreTypeCreateInfo.calloc(stack).sType$Default().semaphoreType(VK_SEMAPHORE_TYPE_TIMELINE);
        gate = create("vkCreateSemaphore", VkSemaphoreCreateInfo.calloc(stack).pNext(type));
        var info = VkSubmitInfo.calloc(stack)
                .pNext(VkTimelineSemaphoreSubmitInfo.calloc(stack)
                        .sType$Default()
                        .pWaitSemaphoreValues(stack.longs(1)))
                .waitSemaphoreCount(1)
                .pWaitSemaphores(stack.longs(gate))
                .pCommandBuffers(stack.pointers(commands));
        call("vkQueueSubmit", queue, 1, info, 0);
    }

    private int finish() {
        call(
                "vkSignalSemaphore",
                device,
                VkSemaphoreSignalInfo.calloc(stack).semaphore(gate).value(1));
        assertEquals(VK_SUCCESS, call("vkQueueWaitIdle", queue));
        return result.ints().get(0);
    }

    private Releasable free(Mapped buffer) {
        DeviceMemory memory = Handles.get(buffer.memory(), DeviceMemory.class);
        call("vkDestroyBuffer", device, buffer.buffer(), 0);
        call("vkFreeMemory", device, buffer.memory(), 0);
        return memory;
    }

    @Test
    void onlyWhatABoundSetPointsToStaysEvenIfItWasWrittenAfterTheSubmission() {
        dispatch(BY_DESCRIPTOR, 0);
        submitBehindGate();
        Mapped read = buffer(7);
        Mapped elsewhere = buffer(8);
        point(set, 1, read);
        point(allocateSet(), 1, elsewhere);
        addressOf(elsewhere);
        assertTrue(free(elsewhere).isReleased());
        Releasable kept = free(read);
        assertFalse(kept.isReleased());
        assertEquals(7, finish());
        assertTrue(kept.isReleased());
    }

    @Test
    void pushedDescriptorKeepsItsMemory() {
        Mapped read = buffer(7);
        bindPipeline(BY_DESCRIPTOR);
        record("vkCmdPushDescriptorSet", COMPUTE, layout, 0, 1, pointing(0, result));
        record("vkCmdPushDescriptorSet", COMPUTE, layout, 0, 1, pointing(1, read));
        record("vkCmdDispatch", 1, 1, 1);
        submitBehindGate();
        assertTrue(free(buffer(8)).isReleased());
        free(read);
        assertEquals(7, finish());
    }

    @Test
    void shaderWithDeviceAddressesKeepsTheMemoryWhoseAddressIsKnown() {
        Mapped read = buffer(7);
        dispatch(BY_ADDRESS, addressOf(read));
        submitBehindGate();
        assertTrue(free(buffer(8)).isReleased());
        free(read);
        assertEquals(7, finish());
    }

    @Test
    void secondaryBufferKeepsItsOwnSetAndNoOther() {
        long primary = commands;
        commands = commandBuffer(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
        point(set, 1, buffer(7));
        dispatch(BY_DESCRIPTOR, 0);
        call("vkCmdExecuteCommands", primary, 1, stack.longs(commands));
        commands = primary;
        submitBehindGate();
        Releasable unbound = Handles.get(allocateSet(), DescriptorSet.class);
        call("vkResetDescriptorPool", device, sets, 0);
        assertTrue(unbound.isReleased());
        assertEquals(7, finish());
    }

    /** The pool of 65,535 allocations runs out as the heap does, and costs the test less. */
    @Test
    void memoryThatAShaderMightReachGivesWayToANewAllocationButNamedMemoryDoesNot() {
        Mapped named = buffer(0);
        record("vkCmdFillBuffer", named.buffer(), 0, VK_WHOLE_SIZE, 5);
        Mapped read = buffer(7);
        dispatch(BY_ADDRESS, addressOf(read));
        submitBehindGate();
        Releasable kept = free(named);
        free(read);
        for (int i = 0; i < 70_000; i++) {
            stack.push();
            Mapped passing = buffer(0);
            addressOf(passing);
            free(passing);
            stack.pop();
        }
        assertFalse(kept.isReleased());
        assertEquals(0, finish());
    }
}
