package org.bromo.device.transfer;

import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.pipeline.jdk.Native;

/** The queue's commands that write to buffers. Their addresses were checked when they were recorded. */
public final class BufferTransfers {
    private BufferTransfers() {}

    public record Copy(long from, long to, long bytes) implements Command {
        @Override
        public void execute(Execution execution) {
            Native.copy(from, to, bytes);
        }
    }

    public record Update(byte[] data, long to) implements Command {
        @Override
        public void execute(Execution execution) {
            Native.write(data, 0, to, data.length);
        }
    }

    /** Fills a range, whose size is a multiple of four, with one word. */
    public record Fill(long to, long bytes, int word) implements Command {
        private static final long LARGEST_STEP = 16 << 10;

        /** Copies the filled part onwards, in steps that stay in the cache: that is quick even when interpreted. */
        @Override
        public void execute(Execution execution) {
            if (bytes == 0) {
                return;
            }
            Native.putInt(to, word);
            for (long done = Integer.BYTES; done < bytes; ) {
                long step = Math.min(Math.min(done, LARGEST_STEP), bytes - done);
                Native.copy(to, to + done, step);
                done += step;
            }
        }
    }
}
