package org.bromo.rasterizer.geometry;

import java.util.Arrays;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Indices;
import org.bromo.rasterizer.state.Rasterization;

/** The primitives of one instance of a draw, any of which can be asked for its vertex indices. */
public final class Assembly {
    public final Topology topology;
    public final long primitives;

    private final Draw draw;
    private long restarts;

    /** With primitive restart: for each run that has a primitive, its first one's number, and its first position. */
    private long[] runPrimitives = {0};

    private long[] runPositions = {0};
    private int runs = 1;

    public Assembly(Draw draw) {
        this.draw = draw;
        Rasterization state = draw.state().rasterization();
        topology = Topology.of(state.topology());
        Indices indices = draw.indices();
        long count = Integer.toUnsignedLong(draw.count());
        primitives =
                indices != null && state.primitiveRestart() ? findRuns(indices, count) : topology.primitives(count);
    }

    private long findRuns(Indices indices, long count) {
        long first = Integer.toUnsignedLong(draw.first());
        long total = 0;
        long start = 0;
        runs = 0;
        for (long position = 0; position <= count; position++) {
            if (position < count && indices.get(first + position) != indices.restart()) {
                continue;
            }
            long inRun = topology.primitives(position - start);
            if (inRun > 0) {
                if (runs == runPrimitives.length) {
                    runPrimitives = Arrays.copyOf(runPrimitives, 2 * runs);
                    runPositions = Arrays.copyOf(runPositions, 2 * runs);
                }
                runPrimitives[runs] = total;
                runPositions[runs++] = start;
                total += inRun;
            }
            start = position + 1;
            restarts += position < count ? 1 : 0;
        }
        return total;
    }

    /** How many vertices it reads. */
    public long vertices() {
        return Integer.toUnsignedLong(draw.count()) - restarts;
    }

    /** Whether a primitive goes on from the one before it in a strip. */
    public boolean continues(long primitive) {
        return topology.isConnected() && Arrays.binarySearch(runPrimitives, 0, runs, primitive) < 0;
    }

    /** Writes the vertex index of each corner of some primitives. */
    void corners(long firstPrimitive, int count, int[] to) {
        Indices indices = draw.indices();
        long first = Integer.toUnsignedLong(draw.first());
        if (topology == Topology.TRIANGLE_LIST && runs == 1 && indices != null) {
            indices.read(first + runPositions[0] + 3 * firstPrimitive, 3 * count, draw.vertexOffset(), to);
            return;
        }
        int found = Arrays.binarySearch(runPrimitives, 0, runs, firstPrimitive);
        int run = found >= 0 ? found : -found - 2;
        int next = 0;
        boolean last = draw.state().rasterization().provokingLast();
        for (long primitive = firstPrimitive; primitive < firstPrimitive + count; primitive++) {
            if (run + 1 < runs && primitive == runPrimitives[run + 1]) {
                run++;
            }
            for (int corner = 0; corner < topology.corners; corner++) {
                long position =
                        first + runPositions[run] + topology.position(primitive - runPrimitives[run], corner, last);
                to[next++] = indices == null ? (int) position : indices.get(position) + draw.vertexOffset();
            }
        }
    }
}
