package org.bromo.device.queue;

import org.bromo.device.handles.DebugLabel;
import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.handles.Message;
import org.jspecify.annotations.Nullable;

/** The debug labels at one point of a queue's work. A region may span command buffers, so only the queue knows them. */
public record DebugLabelStack(
        @Nullable DebugLabel ofQueue, @Nullable DebugLabel ofCommands) {
    static final DebugLabelStack NONE = new DebugLabelStack(null, null);

    /** Adds a label or, without one, ends a region. */
    public record Change(boolean ofQueue, @Nullable DebugLabel label) implements Command {
        @Override
        public void execute(Execution execution) {
            DebugLabelStack now = execution.labels();
            execution.setLabels(
                    ofQueue
                            ? new DebugLabelStack(applyTo(now.ofQueue), now.ofCommands)
                            : new DebugLabelStack(now.ofQueue, applyTo(now.ofCommands)));
        }

        private @Nullable DebugLabel applyTo(@Nullable DebugLabel current) {
            return label == null ? DebugLabel.afterEnd(current) : label.inside(current);
        }
    }

    public Message message(String text, DispatchableObject subject) {
        return new Message(text, subject, DebugLabel.outermostFirst(ofQueue), DebugLabel.outermostFirst(ofCommands));
    }
}
