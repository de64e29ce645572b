package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.run.Frame;

/** A batch's lanes, divided by the triangle that they come from, and by sample if each has its own invocation. */
final class Segments {
    private final int[] starts = new int[Frame.BATCH + 2];
    private final int[] records = new int[Frame.BATCH + 1];
    private final int[] samples = new int[Frame.BATCH + 1];
    private int size;

    void clear() {
        size = 0;
    }

    void begin(int lane, int record, int sample) {
        end(lane);
        records[size] = record;
        samples[size++] = sample;
    }

    /** Ends the last segment, and drops it if it is empty. */
    void end(int lane) {
        if (size > 0 && starts[size - 1] == lane) {
            size--;
        }
        starts[size] = lane;
    }

    int size() {
        return size;
    }

    /** The first lane of a segment, which is also the end of the one before. */
    int start(int segment) {
        return starts[segment];
    }

    int record(int segment) {
        return records[segment];
    }

    void fillRecords(int[] port) {
        fill(port, records);
    }

    void fillSamples(int[] port) {
        fill(port, samples);
    }

    private void fill(int[] port, int[] values) {
        for (int segment = 0; segment < size; segment++) {
            long pair = Integer.toUnsignedLong(values[segment]) * 0x1_0000_0001L;
            // Writing past a segment's end spares a branch for each lane. The next segment puts it right.
            for (int lane = starts[segment], end = starts[segment + 1]; lane < end; lane += 4) {
                Native.setPair(port, lane, pair);
                Native.setPair(port, lane + 2, pair);
            }
        }
    }
}
