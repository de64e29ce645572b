package org.bromo.device.query;

import java.util.concurrent.atomic.AtomicLong;
import org.bromo.device.query.QueryPool.Range;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;

/** The queue's work on queries. */
public final class Queries {
    private Queries() {}

    public record Reset(Range range) implements Command {
        @Override
        public void execute(Execution execution) {
            range.reset();
        }
    }

    public record BeginOcclusion() implements Command {
        @Override
        public void execute(Execution execution) {
            execution.beginOcclusion();
        }
    }

    public record EndOcclusion(QueryPool pool, int query) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.afterDraws(new Count(new Range(pool, query, execution.viewCount()), execution.endOcclusion()));
        }
    }

    private record Count(Range range, AtomicLong samples) implements Command {
        @Override
        public void execute(Execution execution) {
            range.complete(samples.get());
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
