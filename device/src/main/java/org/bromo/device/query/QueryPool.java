package org.bromo.device.query;

import static org.lwjgl.vulkan.VK10.*;

import java.util.Arrays;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.sync.Monitor;
import org.bromo.pipeline.host.Native;

/** Occlusion or timestamp queries: one value each, guarded by the device's monitor. */
public final class QueryPool extends VulkanObject {
    private final Monitor monitor;
    private final long[] values;
    private final boolean[] available;

    public QueryPool(Monitor monitor, int count) {
        this.monitor = monitor;
        values = new long[count];
        available = new boolean[count];
    }

    /** Consecutive queries. As a condition, it holds once all of them are available. */
    public record Range(QueryPool pool, int first, int count) implements Monitor.Condition {
        public Range {
            if (first < 0 || count < 0 || first > pool.values.length - count) {
                throw new VulkanException(
                        VK_ERROR_UNKNOWN,
                        count + " queries from " + first + " lie outside a pool of " + pool.values.length);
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
            set(false, 0);
        }

        /** With several views a query takes one slot for each; Vulkan lets the first hold the whole result. */
        public void complete(long value) {
            set(true, value);
        }

        private void set(boolean availability, long value) {
            synchronized (pool.monitor) {
                Arrays.fill(pool.available, first, first + count, availability);
                for (int i = 0; i < count; i++) {
                    pool.values[first + i] = i == 0 ? value : 0;
                }
                pool.monitor.wake();
            }
        }

        /** How many bytes {@link #write} spans. */
        public long bytes(long stride, int flags) {
            int values = (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0 ? 2 : 1;
            return count == 0 ? 0 : Math.multiplyExact(stride, count - 1L) + (long) values * width(flags);
        }

        /** Writes results as {@code VkQueryResultFlags} ask, and returns whether all were available. */
        public boolean write(long address, long stride, int flags) {
            int width = width(flags);
            synchronized (pool.monitor) {
                for (int i = 0; i < count; i++) {
                    boolean ready = pool.available[first + i];
                    if (ready || (flags & VK_QUERY_RESULT_PARTIAL_BIT) != 0) {
                        put(address + stride * i, width, pool.values[first + i]);
                    }
                    if ((flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0) {
                        put(address + stride * i + width, width, ready ? 1 : 0);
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
