package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.lwjgl.vulkan.VK13.*;

import java.nio.LongBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.bromo.device.handles.CommandErrors;
import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.recording.CommandBuffer;
import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkEventCreateInfo;
import org.lwjgl.vulkan.VkFenceCreateInfo;
import org.lwjgl.vulkan.VkQueryPoolCreateInfo;
import org.lwjgl.vulkan.VkSemaphoreCreateInfo;
import org.lwjgl.vulkan.VkSemaphoreSignalInfo;
import org.lwjgl.vulkan.VkSemaphoreSubmitInfo;
import org.lwjgl.vulkan.VkSemaphoreTypeCreateInfo;
import org.lwjgl.vulkan.VkSubmitInfo;
import org.lwjgl.vulkan.VkSubmitInfo2;

/** Tests submissions, and the synchronisation between the queue and the host. */
class QueueTest extends DeviceFixture {
    private static final long FOREVER = -1;
    private static final long MILLISECOND = 1_000_000;

    private long fence(int flags) {
        return create("vkCreateFence", VkFenceCreateInfo.calloc(stack).flags(flags));
    }

    private long await(boolean all, long timeout, long... fences) {
        return call("vkWaitForFences", device, fences.length, stack.longs(fences), all ? 1 : 0, timeout);
    }

    private long recordGate() {
        long gate = create("vkCreateEvent", VkEventCreateInfo.calloc(stack));
        record("vkCmdWaitEvents2", 1, stack.longs(gate), 0);
        return gate;
    }

    @Test
    void submissionReturnsBeforeItsWorkRuns() {
        Mapped data = buffer(0);
        long gate = recordGate();
        record("vkCmdFillBuffer", data.buffer(), 0, VK_WHOLE_SIZE, 5);
        long fence = fence(0);
        assertEquals(VK_SUCCESS, submit(fence));
        assertEquals(VK_TIMEOUT, await(true, MILLISECOND, fence));
        assertEquals(VK_NOT_READY, call("vkGetFenceStatus", device, fence));
        assertEquals(0, data.ints().get(0));

        call("vkSetEvent", device, gate);
        assertEquals(VK_SUCCESS, await(true, FOREVER, fence));
        assertEquals(5, data.ints().get(0));
    }

    @Test
    void waitIsForAllFencesOrForAny() {
        long signalled = fence(VK_FENCE_CREATE_SIGNALED_BIT);
        long idle = fence(0);
        assertEquals(VK_SUCCESS, await(false, 0, idle, signalled));
        assertEquals(VK_TIMEOUT, await(true, 0, idle, signalled));
        call("vkResetFences", device, 1, stack.longs(signalled));
        assertEquals(VK_TIMEOUT, await(false, 0, idle, signalled));
    }

    @Test
    void emptySubmissionSignalsItsFence() {
        long fence = fence(0);
        call("vkQueueSubmit", queue, 0, 0, fence);
        assertEquals(VK_SUCCESS, await(true, FOREVER, fence));
    }

    @Test
    void timelineWaitMayComeBeforeItsSignalAndComparesUnsigned() {
        long high = Long.MIN_VALUE + 1;
        var type = VkSemaphoreTypeCreateInfo.calloc(stack).sType$Default().semaphoreType(VK_SEMAPHORE_TYPE_TIMELINE);
        long semaphore =
                create("vkCreateSemaphore", VkSemaphoreCreateInfo.calloc(stack).pNext(type.initialValue(3)));
        var batch = VkSubmitInfo2.calloc(stack)
                .pWaitSemaphoreInfos(VkSemaphoreSubmitInfo.calloc(1, stack)
                        .semaphore(semaphore)
                        .value(high))
                .pSignalSemaphoreInfos(VkSemaphoreSubmitInfo.calloc(1, stack)
                        .semaphore(semaphore)
                        .value(high + 1));
        long fence = fence(0);
        call("vkQueueSubmit2", queue, 1, batch, fence);
        assertEquals(VK_TIMEOUT, await(true, 20 * MILLISECOND, fence));

        call(
                "vkSignalSemaphore",
                device,
                VkSemaphoreSignalInfo.calloc(stack).semaphore(semaphore).value(high));
        assertEquals(VK_SUCCESS, await(true, FOREVER, fence));
        assertEquals(high + 1, output("vkGetSemaphoreCounterValue", device, semaphore));
    }

