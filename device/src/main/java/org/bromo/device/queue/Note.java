package org.bromo.device.queue;

import java.util.List;
import org.bromo.device.hazards.Barrier;
import org.bromo.device.resources.Resource;
import org.bromo.device.sync.TimePoint;
import org.bromo.pipeline.host.Settings;
import org.jspecify.annotations.Nullable;

/**
 * A command that does nothing but tell the sanitizer what Bromo itself has no use for, such as a barrier's masks. Notes
 * are recorded only under {@code BROMO_CHECK}.
 */
public sealed interface Note extends Command {
    boolean ARE_RECORDED = Settings.current().check();

    @Override
    default void execute(Execution execution) {
        execution.observer().noted(this, execution);
    }

    /**
     * The barriers of one command, or of one boundary of a subpass.
     *
     * @param events the events that the command has waited for
     * @param isCommand whether it counts as a barrier in the names of findings
     */
    record Dependency(List<Barrier> barriers, List<TimePoint> events, boolean isCommand) implements Note {}

    /** A command has set or reset an event. */
    record EventChange(TimePoint point) implements Note {}

    /** A render pass takes an attachment from {@code VK_IMAGE_LAYOUT_UNDEFINED}. */
    record UndefinedLayout(Barrier.Transition transition) implements Note {}

    /** The next rendering resumes one that was suspended. */
    record Resumption() implements Note {}

    /** A transfer command with this name begins, whose regions follow. */
    record Transfer(String name, @Nullable Resource from, Resource to) implements Note {}

    /** A command has carried out one region of the latest transfer. */
    record Region(Command command) implements Note {}

    /** A command with this name begins, which builds, copies or measures acceleration structures. */
    record StructureCommand(String name) implements Note {}

    /** A marker, a counter or a serialised structure is written, for which hazards are not looked for. */
    record Written(long address, long bytes) implements Note {}

    /** Transform feedback has begun. */
    record Capture() implements Note {}
}
