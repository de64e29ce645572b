package org.bromo.device.commands;

import org.bromo.device.handles.Handles;
import org.bromo.device.queue.Synchronisation;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.sync.Event;

/** Records barriers and events. Bromo makes each a full barrier, so it never reads their masks and ranges. */
public final class BarrierCommands {
    private BarrierCommands() {}

    public static void vkCmdPipelineBarrier(
            CommandBuffer commands,
            int sourceStages,
            int destinationStages,
            int flags,
            int memoryCount,
            long pMemoryBarriers,
            int bufferCount,
            long pBufferBarriers,
            int imageCount,
            long pImageBarriers) {
        vkCmdPipelineBarrier2(commands, 0);
    }

    public static void vkCmdPipelineBarrier2(CommandBuffer commands, long pDependency) {
        commands.add(new Synchronisation.Barrier());
    }

    public static void vkCmdSetEvent(CommandBuffer commands, Event event, int stages) {
        vkCmdSetEvent2(commands, event, 0);
    }

    public static void vkCmdSetEvent2(CommandBuffer commands, Event event, long pDependency) {
        commands.add(new Synchronisation.Signal(event.at(1)));
    }

    public static void vkCmdResetEvent(CommandBuffer commands, Event event, int stages) {
        vkCmdResetEvent2(commands, event, stages);
    }

    public static void vkCmdResetEvent2(CommandBuffer commands, Event event, long stages) {
        commands.add(new Synchronisation.Signal(event.at(0)));
    }

    public static void vkCmdWaitEvents(
            CommandBuffer commands,
            int count,
            long pEvents,
            int sourceStages,
            int destinationStages,
            int memoryCount,
            long pMemoryBarriers,
            int bufferCount,
            long pBufferBarriers,
            int imageCount,
            long pImageBarriers) {
        vkCmdWaitEvents2(commands, count, pEvents, 0);
    }

    public static void vkCmdWaitEvents2(CommandBuffer commands, int count, long pEvents, long pDependencies) {
        for (int i = 0; i < count; i++) {
            commands.add(new Synchronisation.Wait(
                    Handles.element(pEvents, i, Event.class).at(1)));
        }
    }
}
