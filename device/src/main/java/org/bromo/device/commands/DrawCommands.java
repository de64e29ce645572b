package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_WHOLE_SIZE;

import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.recording.Draws;
import org.bromo.device.resources.Buffer;
import org.bromo.device.structs.VkDispatchIndirectCommand;

/** Draws and dispatches. */
public final class DrawCommands {
    private DrawCommands() {}

    public static void vkCmdDraw(CommandBuffer commands, int count, int instances, int first, int firstInstance) {
        commands.add(new Draws.Direct(commands.graphics().draw(false, first, count, 0, firstInstance, instances)));
    }

    public static void vkCmdDrawIndexed(
            CommandBuffer commands, int count, int instances, int first, int offset, int firstInstance) {
        commands.add(new Draws.Direct(commands.graphics().draw(true, first, count, offset, firstInstance, instances)));
    }

    public static void vkCmdDrawIndirect(CommandBuffer commands, Buffer buffer, long offset, int count, int stride) {
        indirect(commands, false, buffer, offset, 0, count, stride);
    }

    public static void vkCmdDrawIndexedIndirect(
            CommandBuffer commands, Buffer buffer, long offset, int count, int stride) {
        indirect(commands, true, buffer, offset, 0, count, stride);
    }

    public static void vkCmdDrawIndirectCount(
            CommandBuffer commands, Buffer buffer, long offset, Buffer counts, long countOffset, int max, int stride) {
        indirect(commands, false, buffer, offset, commands.address(counts, countOffset, Integer.BYTES), max, stride);
    }

    public static void vkCmdDrawIndexedIndirectCount(
            CommandBuffer commands, Buffer buffer, long offset, Buffer counts, long countOffset, int max, int stride) {
        indirect(commands, true, buffer, offset, commands.address(counts, countOffset, Integer.BYTES), max, stride);
    }

    private static void indirect(
            CommandBuffer commands,
            boolean indexed,
            Buffer buffer,
            long offset,
            long countAddress,
            int max,
            int stride) {
        commands.add(new Draws.Indirect(
                commands.graphics().draw(indexed, 0, 0, 0, 0, 0),
                commands.use(buffer, offset, VK_WHOLE_SIZE),
                Integer.toUnsignedLong(stride),
                countAddress,
                Integer.toUnsignedLong(max)));
    }

    public static void vkCmdDispatch(CommandBuffer commands, int x, int y, int z) {
        vkCmdDispatchBase(commands, 0, 0, 0, x, y, z);
    }

    public static void vkCmdDispatchBase(CommandBuffer commands, int baseX, int baseY, int baseZ, int x, int y, int z) {
        commands.add(new Draws.Compute(commands.computeShader(), new int[] {baseX, baseY, baseZ}, new int[] {x, y, z}));
    }

    public static void vkCmdDispatchIndirect(CommandBuffer commands, Buffer buffer, long offset) {
        long address = commands.address(buffer, offset, VkDispatchIndirectCommand.SIZE);
        commands.add(new Draws.IndirectCompute(commands.computeShader(), address));
    }
}
