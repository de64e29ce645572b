package org.bromo.device.queue;

import java.util.Map;
import org.bromo.device.handles.DebugLabel;
import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.handles.Message;
import org.jspecify.annotations.Nullable;

/**
 * The debug labels at one point of a queue's work. A region may span command buffers, so only the queue knows them.
 *
 * @param pipelines the debug names of the bound pipelines
 */
public record DebugLabelStack(
        @Nullable DebugLabel ofQueue, @Nullable DebugLabel ofCommands, Map<BindPoint, String> pipelines) {
    public static final DebugLabelStack NONE = new DebugLabelStack(null, null, Map.of());

    /** Returns the debug name of a bind point's pipeline, which is empty if it has none. */
    public String pipeline(BindPoint bindPoint) {
        return pipelines.getOrDefault(bindPoint, "");
    }

    public DebugLabelStack withoutPipelines() {
        return new DebugLabelStack(ofQueue, ofCommands, Map.of());
    }

    /** Gives the names of the pipelines that the following commands use. */
    public record PipelineChange(Map<BindPoint, String> pipelines) implements Command {
        @Override
        public void execute(Execution execution) {
            DebugLabelStack now = execution.labels();
            execution.setLabels(new DebugLabelStack(now.ofQueue, now.ofCommands, pipelines));
        }
    }

    /** Adds a label of the queue or, if the label is null, ends one of its regions. */
    public record QueueChange(@Nullable DebugLabel label) implements Command {
        @Override
        public void execute(Execution execution) {
            DebugLabelStack now = execution.labels();
            execution.setLabels(new DebugLabelStack(change(now.ofQueue, label), now.ofCommands, now.pipelines));
        }
    }

    /** Adds a label of a command buffer or, if the label is null, ends one of those regions. */
    public record CommandBufferChange(@Nullable DebugLabel label) implements Command {
        @Override
        public void execute(Execution execution) {
            DebugLabelStack now = execution.labels();
            execution.setLabels(new DebugLabelStack(now.ofQueue, change(now.ofCommands, label), now.pipelines));
        }
    }

    private static @Nullable DebugLabel change(@Nullable DebugLabel current, @Nullable DebugLabel label) {
        return label == null ? DebugLabel.afterEnd(current) : label.inside(current);
    }

    public Message message(String text, DispatchableObject subject) {
        return new Message(text, subject, DebugLabel.outermostFirst(ofQueue), DebugLabel.outermostFirst(ofCommands));
    }
}
