package org.bromo.device.queue;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bromo.device.hazards.Stages;
import org.bromo.device.memory.FreedResource;
import org.bromo.device.memory.MemoryUse;
import org.bromo.device.sync.TimePoint;

/**
 * One batch of work for the queue. Its commands start once all the waits are over, and the signals follow when they
 * have ended (Vulkan, "Queue Submission").
 *
 * @param stages the {@code VkPipelineStageFlags2} of waits and signals, which are kept only for the sanitizer
 */
public record Submission(
        List<TimePoint> waits, List<Command> commands, List<TimePoint> signals, Map<TimePoint, Long> stages) {
    public Submission(List<TimePoint> waits, List<Command> commands, List<TimePoint> signals) {
        this(waits, commands, signals, Map.of());
    }

    /** Returns the stages of some waits or signals. Those that have none given cover all commands. */
    public Map<TimePoint, Long> stagesOf(List<TimePoint> points) {
        Map<TimePoint, Long> all = new LinkedHashMap<>();
        for (TimePoint point : points) {
            all.put(point, stages.getOrDefault(point, Stages.ALL));
        }
        return all;
    }

    MemoryUse use(FreedResource freed) {
        MemoryUse use = MemoryUse.NONE;
        for (Command command : commands) {
            use = use.or(command.use(freed));
        }
        return use;
    }
}
