package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.VK_WHOLE_SIZE;

import org.bromo.device.handles.Handles;
import org.bromo.device.pipelines.VertexInput;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.resources.Buffer;
import org.bromo.device.structs.VkVertexInputAttributeDescription2EXT;
import org.bromo.device.structs.VkVertexInputBindingDescription2EXT;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** Binds index and vertex buffers, and sets the vertex input. A null buffer is an empty one, so it reads as zeros. */
public final class VertexCommands {
    private VertexCommands() {}

    public static void vkCmdBindIndexBuffer(CommandBuffer commands, @Nullable Buffer buffer, long offset, int type) {
        vkCmdBindIndexBuffer2(commands, buffer, offset, VK_WHOLE_SIZE, type);
    }

    public static void vkCmdBindIndexBuffer2(
            CommandBuffer commands, @Nullable Buffer buffer, long offset, long size, int type) {
        commands.graphics().bindIndices(commands.use(buffer, offset, size), type);
    }

    public static void vkCmdBindVertexBuffers(
            CommandBuffer commands, int first, int count, long pBuffers, long pOffsets) {
        vkCmdBindVertexBuffers2(commands, first, count, pBuffers, pOffsets, 0, 0);
    }

    public static void vkCmdBindVertexBuffers2(
            CommandBuffer commands, int first, int count, long pBuffers, long pOffsets, long pSizes, long pStrides) {
        for (int i = 0; i < count; i++) {
            long element = (long) Long.BYTES * i;
            Buffer buffer = Handles.optional(Native.getLong(pBuffers + element), Buffer.class);
            long size = pSizes == 0 ? VK_WHOLE_SIZE : Native.getLong(pSizes + element);
            commands.graphics().bindVertices(first + i, commands.use(buffer, Native.getLong(pOffsets + element), size));
            if (pStrides != 0) {
                commands.graphics().setStride(first + i, (int) Native.getLong(pStrides + element));
            }
        }
    }

    public static void vkCmdSetVertexInputEXT(
            CommandBuffer commands,
            int bindingCount,
            VkVertexInputBindingDescription2EXT bindings,
            int attributeCount,
            VkVertexInputAttributeDescription2EXT attributes) {
        VertexInput.read(commands.graphics().changeVertexInput(), bindingCount, bindings, attributeCount, attributes);
    }
}
