package org.bromo.rasterizer.state;

import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_CLIPPING_PRIMITIVES_BIT;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/** The counters of one pipeline statistics query. Workers add to them once for each chunk, batch or task. */
public final class Statistics {
    /** How many counters {@code VkQueryPipelineStatisticFlagBits} has, with those of task and mesh shaders. */
    public static final int KINDS = 13;

    private final AtomicLongArray counters = new AtomicLongArray(KINDS);
    private final List<Statistics> overlapping;

    public Statistics() {
        this(List.of());
    }

    /** Makes counters that pass all that is added on to those of several queries. */
    public Statistics(Collection<Statistics> overlapping) {
        this.overlapping = List.copyOf(overlapping);
    }

    /** Adds to the counter of one {@code VkQueryPipelineStatisticFlagBits}. */
    public void add(int statistic, long amount) {
        counters.addAndGet(Integer.numberOfTrailingZeros(statistic), amount);
        for (int i = 0; i < overlapping.size(); i++) {
            overlapping.get(i).add(statistic, amount);
        }
    }

    /**
     * Counts primitives that reach clipping. Vulkan's "Pipeline Statistics Queries" lets those that clipping drops
     * count as its output too.
     */
    public void addClipped(long primitives) {
        add(VK_QUERY_PIPELINE_STATISTIC_CLIPPING_INVOCATIONS_BIT, primitives);
        add(VK_QUERY_PIPELINE_STATISTIC_CLIPPING_PRIMITIVES_BIT, primitives);
    }

    public long get(int statistic) {
        return counters.get(Integer.numberOfTrailingZeros(statistic));
    }
}
