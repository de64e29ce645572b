package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.VK13.*;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.bromo.device.handles.Handles;
import org.bromo.device.memory.DeviceMemory;
import org.junit.jupiter.api.Test;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.EXTExternalMemoryHost;
import org.lwjgl.vulkan.VkBindBufferMemoryInfo;
import org.lwjgl.vulkan.VkBindMemoryStatus;
import org.lwjgl.vulkan.VkBufferCopy;
import org.lwjgl.vulkan.VkBufferCreateInfo;
import org.lwjgl.vulkan.VkBufferDeviceAddressInfo;
import org.lwjgl.vulkan.VkEventCreateInfo;
import org.lwjgl.vulkan.VkExternalMemoryBufferCreateInfo;
import org.lwjgl.vulkan.VkImportMemoryHostPointerInfoEXT;
import org.lwjgl.vulkan.VkMemoryAllocateInfo;
import org.lwjgl.vulkan.VkMemoryRequirements;

/** Tests device memory, and the resources that are bound to it. */
class MemoryTest extends DeviceFixture {
    private static final int HOST_ALLOCATION =
            EXTExternalMemoryHost.VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;

    @Test
    void tooLargeAllocationIsRefusedAndTheDeviceGoesOn() {
        assertRefused(VK_ERROR_OUT_OF_DEVICE_MEMORY, "maxMemoryAllocationSize", () -> memory(1L << 40));
        assertRefused(VK_ERROR_OUT_OF_DEVICE_MEMORY, "18446744073709551615", () -> memory(-1));
        assertNotEquals(0, memory(16));
    }

    @Test
    void tooLargeImageIsRefused() {
        var huge = imageInfo(VK_FORMAT_R32G32B32A32_SFLOAT, 16384, 16384).arrayLayers(2048);
        assertRefused(VK_ERROR_OUT_OF_DEVICE_MEMORY, "too large", () -> create("vkCreateImage", huge));
        var wide = imageInfo(VK_FORMAT_R8_UNORM, -1, 1);
        assertRefused(VK_ERROR_OUT_OF_DEVICE_MEMORY, "width", () -> create("vkCreateImage", wide));
    }

    @Test
    void resourceMustFitInItsMemory() {
        long buffer = create("vkCreateBuffer", VkBufferCreateInfo.calloc(stack).size(128));
        long memory = memory(128);
        assertRefused(VK_ERROR_UNKNOWN, "do not fit", () -> call("vkBindBufferMemory", device, buffer, memory, 64));
    }

    @Test
    void freedMemoryStaysUntilSubmittedWorkEnds() {
        Mapped source = buffer(7, 8);
        Mapped target = buffer(0, 0);
        long gate = create("vkCreateEvent", VkEventCreateInfo.calloc(stack));
        record("vkCmdWaitEvents2", 1, stack.longs(gate), 0);
        record(
                "vkCmdCopyBuffer",
                source.buffer(),
                target.buffer(),
                1,
                VkBufferCopy.calloc(stack).size(8));
        submit(0);

        DeviceMemory memory = Handles.get(source.memory(), DeviceMemory.class);
        call("vkFreeMemory", device, source.memory(), 0);
        assertFalse(memory.isReleased());

        call("vkSetEvent", device, gate);
        assertEquals(VK_SUCCESS, call("vkQueueWaitIdle", queue));
        assertTrue(memory.isReleased());
        assertArrayEquals(new int[] {7, 8}, target.contents());
    }

    @Test
    void deviceAddressIsTheAllocationsNumberAndAnOffset() {
        call("vkFreeMemory", device, memory(16), 0);
        long buffer = create("vkCreateBuffer", VkBufferCreateInfo.calloc(stack).size(16));
        call("vkBindBufferMemory", device, buffer, memory(1024), 256);
        var info = VkBufferDeviceAddressInfo.calloc(stack).buffer(buffer);
        assertEquals(0x2_0000_0100L, call("vkGetBufferDeviceAddress", device, info));
    }

    @Test
    void staleHandleIsNotMistakenForItsSuccessor() {
        long stale = memory(16);
        call("vkFreeMemory", device, stale, 0);
        long successor = memory(16);
        assertNotNull(Handles.find(successor, DeviceMemory.class));
        assertRefused(VK_ERROR_UNKNOWN, "not a live VkDeviceMemory", () -> call("vkFreeMemory", device, stale, 0));
        assertRefused(VK_ERROR_UNKNOWN, "not a live VkFence", () -> call("vkGetFenceStatus", device, successor));
    }

    @Test
    void handlesSurviveTheTablesGrowth() {
        long[] handles = new long[2000];
        Arrays.setAll(handles, i -> memory(i + 1));
        for (int i = 0; i < handles.length; i++) {
            assertEquals(i + 1, output("vkGetDeviceMemoryCommitment", device, handles[i]));
        }
    }

    private long sharedBuffer(int bytes, int handleTypes) {
        var external =
                VkExternalMemoryBufferCreateInfo.calloc(stack).sType$Default().handleTypes(handleTypes);
        return create(
                "vkCreateBuffer",
                VkBufferCreateInfo.calloc(stack).pNext(external).size(bytes));
    }

    private long imported(long address, long bytes) {
        var pointer = VkImportMemoryHostPointerInfoEXT.calloc(stack)
                .sType$Default()
                .handleType(HOST_ALLOCATION)
                .pHostPointer(address);
        return create(
                "vkAllocateMemory",
                VkMemoryAllocateInfo.calloc(stack).pNext(pointer).allocationSize(bytes));
    }

    @Test
    void markerLandsInImportedMemory() {
        ByteBuffer own = stack.calloc(4096, 4096);
        long buffer = sharedBuffer(8, HOST_ALLOCATION);
        call("vkBindBufferMemory", device, buffer, imported(MemoryUtil.memAddress(own), 4096), 64);
        record("vkCmdWriteBufferMarkerAMD", VK_PIPELINE_STAGE_TRANSFER_BIT, buffer, 4, 77);
        run();
        assertEquals(77, own.getInt(68));
        assertRefused(
                VK_ERROR_INVALID_EXTERNAL_HANDLE, "aligned", () -> imported(MemoryUtil.memAddress(own) + 1, 4096));
    }

    @Test
    void aBufferBindsToAnImportOfExactlyItsSize() {
        long memory = imported(stack.ncalloc(4096, 1, 4096), 4096);
        var requirements = VkMemoryRequirements.calloc(stack);
        long fitting = sharedBuffer(4096, HOST_ALLOCATION);
        call("vkGetBufferMemoryRequirements", device, fitting, requirements);
        assertEquals(4096, requirements.size());

        var binds = VkBindBufferMemoryInfo.calloc(2, stack);
        IntBuffer results = stack.ints(1, 1);
        for (int i = 0; i < 2; i++) {
            var status = VkBindMemoryStatus.calloc(stack).sType$Default().pResult(results.slice(i, 1));
            binds.get(i)
                    .pNext(status)
                    .buffer(i == 0 ? sharedBuffer(4097, HOST_ALLOCATION) : fitting)
                    .memory(memory);
        }
        assertRefused(VK_ERROR_UNKNOWN, "do not fit", () -> call("vkBindBufferMemory2", device, 2, binds));
        assertEquals(IntBuffer.wrap(new int[] {VK_ERROR_UNKNOWN, VK_SUCCESS}), results);
    }
}
