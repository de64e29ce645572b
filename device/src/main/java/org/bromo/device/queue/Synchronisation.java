package org.bromo.device.queue;

import org.bromo.device.sync.TimePoint;

/** Commands that order work. Memory is coherent and images have one layout, so stages and accesses do not matter. */
public final class Synchronisation {
    private Synchronisation() {}

    public record Barrier() implements Command {
        @Override
        public void execute(Execution execution) {
            execution.finish();
        }
    }

    public record Signal(TimePoint point) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.finish();
            execution.imports().push();
            point.signal();
        }
    }

    public record Wait(TimePoint point) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.await(point);
            execution.imports().pull();
        }
    }
}
