package org.bromo.device.query;

import static org.lwjgl.vulkan.EXTMeshShader.VK_QUERY_TYPE_MESH_PRIMITIVES_GENERATED_EXT;
import static org.lwjgl.vulkan.EXTPrimitivesGeneratedQuery.VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT;
import static org.lwjgl.vulkan.EXTTransformFeedback.VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR;
import static org.lwjgl.vulkan.KHRRayTracingMaintenance1.VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_BOTTOM_LEVEL_POINTERS_KHR;
import static org.lwjgl.vulkan.KHRRayTracingMaintenance1.VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SIZE_KHR;
import static org.lwjgl.vulkan.VK10.*;

import java.util.Arrays;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.structs.VkQueryPoolCreateInfo;
import org.bromo.device.sync.Monitor;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.state.Statistics;

/** A {@code VkQueryPool}, which holds the results of queries of one type. The device's monitor guards them. */
public final class QueryPool extends VulkanObject {
    private final Monitor monitor;
    private final int type;
    private final int statistics;
    private final int valuesPerQuery;
    private final long[] values;
    private final boolean[] available;

    public QueryPool(Monitor monitor, VkQueryPoolCreateInfo info) {
        this.monitor = monitor;
        type = info.queryType();
        if ((type < VK_QUERY_TYPE_OCCLUSION || type > VK_QUERY_TYPE_TIMESTAMP)
                && !countsStream()
                && !measuresStructures()) {
            throw new VulkanException(VK_ERROR_FEATURE_NOT_PRESENT, "Bromo does not support query type " + type);
        }
        boolean several = type == VK_QUERY_TYPE_PIPELINE_STATISTICS;
        statistics = several ? info.pipelineStatistics() : 0;
        if (statistics >>> Statistics.KINDS != 0) {
            throw new VulkanException(
                    VK_ERROR_FEATURE_NOT_PRESENT,
                    "Bromo does not count all of the statistics 0x" + Integer.toHexString(statistics));
        }
        valuesPerQuery = several ? Integer.bitCount(statistics) : countsFeedback() ? 2 : 1;
        values = new long[Math.multiplyExact(info.queryCount(), valuesPerQuery)];
        available = new boolean[info.queryCount()];
    }

    public int type() {
        return type;
    }

    /** Whether its queries count the primitives of a vertex stream. */
    public boolean countsStream() {
        return countsFeedback() || type == VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT || countsMeshes();
    }

    private boolean measuresStructures() {
        return type == VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR
                || type == VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR
                || type == VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_BOTTOM_LEVEL_POINTERS_KHR
                || type == VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SIZE_KHR;
    }

    public boolean countsMeshes() {
        return type == VK_QUERY_TYPE_MESH_PRIMITIVES_GENERATED_EXT;
    }

    boolean countsFeedback() {
        return type == VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT;
    }

    int statistics() {
        return statistics;
    }

    /** A range of consecutive queries. As a condition, it holds once all of them are available. */
    public record Range(QueryPool pool, int first, int count) implements Monitor.Condition {
        public Range {
            if (first < 0 || count < 0 || first > pool.available.length - count) {
                throw new VulkanException(
                        VK_ERROR_UNKNOWN,
                        count + " queries from " + first + " lie outside a pool of " + pool.available.length);
            }
        }

        @Override
        public boolean holds() {
            for (int i = first; i < first + count; i++) {
                if (!pool.available[i]) {
                    return false;
                }
            }
            return true;
        }

        public void reset() {
            set(false);
        }

        /**
         * Makes the queries available. With multiview a query takes one slot for each view, and the first may hold the
         * whole result (Vulkan, "Query Operation").
         */
        public void complete(long... result) {
            set(true, result);
        }

        private void set(boolean availability, long... result) {
            synchronized (pool.monitor) {
                Arrays.fill(pool.available, first, first + count, availability);
                int start = first * pool.valuesPerQuery;
                Arrays.fill(pool.values, start, start + count * pool.valuesPerQuery, 0);
                System.arraycopy(result, 0, pool.values, start, Math.min(result.length, pool.valuesPerQuery));
                pool.monitor.wake();
            }
        }

        /** Returns how many bytes {@link #write} spans. */
        public long bytes(long stride, int flags) {
            int values = pool.valuesPerQuery + ((flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0 ? 1 : 0);
            return count == 0 ? 0 : Math.multiplyExact(stride, count - 1L) + (long) values * width(flags);
        }

        /** Writes results as {@code VkQueryResultFlags} ask, and returns whether all were available. */
        public boolean write(long address, long stride, int flags) {
            int width = width(flags);
            int values = pool.valuesPerQuery;
            synchronized (pool.monitor) {
                for (int i = 0; i < count; i++) {
                    boolean ready = pool.available[first + i];
                    boolean wanted = ready || (flags & VK_QUERY_RESULT_PARTIAL_BIT) != 0;
                    for (int j = 0; wanted && j < values; j++) {
                        put(address + stride * i + (long) width * j, width, pool.values[(first + i) * values + j]);
                    }
                    if ((flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0) {
                        put(address + stride * i + (long) width * values, width, ready ? 1 : 0);
                    }
                }
                return holds();
            }
        }
    }

    private static int width(int flags) {
        return (flags & VK_QUERY_RESULT_64_BIT) != 0 ? Long.BYTES : Integer.BYTES;
    }

    private static void put(long address, int width, long value) {
        if (width == Long.BYTES) {
            Native.putLong(address, value);
        } else {
            Native.putInt(address, (int) value);
        }
    }
}
