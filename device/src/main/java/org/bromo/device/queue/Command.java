package org.bromo.device.queue;

/**
 * One step of work for the queue's thread. Whatever it throws loses the device. Implementations are records, not
 * lambdas: linking a lambda costs a new JVM milliseconds.
 */
public interface Command {
    void execute(Execution execution);
}
