package org.bromo.device.commands;

import static org.lwjgl.vulkan.VK10.*;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_NOT_READY;
import static org.lwjgl.vulkan.VK10.VK_QUERY_RESULT_WAIT_BIT;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;
import static org.lwjgl.vulkan.VK10.VK_TIMEOUT;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.query.ActiveQueries;
import org.bromo.device.query.QueryPool;
import org.bromo.device.query.QueryPool.Range;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.resources.Buffer;
import org.bromo.device.structs.VkQueryPoolCreateInfo;
import org.bromo.device.sync.Monitor;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.rasterizer.state.Streams;
import org.jspecify.annotations.Nullable;

/** The commands for queries of samples, statistics, timestamps and the primitives of vertex streams. */
public final class QueryCommands {
    private QueryCommands() {}

    public static void vkCreateQueryPool(Device device, VkQueryPoolCreateInfo info, long allocator, long pPool) {
        Handles.publish(new QueryPool(device.monitor(), info), pPool);
    }

    public static void vkDestroyQueryPool(Device device, @Nullable QueryPool pool, long allocator) {
        VulkanObject.destroyIfAny(pool);
    }

    public static void vkResetQueryPool(Device device, QueryPool pool, int first, int count) {
        new Range(pool, first, count).reset();
    }

    public static int vkGetQueryPoolResults(
            Device device, QueryPool pool, int first, int count, long size, long pData, long stride, int flags) {
        Range range = new Range(pool, first, count);
        if (Long.compareUnsigned(range.bytes(stride, flags), size) > 0) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    "the results take " + range.bytes(stride, flags) + " bytes, but dataSize is " + size);
        }
        if ((flags & VK_QUERY_RESULT_WAIT_BIT) != 0) {
            device.monitor().await(range, Monitor.FOREVER);
        } else if (device.monitor().await(range, 0) == VK_TIMEOUT) {
            device.queues().polledInVain(pool.handle() + ((long) first << 32));
        }
        boolean ready = range.write(pData, stride, flags);
        if (ready) {
            device.queues().host().saw(range);
        }
        return device.monitor().unlessLost(ready ? VK_SUCCESS : VK_NOT_READY);
    }

    public static void vkCmdResetQueryPool(CommandBuffer commands, QueryPool pool, int first, int count) {
        commands.add(new ActiveQueries.Reset(new Range(pool, first, count)));
    }

    public static void vkCmdBeginQuery(CommandBuffer commands, QueryPool pool, int query, int flags) {
        vkCmdBeginQueryIndexedEXT(commands, pool, query, flags, 0);
    }

    public static void vkCmdBeginQueryIndexedEXT(
            CommandBuffer commands, QueryPool pool, int query, int flags, int index) {
        commands.add(
                pool.countsStream()
                        ? new ActiveQueries.BeginStream(pool, stream(pool, index))
                        : new ActiveQueries.Begin(pool, query));
    }

    public static void vkCmdEndQuery(CommandBuffer commands, QueryPool pool, int query) {
        vkCmdEndQueryIndexedEXT(commands, pool, query, 0);
    }

    public static void vkCmdEndQueryIndexedEXT(CommandBuffer commands, QueryPool pool, int query, int index) {
        commands.add(
                pool.countsStream()
                        ? new ActiveQueries.EndStream(pool, query, stream(pool, index))
                        : new ActiveQueries.End(pool, query));
    }

    private static int stream(QueryPool pool, int index) {
        if (index < 0 || index >= GeometryLayout.STREAMS) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "maxTransformFeedbackStreams is " + GeometryLayout.STREAMS);
        }
        return pool.countsMeshes() ? Streams.MESH : index;
    }

    public static void vkCmdWriteTimestamp(CommandBuffer commands, int stage, QueryPool pool, int query) {
        vkCmdWriteTimestamp2(commands, stage, pool, query);
    }

    public static void vkCmdWriteTimestamp2(CommandBuffer commands, long stage, QueryPool pool, int query) {
        commands.add(new ActiveQueries.Timestamp(pool, query));
    }

    public static void vkCmdCopyQueryPoolResults(
            CommandBuffer commands,
            QueryPool pool,
            int first,
            int count,
            Buffer buffer,
            long offset,
            long stride,
            int flags) {
        Range range = new Range(pool, first, count);
        commands.beginTransfer("vkCmdCopyQueryPoolResults", null, buffer);
        commands.addRegion(new ActiveQueries.Copy(
                range, commands.address(buffer, offset, range.bytes(stride, flags)), stride, flags));
    }
}
