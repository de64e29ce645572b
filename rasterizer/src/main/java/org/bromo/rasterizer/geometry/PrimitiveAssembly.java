package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.*;

import java.util.Arrays;
import org.bromo.pipeline.abi.MeshLayout;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Indices;
import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.Statistics;

/**
 * The primitives of one instance of a draw, any of which can be asked for its vertex indices. Primitive restart cuts
 * the indices into <em>sequences</em>, and each sequence is assembled on its own. In a mesh draw, each workgroup counts
 * as a primitive.
 */
public final class PrimitiveAssembly {
    private static final long[] ONE_SEQUENCE = {0};

    public final Topology topology;
    public final long primitives;

    /** How many instances the draw has. A mesh draw has one. */
    public final long instances;

    final Draw draw;

    /** How many of the topology's primitives make one of the draw's. That is 1, except for the points of a patch. */
    private final int grouped;

    private final boolean ofWorkgroups;
    private long restarts;

    /** For each sequence that has a primitive, the number of its first primitive. */
    private long[] firstPrimitives = ONE_SEQUENCE;

    /** For each of those sequences, the position of its first index in the draw. */
    private long[] firstPositions = ONE_SEQUENCE;

    private int sequences = 1;

    public PrimitiveAssembly(Draw draw) {
        this.draw = draw;
        Rasterization state = draw.state().rasterization();
        topology = Topology.of(state.inputAssembly().topology());
        grouped = topology == Topology.PATCH_LIST ? state.inputAssembly().patchSize() : 1;
        Indices indices = draw.indices();
        long count = Integer.toUnsignedLong(draw.count());
        ofWorkgroups = draw.state().shaders().has(Stage.MESH);
        instances = ofWorkgroups ? 1 : Integer.toUnsignedLong(draw.instanceCount());
        primitives = ofWorkgroups
                ? MeshLayout.workgroups(draw.workgroups(0), draw.workgroups(1), draw.workgroups(2))
                : indices != null && state.inputAssembly().primitiveRestart()
                        ? findSequences(indices, count)
                        : primitivesOf(count);
    }

    private long primitivesOf(long vertices) {
        return grouped == 1 ? topology.primitives(vertices) : vertices / grouped;
    }

    private long findSequences(Indices indices, long count) {
        long first = Integer.toUnsignedLong(draw.first());
        long total = 0;
        long start = 0;
        sequences = 0;
        firstPrimitives = new long[1];
        firstPositions = new long[1];
        long inBuffer = indices.size() / indices.width() - first;
        for (long position = 0; position <= count; position++) {
            // Indices past the buffer's end read as zero, so none of them restarts.
            position = position < inBuffer ? position : count;
            if (position < count && indices.get(first + position) != indices.restart()) {
                continue;
            }
            long inSequence = primitivesOf(position - start);
            if (inSequence > 0) {
                if (sequences == firstPrimitives.length) {
                    firstPrimitives = Arrays.copyOf(firstPrimitives, 2 * sequences);
                    firstPositions = Arrays.copyOf(firstPositions, 2 * sequences);
                }
                firstPrimitives[sequences] = total;
                firstPositions[sequences++] = start;
                total += inSequence;
            }
            start = position + 1;
            restarts += position < count ? 1 : 0;
        }
        return total;
    }

    /** Adds the vertices and primitives of all instances of one view to a query's counters. */
    public void count(Statistics counters) {
        if (ofWorkgroups) {
            return;
        }
        long vertices = Integer.toUnsignedLong(draw.count()) - restarts;
        counters.add(VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT, instances * vertices);
        counters.add(VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT, instances * primitives);
    }

    /** Whether a primitive goes on from the one before it in a strip. */
    public boolean continues(long primitive) {
        return topology.isConnected() && Arrays.binarySearch(firstPrimitives, 0, sequences, primitive) < 0;
    }

    /**
     * Writes the vertex index of each corner of some primitives.
     *
     * @param size how many to write for a primitive: the topology's corners, its vertices with the adjacent ones, or a
     *     patch's control points
     */
    void corners(long firstPrimitive, int count, int size, int[] to, int at) {
        Indices indices = draw.indices();
        long first = Integer.toUnsignedLong(draw.first());
        if (topology.isPlainList() && sequences == 1 && size == topology.corners * grouped) {
            long start = first + firstPositions[0] + size * firstPrimitive;
            if (indices == null) {
                ascend(to, at, size * count, (int) start);
            } else {
                indices.read(start, size * count, draw.vertexOffset(), to, at);
            }
            return;
        }
        int found = Arrays.binarySearch(firstPrimitives, 0, sequences, firstPrimitive);
        int sequence = found >= 0 ? found : -found - 2;
        int next = at;
        boolean last = draw.state().rasterization().provokingLast();
        for (long primitive = firstPrimitive; primitive < firstPrimitive + count; primitive++) {
            if (sequence + 1 < sequences && primitive == firstPrimitives[sequence + 1]) {
                sequence++;
            }
            long inSequence = primitive - firstPrimitives[sequence];
            for (int corner = 0; corner < size; corner++) {
                long position = first
                        + firstPositions[sequence]
                        + (grouped > 1
                                ? inSequence * grouped + corner
                                : size == topology.corners
                                        ? topology.position(inSequence, corner, last)
                                        : topology.positionWithAdjacency(
                                                inSequence, corner, last, endsSequence(primitive, sequence)));
                to[next++] = indices == null ? (int) position : indices.get(position) + draw.vertexOffset();
            }
        }
    }

    private boolean endsSequence(long primitive, int sequence) {
        return primitive + 1 == (sequence + 1 < sequences ? firstPrimitives[sequence + 1] : primitives);
    }

    static void ascend(int[] to, int at, int length, int first) {
        for (int i = 0; i < length; i++) {
            to[at + i] = first + i;
        }
    }
}
