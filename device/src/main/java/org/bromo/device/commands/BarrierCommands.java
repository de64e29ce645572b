package org.bromo.device.commands;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.Handles;
import org.bromo.device.hazards.BarrierReader;
import org.bromo.device.queue.Note;
import org.bromo.device.queue.Synchronisation;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.structs.VkBufferMemoryBarrier;
import org.bromo.device.structs.VkDependencyInfo;
import org.bromo.device.structs.VkImageMemoryBarrier;
import org.bromo.device.structs.VkMemoryBarrier;
import org.bromo.device.sync.Event;
import org.bromo.device.sync.TimePoint;

/** Records barriers and events. Bromo makes each a full barrier, and reads their masks only for the sanitizer. */
public final class BarrierCommands {
    private BarrierCommands() {}

    public static void vkCmdPipelineBarrier(
            CommandBuffer commands,
            int sourceStages,
            int destinationStages,
            int flags,
            int memoryCount,
            VkMemoryBarrier memory,
            int bufferCount,
            VkBufferMemoryBarrier buffers,
            int imageCount,
            VkImageMemoryBarrier images) {
        commands.add(new Synchronisation.Barrier());
        if (Note.ARE_RECORDED) {
            commands.add(new Note.Dependency(
                    BarrierReader.read(
                            sourceStages,
                            destinationStages,
                            memoryCount,
                            memory,
                            bufferCount,
                            buffers,
                            imageCount,
                            images),
                    List.of(),
                    true));
        }
    }

    public static void vkCmdPipelineBarrier2(CommandBuffer commands, VkDependencyInfo info) {
        commands.add(new Synchronisation.Barrier());
        if (Note.ARE_RECORDED) {
            commands.add(new Note.Dependency(BarrierReader.read(info), List.of(), true));
        }
    }

    public static void vkCmdSetEvent(CommandBuffer commands, Event event, int stages) {
        vkCmdSetEvent2(commands, event, 0);
    }

    public static void vkCmdSetEvent2(CommandBuffer commands, Event event, long pDependency) {
        change(commands, event.at(1));
    }

    public static void vkCmdResetEvent(CommandBuffer commands, Event event, int stages) {
        vkCmdResetEvent2(commands, event, stages);
    }

    public static void vkCmdResetEvent2(CommandBuffer commands, Event event, long stages) {
        change(commands, event.at(0));
    }

    private static void change(CommandBuffer commands, TimePoint point) {
        commands.add(new Synchronisation.Signal(point));
        if (Note.ARE_RECORDED) {
            commands.add(new Note.EventChange(point));
        }
    }

    public static void vkCmdWaitEvents(
            CommandBuffer commands,
            int count,
            long pEvents,
            int sourceStages,
            int destinationStages,
            int memoryCount,
            VkMemoryBarrier memory,
            int bufferCount,
            VkBufferMemoryBarrier buffers,
            int imageCount,
            VkImageMemoryBarrier images) {
        List<TimePoint> events = await(commands, count, pEvents);
        if (Note.ARE_RECORDED) {
            commands.add(new Note.Dependency(
                    BarrierReader.read(
                            sourceStages,
                            destinationStages,
                            memoryCount,
                            memory,
                            bufferCount,
                            buffers,
                            imageCount,
                            images),
                    events,
                    true));
        }
    }

    public static void vkCmdWaitEvents2(CommandBuffer commands, int count, long pEvents, VkDependencyInfo infos) {
        List<TimePoint> events = await(commands, count, pEvents);
        for (int i = 0; Note.ARE_RECORDED && !infos.isNull() && i < count; i++) {
            commands.add(new Note.Dependency(BarrierReader.read(infos.at(i)), List.of(events.get(i)), i == 0));
        }
    }

    private static List<TimePoint> await(CommandBuffer commands, int count, long pEvents) {
        List<TimePoint> events = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            events.add(Handles.element(pEvents, i, Event.class).at(1));
            commands.add(new Synchronisation.Wait(events.getLast()));
        }
        return events;
    }
}
