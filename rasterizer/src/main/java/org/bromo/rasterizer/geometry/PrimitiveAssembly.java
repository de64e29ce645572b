package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.*;

import java.util.Arrays;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Indices;
import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.Statistics;

/** The primitives of one instance of a draw, any of which can be asked for its vertex indices. */
public final class PrimitiveAssembly {
    private static final long[] ONE_RUN = {0};

    public final Topology topology;
    public final long primitives;

    private final Draw draw;
    private long restarts;

    /** With primitive restart: for each run that has a primitive, its first one's number, and its first position. */
    private long[] runPrimitives = ONE_RUN;

    private long[] runPositions = ONE_RUN;
    private int runs = 1;

    public PrimitiveAssembly(Draw draw) {
        this.draw = draw;
        Rasterization state = draw.state().rasterization();
        topology = Topology.of(state.inputAssembly().topology());
        Indices indices = draw.indices();
        long count = Integer.toUnsignedLong(draw.count());
        primitives = indices != null && state.inputAssembly().primitiveRestart()
                ? findRuns(indices, count)
                : topology.primitives(count);
    }

    private long findRuns(Indices indices, long count) {
        long first = Integer.toUnsignedLong(draw.first());
        long total = 0;
        long start = 0;
        runs = 0;
        runPrimitives = new long[1];
        runPositions = new long[1];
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

    /** Counts all instances of one view. */
    public void count(Statistics counters) {
        long instances = Integer.toUnsignedLong(draw.instanceCount());
        long vertices = Integer.toUnsignedLong(draw.count()) - restarts;
        counters.add(VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT, instances * vertices);
        counters.add(VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT, instances * primitives);
        if (draw.state().shaders().get(Stage.GEOMETRY) == null) {
            counters.addClipped(instances * primitives);
        }
    }

    /** Whether a primitive goes on from the one before it in a strip. */
    public boolean continues(long primitive) {
        return topology.isConnected() && Arrays.binarySearch(runPrimitives, 0, runs, primitive) < 0;
    }

    /**
     * Writes the vertex index of each corner of some primitives.
     *
     * @param size the topology's corners, or its vertices with the adjacent ones
     */
    void corners(long firstPrimitive, int count, int size, int[] to, int at) {
        Indices indices = draw.indices();
        long first = Integer.toUnsignedLong(draw.first());
        if (topology.isPlainList() && runs == 1) {
            long start = first + runPositions[0] + topology.corners * firstPrimitive;
            if (indices == null) {
                ascend(to, at, topology.corners * count, (int) start);
            } else {
                indices.read(start, topology.corners * count, draw.vertexOffset(), to, at);
            }
            return;
        }
        int found = Arrays.binarySearch(runPrimitives, 0, runs, firstPrimitive);
        int run = found >= 0 ? found : -found - 2;
        int next = at;
        boolean last = draw.state().rasterization().provokingLast();
        for (long primitive = firstPrimitive; primitive < firstPrimitive + count; primitive++) {
            if (run + 1 < runs && primitive == runPrimitives[run + 1]) {
                run++;
            }
            long inRun = primitive - runPrimitives[run];
            for (int corner = 0; corner < size; corner++) {
                long position = first
                        + runPositions[run]
                        + (size == topology.corners
                                ? topology.position(inRun, corner, last)
                                : topology.positionWithAdjacency(inRun, corner, last, endsRun(primitive, run)));
                to[next++] = indices == null ? (int) position : indices.get(position) + draw.vertexOffset();
            }
        }
    }

    private boolean endsRun(long primitive, int run) {
        return primitive + 1 == (run + 1 < runs ? runPrimitives[run + 1] : primitives);
    }

    static void ascend(int[] to, int at, int length, int first) {
        for (int i = 0; i < length; i++) {
            to[at + i] = first + i;
        }
    }
}
