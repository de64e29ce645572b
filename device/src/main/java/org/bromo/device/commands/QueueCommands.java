package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_SUCCESS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.device.handles.Handles;
import org.bromo.device.queue.Note;
import org.bromo.device.queue.Queue;
import org.bromo.device.queue.Submission;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.structs.VkSemaphoreSubmitInfo;
import org.bromo.device.structs.VkSubmitInfo;
import org.bromo.device.structs.VkSubmitInfo2;
import org.bromo.device.structs.VkTimelineSemaphoreSubmitInfo;
import org.bromo.device.sync.Fence;
import org.bromo.device.sync.Semaphore;
import org.bromo.device.sync.TimePoint;
import org.jspecify.annotations.Nullable;

/** Turns the application's batches into submissions for the queue (Vulkan, "Command Buffer Submission"). */
public final class QueueCommands {
    private QueueCommands() {}

    public static int vkQueueSubmit(Queue queue, int count, VkSubmitInfo infos, @Nullable Fence fence) {
        List<Submission> batches = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            VkSubmitInfo info = infos.at(i);
            VkTimelineSemaphoreSubmitInfo values = VkTimelineSemaphoreSubmitInfo.find(info);
            Submission batch = emptyBatch();
            for (int j = 0; j < info.waitSemaphoreCount(); j++) {
                addWait(batch, info.pWaitSemaphores(j), waitValue(values, j));
                if (Note.ARE_RECORDED && info.pWaitDstStageMask() != 0) {
                    keepStages(batch, batch.waits(), Integer.toUnsignedLong(info.pWaitDstStageMask(j)));
                }
            }
            for (int j = 0; j < info.commandBufferCount(); j++) {
                addCommands(batch, info.pCommandBuffers(j));
            }
            for (int j = 0; j < info.signalSemaphoreCount(); j++) {
                addSignal(batch, info.pSignalSemaphores(j), signalValue(values, j));
            }
            batches.add(batch);
        }
        return submit(queue, batches, fence);
    }

    public static int vkQueueSubmit2(Queue queue, int count, VkSubmitInfo2 infos, @Nullable Fence fence) {
        List<Submission> batches = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            VkSubmitInfo2 info = infos.at(i);
            Submission batch = emptyBatch();
            for (int j = 0; j < info.waitSemaphoreInfoCount(); j++) {
                VkSemaphoreSubmitInfo wait = info.pWaitSemaphoreInfos(j);
                addWait(batch, wait.semaphore(), wait.value());
                keepStages(batch, batch.waits(), wait.stageMask());
            }
            for (int j = 0; j < info.commandBufferInfoCount(); j++) {
                addCommands(batch, info.pCommandBufferInfos(j).commandBuffer());
            }
            for (int j = 0; j < info.signalSemaphoreInfoCount(); j++) {
                VkSemaphoreSubmitInfo signal = info.pSignalSemaphoreInfos(j);
                addSignal(batch, signal.semaphore(), signal.value());
                keepStages(batch, batch.signals(), signal.stageMask());
            }
            batches.add(batch);
        }
        return submit(queue, batches, fence);
    }

    public static int vkQueueWaitIdle(Queue queue) {
        return queue.waitIdle();
    }

    static long waitValue(@Nullable VkTimelineSemaphoreSubmitInfo values, int index) {
        return values != null && index < values.waitSemaphoreValueCount() ? values.pWaitSemaphoreValues(index) : 0;
    }

    static long signalValue(@Nullable VkTimelineSemaphoreSubmitInfo values, int index) {
        return values != null && index < values.signalSemaphoreValueCount() ? values.pSignalSemaphoreValues(index) : 0;
    }

    static Submission emptyBatch() {
        return new Submission(
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                Note.ARE_RECORDED ? new HashMap<>() : Map.of());
    }

    /** Keeps the stages of the latest wait or signal for the sanitizer. */
    private static void keepStages(Submission batch, List<TimePoint> points, long stages) {
        if (Note.ARE_RECORDED) {
            batch.stages().put(points.getLast(), stages | batch.stages().getOrDefault(points.getLast(), 0L));
        }
    }

    static void addWait(Submission batch, long semaphore, long value) {
        batch.waits().add(Handles.get(semaphore, Semaphore.class).waitPoint(value));
    }

    private static void addCommands(Submission batch, long commandBuffer) {
        batch.commands().add(Handles.get(commandBuffer, CommandBuffer.class).recording());
    }

    static void addSignal(Submission batch, long semaphore, long value) {
        batch.signals().add(Handles.get(semaphore, Semaphore.class).signalPoint(value));
    }

    static int submit(Queue queue, List<Submission> batches, @Nullable Fence fence) {
        if (fence != null) {
            if (batches.isEmpty()) {
                batches.add(emptyBatch());
            }
            batches.getLast().signals().add(fence.signalled());
        }
        int result = VK_SUCCESS;
        for (Submission batch : batches) {
            result = queue.submit(batch);
        }
        return result;
    }
}
