package org.bromo.device.commands;

import static org.lwjgl.vulkan.EXTConditionalRendering.VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT;
import static org.lwjgl.vulkan.VK10.VK_WHOLE_SIZE;

import org.bromo.device.handles.Handles;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.recording.Draws;
import org.bromo.device.resources.Buffer;
import org.bromo.device.structs.VkConditionalRenderingBeginInfoEXT;
import org.bromo.device.structs.VkDispatchIndirectCommand;
import org.bromo.device.structs.VkMultiDrawIndexedInfoEXT;
import org.bromo.device.structs.VkMultiDrawInfoEXT;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.state.Draw;

/** Records draws and dispatches, and the conditional rendering that can skip them. */
public final class DrawCommands {
    private DrawCommands() {}

    public static void vkCmdDraw(CommandBuffer commands, int count, int instances, int first, int firstInstance) {
        commands.add(new Draws.Direct(commands.graphics().draw(first, count, firstInstance, instances, 0)));
    }

    public static void vkCmdDrawIndexed(
            CommandBuffer commands, int count, int instances, int first, int offset, int firstInstance) {
        commands.add(
                new Draws.Direct(commands.graphics().drawIndexed(first, count, offset, firstInstance, instances, 0)));
    }

    public static void vkCmdDrawMultiEXT(
            CommandBuffer commands, int count, long pDraws, int instances, int firstInstance, int stride) {
        for (int i = 0; i < count; i++) {
            VkMultiDrawInfoEXT draw = new VkMultiDrawInfoEXT(pDraws + i * Integer.toUnsignedLong(stride));
            commands.add(new Draws.Direct(
                    commands.graphics().draw(draw.firstVertex(), draw.vertexCount(), firstInstance, instances, i)));
        }
    }

    public static void vkCmdDrawMultiIndexedEXT(
            CommandBuffer commands,
            int count,
            long pDraws,
            int instances,
            int firstInstance,
            int stride,
            long pOffset) {
        for (int i = 0; i < count; i++) {
            var draw = new VkMultiDrawIndexedInfoEXT(pDraws + i * Integer.toUnsignedLong(stride));
            int offset = pOffset == 0 ? draw.vertexOffset() : Native.getInt(pOffset);
            commands.add(new Draws.Direct(commands.graphics()
                    .drawIndexed(draw.firstIndex(), draw.indexCount(), offset, firstInstance, instances, i)));
        }
    }

    public static void vkCmdDrawIndirect(CommandBuffer commands, Buffer buffer, long offset, int count, int stride) {
        indirect(commands, commands.graphics().indirectDraw(), buffer, offset, 0, count, stride);
    }

    public static void vkCmdDrawIndexedIndirect(
            CommandBuffer commands, Buffer buffer, long offset, int count, int stride) {
        indirect(commands, commands.graphics().indexedIndirectDraw(), buffer, offset, 0, count, stride);
    }

    public static void vkCmdDrawIndirectCount(
            CommandBuffer commands, Buffer buffer, long offset, Buffer counts, long countOffset, int max, int stride) {
        long countAddress = commands.address(counts, countOffset, Integer.BYTES);
        indirect(commands, commands.graphics().indirectDraw(), buffer, offset, countAddress, max, stride);
    }

    public static void vkCmdDrawIndexedIndirectCount(
            CommandBuffer commands, Buffer buffer, long offset, Buffer counts, long countOffset, int max, int stride) {
        long countAddress = commands.address(counts, countOffset, Integer.BYTES);
        indirect(commands, commands.graphics().indexedIndirectDraw(), buffer, offset, countAddress, max, stride);
    }

    public static void vkCmdDrawMeshTasksEXT(CommandBuffer commands, int x, int y, int z) {
        commands.add(new Draws.Direct(
                Draw.ofWorkgroups(commands.graphics().indirectDraw().state(), x, y, z, 0)));
    }

    public static void vkCmdDrawMeshTasksIndirectEXT(
            CommandBuffer commands, Buffer buffer, long offset, int count, int stride) {
        indirect(commands, commands.graphics().indirectDraw(), buffer, offset, 0, count, stride);
    }

    public static void vkCmdDrawMeshTasksIndirectCountEXT(
            CommandBuffer commands, Buffer buffer, long offset, Buffer counts, long countOffset, int max, int stride) {
        vkCmdDrawIndirectCount(commands, buffer, offset, counts, countOffset, max, stride);
    }

    private static void indirect(
            CommandBuffer commands, Draw bound, Buffer buffer, long offset, long countAddress, int max, int stride) {
        commands.add(new Draws.Indirect(
                bound,
                commands.use(buffer, offset, VK_WHOLE_SIZE),
                Integer.toUnsignedLong(stride),
                countAddress,
                Integer.toUnsignedLong(max)));
    }

    public static void vkCmdBeginConditionalRenderingEXT(
            CommandBuffer commands, VkConditionalRenderingBeginInfoEXT info) {
        long address = commands.address(Handles.get(info.buffer(), Buffer.class), info.offset(), Integer.BYTES);
        commands.add(
                new Draws.BeginCondition(address, (info.flags() & VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT) != 0));
    }

    public static void vkCmdEndConditionalRenderingEXT(CommandBuffer commands) {
        commands.add(new Draws.EndCondition());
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