    @Test
    void waitOnBinarySemaphoreThatNobodySignalsDoesNotHang() {
        long semaphore = create("vkCreateSemaphore", VkSemaphoreCreateInfo.calloc(stack));
        var batch = VkSubmitInfo.calloc(stack).waitSemaphoreCount(1).pWaitSemaphores(stack.longs(semaphore));
        call("vkQueueSubmit", queue, 1, batch, 0);
        assertEquals(VK_SUCCESS, call("vkDeviceWaitIdle", device));
    }

    @Test
    void faultLosesTheDeviceWithOneLineAndEndsEveryWait() {
        LongBuffer neverSubmitted = stack.longs(fence(0));
        var waiter =
                CompletableFuture.supplyAsync(() -> call("vkWaitForFences", device, 1, neverSubmitted, 1, FOREVER));
        Handles.get(commands, CommandBuffer.class).add(execution -> {
            throw new StackOverflowError("deep\nshader");
        });
        List<String> lines = stderrOf(() -> {
            submit(0);
            assertEquals(VK_ERROR_DEVICE_LOST, waiter.join());
            assertEquals(VK_ERROR_DEVICE_LOST, submit(0));
            assertEquals(VK_ERROR_DEVICE_LOST, call("vkDeviceWaitIdle", device));
        });
        assertLinesMatch(List.of("bromo: device lost: internal error: .*StackOverflowError: deep shader at .*"), lines);
    }

    @Test
    void commandBufferWhoseMemoryWasFreedNeverRuns() {
        Mapped data = buffer(0);
        record("vkCmdFillBuffer", data.buffer(), 0, VK_WHOLE_SIZE, 5);
        call("vkFreeMemory", device, data.memory(), 0);
        List<String> lines = stderrOf(() -> {
            submit(0);
            assertEquals(VK_ERROR_DEVICE_LOST, call("vkQueueWaitIdle", queue));
        });
        assertLinesMatch(List.of("bromo: device lost: .* was freed"), lines);
    }

    @Test
    void failedCommandIsReportedWhenTheRecordingEnds() {
        var fault = assertThrows(VulkanException.class, () -> record("vkCmdDispatch", 1, 1, 1));
        List<String> lines = stderrOf(() -> CommandErrors.reportWithoutResult(
                "vkCmdDispatch", fault, Handles.find(commands, DispatchableObject.class)));
        assertEquals(List.of("bromo: vkCmdDispatch: no compute pipeline or shader is bound"), lines);
        assertEquals(VK_ERROR_UNKNOWN, call("vkEndCommandBuffer", commands));
        call("vkBeginCommandBuffer", commands, 0);
        assertEquals(VK_SUCCESS, call("vkEndCommandBuffer", commands));
    }

    @Test
    void failedUpdateLosesTheDeviceButADoubleFreeDoesNot() {
        var fault = new VulkanException(VK_ERROR_UNKNOWN, "stale");
        stderrOf(() -> CommandErrors.reportWithoutResult(
                "vkDestroyBuffer", fault, Handles.find(device, DispatchableObject.class)));
        assertEquals(VK_SUCCESS, call("vkDeviceWaitIdle", device));
        stderrOf(() -> CommandErrors.reportWithoutResult(
                "vkUpdateDescriptorSets", fault, Handles.find(device, DispatchableObject.class)));
        assertEquals(VK_ERROR_DEVICE_LOST, call("vkDeviceWaitIdle", device));
    }

    @Test
    void resettingCommandBufferLeavesItsSubmissionAlone() {
        Mapped data = buffer(0);
        long gate = recordGate();
        record("vkCmdFillBuffer", data.buffer(), 0, VK_WHOLE_SIZE, 5);
        submit(0);
        call("vkResetCommandPool", device, pool, 0);
        call("vkSetEvent", device, gate);
        call("vkQueueWaitIdle", queue);
        assertEquals(5, data.ints().get(0));
    }

    @Test
    void onlyWrittenQueriesAreAvailable() {
        var info = VkQueryPoolCreateInfo.calloc(stack)
                .queryType(VK_QUERY_TYPE_TIMESTAMP)
                .queryCount(2);
        long queries = create("vkCreateQueryPool", info);
        record("vkCmdWriteTimestamp", 0, queries, 1);
        run();
        LongBuffer out = stack.longs(-1, -1, -1, -1);
        int flags = VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT;
        assertEquals(VK_NOT_READY, call("vkGetQueryPoolResults", device, queries, 0, 2, 32, out, 16, flags));
        assertEquals(List.of(-1L, 0L, 1L), List.of(out.get(0), out.get(1), out.get(3)));
        assertNotEquals(-1, out.get(2));
        assertRefused(VK_ERROR_UNKNOWN, "outside a pool of 2", () -> call("vkResetQueryPool", device, queries, 1, 2));
    }
}
