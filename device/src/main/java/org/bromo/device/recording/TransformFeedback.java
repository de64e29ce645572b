package org.bromo.device.recording;

import java.util.List;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Feedback;

/**
 * The queue's commands for transform feedback. A counter holds how many bytes of its binding are filled. An array of
 * counters has an address for each binding, or zero where the binding has no counter.
 */
public final class TransformFeedback {
    private TransformFeedback() {}

    public record Begin(List<BufferRange> buffers, long[] counters) implements Command {
        @Override
        public void execute(Execution execution) {
            Feedback feedback = new Feedback();
            for (int i = 0; i < counters.length; i++) {
                long position = counters[i] == 0 ? 0 : read(execution, counters[i]);
                feedback.bind(i, buffers.get(i).address(), buffers.get(i).size(), position);
            }
            execution.setStreams(execution.streams().with(feedback));
        }
    }

    public record End(long[] counters) implements Command {
        @Override
        public void execute(Execution execution) {
            Feedback feedback = execution.streams().feedback();
            execution.setStreams(execution.streams().with(null));
            for (int i = 0; feedback != null && i < counters.length; i++) {
                if (counters[i] != 0) {
                    execution.afterDraws(new Count(feedback, i, counters[i]));
                }
            }
        }
    }

    private record Count(Feedback feedback, int buffer, long counter) implements Command {
        @Override
        public void execute(Execution execution) {
            Native.putInt(counter, (int) feedback.position(buffer));
        }
    }

    /**
     * Draws as many vertices as a counter has bytes for, past an offset.
     *
     * @param bound a draw that lacks only its number of vertices
     */
    public record CountedDraw(Draw bound, long counter, long offset, long stride) implements Command {
        @Override
        public void execute(Execution execution) {
            long count = stride == 0 ? 0 : Math.max(read(execution, counter) - offset, 0) / stride;
            execution.draw(new Draw(
                    bound.state(),
                    bound.buffers(),
                    null,
                    0,
                    (int) count,
                    0,
                    bound.firstInstance(),
                    bound.instanceCount(),
                    0));
        }
    }

    private static long read(Execution execution, long counter) {
        execution.catchUp();
        return Integer.toUnsignedLong(Native.getInt(counter));
    }
}
