package org.bromo.device.indirect;

import org.bromo.device.handles.Handles;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.device.recording.BoundState;
import org.bromo.device.structs.VkGeneratedCommandsInfoEXT;
import org.bromo.pipeline.shader.Shader;
import org.jspecify.annotations.Nullable;

/**
 * A recorded {@code vkCmdExecuteGeneratedCommandsEXT}. It holds device addresses, which are looked up only when it runs.
 *
 * @param bound the state that each run starts from, which nothing changes
 * @param shader the shader that a time-out names if it comes between two sequences
 * @param countAddress the device address of the number of sequences, or 0 if there are {@code maxSequenceCount}
 */
public record GeneratedCommands(
        IndirectCommandsLayout layout,
        @Nullable IndirectExecutionSet set,
        BoundState bound,
        Shader shader,
        long streamAddress,
        long streamBytes,
        long countAddress,
        long maxSequenceCount,
        long maxDrawCount)
        implements Command {

    public static GeneratedCommands of(VkGeneratedCommandsInfoEXT info, BoundState current) {
        IndirectCommandsLayout layout = Handles.get(info.indirectCommandsLayout(), IndirectCommandsLayout.class);
        IndirectExecutionSet set = Handles.optional(info.indirectExecutionSet(), IndirectExecutionSet.class);
        BoundState bound = current.copy(layout.bindPoint());
        if (set != null) {
            set.bindInitial(bound);
        }
        return new GeneratedCommands(
                layout,
                set,
                bound,
                bound.mainShader(layout.bindPoint()),
                info.indirectAddress(),
                info.indirectAddressSize(),
                info.sequenceCountAddress(),
                Integer.toUnsignedLong(info.maxSequenceCount()),
                Integer.toUnsignedLong(info.maxDrawCount()));
    }

    @Override
    public void execute(Execution execution) {
        if (!execution.isSkipping()) {
            new Sequencer(this, execution).run();
        }
    }
}
