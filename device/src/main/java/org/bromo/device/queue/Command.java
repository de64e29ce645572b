package org.bromo.device.queue;

import org.bromo.device.memory.FreedResource;
import org.bromo.device.memory.MemoryUse;
import org.bromo.device.memory.ReachedImports;

/**
 * One step of work for the queue's thread. Whatever it throws loses the device. Implementations are records, not
 * lambdas: linking a lambda costs a new JVM milliseconds.
 */
public interface Command {
    void execute(Execution execution);

    /**
     * Says how the command may use something that the application frees. The queue asks only the commands of a
     * submission, so a recording answers for all that it holds.
     */
    default MemoryUse use(FreedResource freed) {
        return MemoryUse.NONE;
    }

    /** Adds the imported memory that the command can reach. As with {@link #use}, a recording answers for all. */
    default void reach(ReachedImports imports) {}
}
