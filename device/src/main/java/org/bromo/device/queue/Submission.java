package org.bromo.device.queue;

import java.util.List;
import org.bromo.device.memory.FreedResource;
import org.bromo.device.memory.MemoryUse;
import org.bromo.device.sync.TimePoint;

/**
 * One batch of work for the queue. Its commands start once all the waits are over, and the signals follow when they
 * have ended (Vulkan, "Queue Submission").
 */
public record Submission(List<TimePoint> waits, List<Command> commands, List<TimePoint> signals) {
    MemoryUse use(FreedResource freed) {
        MemoryUse use = MemoryUse.NONE;
        for (Command command : commands) {
            use = use.or(command.use(freed));
        }
        return use;
    }
}
