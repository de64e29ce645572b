package org.bromo.device.recording;

import static org.lwjgl.vulkan.VK10.VK_ERROR_DEVICE_LOST;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.memory.FreedResource;
import org.bromo.device.memory.MemoryUse;
import org.bromo.device.memory.ReachedImports;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;

/**
 * The contents of a command buffer, from one begin to its end. A reset starts a new one, so it never disturbs the queue.
 *
 * <p>Commands hold plain addresses. That is safe because a recording runs only while all that it uses is still there.
 */
public final class Recording implements Command {
    private List<Command> commands = new ArrayList<>();
    private final References references = new References();
    private int result = VK_SUCCESS;

    void add(Command command) {
        if (result == VK_SUCCESS) {
            commands.add(command);
        }
    }

    References references() {
        return references;
    }

    @Override
    public MemoryUse use(FreedResource freed) {
        return references.use(freed);
    }

    @Override
    public void reach(ReachedImports imports) {
        references.reach(imports);
    }

    /**
     * Marks the recording as failed and drops its commands. It will never run, and they may be what has filled the
     * heap.
     */
    void fail(int failure) {
        commands = List.of();
        result = failure;
    }

    public int result() {
        return result;
    }

    @Override
    public void execute(Execution execution) {
        if (result != VK_SUCCESS) {
            throw new VulkanException(
                    VK_ERROR_DEVICE_LOST, "a command buffer was submitted after its recording failed");
        }
        if (references.anyIsReleased()) {
            throw new VulkanException(
                    VK_ERROR_DEVICE_LOST,
                    "a command buffer was submitted after memory, a view or a descriptor set that it uses was freed");
        }
        for (int i = 0; i < commands.size() && !execution.isLost(); i++) {
            Command command = commands.get(i);
            command.execute(execution);
            execution.observer().commandEnded(command, execution.labels());
        }
    }
}
