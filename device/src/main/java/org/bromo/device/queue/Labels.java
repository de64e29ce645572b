package org.bromo.device.queue;

import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.handles.Label;
import org.bromo.device.handles.Message;
import org.jspecify.annotations.Nullable;

/** The debug labels at one point of a queue's work. A region may span command buffers, so only the queue knows them. */
public record Labels(@Nullable Label ofQueue, @Nullable Label ofCommands) {
    static final Labels NONE = new Labels(null, null);

    /** Adds a label or, without one, ends a region. */
    public record Change(boolean ofQueue, @Nullable Label label) implements Command {
        @Override
        public void execute(Execution execution) {
            Labels now = execution.labels();
            execution.setLabels(
                    ofQueue
                            ? new Labels(applyTo(now.ofQueue), now.ofCommands)
                            : new Labels(now.ofQueue, applyTo(now.ofCommands)));
        }

        private @Nullable Label applyTo(@Nullable Label current) {
            return label == null ? Label.afterEnd(current) : label.inside(current);
        }
    }

    public Message message(String text, DispatchableObject subject) {
        return new Message(text, subject, Label.outermostFirst(ofQueue), Label.outermostFirst(ofCommands));
    }
}
