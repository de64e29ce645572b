package org.bromo.device.query;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_QUERY_TYPE_OCCLUSION;
import static org.lwjgl.vulkan.VK10.VK_QUERY_TYPE_PIPELINE_STATISTICS;

import java.util.concurrent.atomic.AtomicLong;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.query.QueryPool.Range;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.Streams;
import org.jspecify.annotations.Nullable;

/**
 * The queue's commands for queries (Vulkan, "Query Operation"). One query of each type and stream can be active, or
 * any number for statistics. A query stays active through secondary command buffers.
 */
public final class ActiveQueries {
    private ActiveQueries() {}

    public record Reset(Range range) implements Command {
        @Override
        public void execute(Execution execution) {
            range.reset();
        }
    }

    /** Keeps {@link Begin} and {@link End} from taking a query of another type for one of statistics. */
    private static void requireSamplesOrStatistics(int type) {
        if (type != VK_QUERY_TYPE_OCCLUSION && type != VK_QUERY_TYPE_PIPELINE_STATISTICS) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "a query of type " + type + " cannot be begun or ended");
        }
    }

    public record Begin(QueryPool pool, int query) implements Command {
        public Begin {
            requireSamplesOrStatistics(pool.type());
        }

        @Override
        public void execute(Execution execution) {
            if (pool.type() == VK_QUERY_TYPE_OCCLUSION) {
                execution.countSamples(new AtomicLong());
            } else {
                execution.beginStatistics(this);
            }
        }
    }

    public record End(QueryPool pool, int query) implements Command {
        public End {
            requireSamplesOrStatistics(pool.type());
        }

        @Override
        public void execute(Execution execution) {
            Range range = new Range(pool, query, execution.viewCount());
            execution.afterDraws(
                    pool.type() == VK_QUERY_TYPE_OCCLUSION
                            ? new SampleResult(range, execution.countSamples(null))
                            : new StatisticsResult(range, execution.endStatistics(new Begin(pool, query))));
        }
    }

    /** A query that never began has counted nothing. */
    private record SampleResult(Range range, @Nullable AtomicLong samples) implements Command {
        @Override
        public void execute(Execution execution) {
            range.complete(samples == null ? 0 : samples.get());
        }
    }

    private record StatisticsResult(Range range, @Nullable Statistics counters) implements Command {
        @Override
        public void execute(Execution execution) {
            int wanted = range.pool().statistics();
            long[] values = new long[Integer.bitCount(wanted)];
            for (int i = 0; counters != null && wanted != 0; i++, wanted &= wanted - 1) {
                values[i] = counters.get(Integer.lowestOneBit(wanted));
            }
            range.complete(values);
        }
    }

    public record BeginStream(QueryPool pool, int stream) implements Command {
        @Override
        public void execute(Execution execution) {
            Streams.Counts counts = new Streams.Counts(new AtomicLong(), new AtomicLong());
            execution.setStreams(execution.streams().with(stream, pool.countsFeedback(), counts));
        }
    }

    public record EndStream(QueryPool pool, int query, int stream) implements Command {
        @Override
        public void execute(Execution execution) {
            Streams streams = execution.streams();
            execution.setStreams(streams.with(stream, pool.countsFeedback(), null));
            execution.afterDraws(new StreamResult(
                    new Range(pool, query, execution.viewCount()), streams.counts(stream, pool.countsFeedback())));
        }
    }

    private record StreamResult(Range range, Streams.@Nullable Counts counts) implements Command {
        @Override
        public void execute(Execution execution) {
            if (counts == null) {
                range.complete();
            } else if (range.pool().countsFeedback()) {
                range.complete(counts.written().get(), counts.arrived().get());
            } else {
                range.complete(counts.arrived().get());
            }
        }
    }

    public record Timestamp(QueryPool pool, int query) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.finish();
            new Range(pool, query, execution.viewCount()).complete(System.nanoTime());
        }
    }

    /** Every earlier query has ended by now, so {@code VK_QUERY_RESULT_WAIT_BIT} has nothing to wait for. */
    public record Copy(Range range, long to, long stride, int flags) implements Command {
        @Override
        public void execute(Execution execution) {
            range.write(to, stride, flags);
        }
    }
}
