package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_PRIMITIVES_BIT;

import java.util.Arrays;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.workers.Arena;

/**
 * Collects the vertices that a batch of a geometry shader emitted, and joins those of each stream into primitives
 * (Vulkan, "Geometry Shader Output Primitives").
 */
final class StripAssembly {
    /** A vertex ends at most one primitive, so the primitives of this many vertices fit in the list. */
    private static final int CAPACITY = Chunk.MAX_PRIMITIVES;

    private final PrimitiveList list;
    private final ShadedVertices vertices;
    private final VertexBatch batch;

    // For each vertex these hold the offset of its header among the emitted data, the header itself, and the ID and the
    // context of its input primitive.
    private final int[] sources = new int[CAPACITY];
    private final int[] headers = new int[CAPACITY];
    private final int[] ids = new int[CAPACITY];
    private final int[] contexts = new int[CAPACITY];

    /**
     * For each word of the {@link VertexRecord}, the offset of its row from the header, or zero if it is not written.
     */
    private final int[] rows = new int[VertexRecord.WORDS];

    private long emitted;
    private int vertexBytes;
    private int streams;
    private int count;

    StripAssembly(VertexBatch batch) {
        this.batch = batch;
        list = batch.list;
        vertices = batch.vertices;
    }

    void begin(GeometryLayout layout, long address) {
        emitted = address;
        vertexBytes = layout.vertexBytes();
        streams = layout.streams();
        count = 0;
        Arrays.fill(rows, 0);
        for (int i = 0; i < layout.outputWords().size(); i++) {
            rows[layout.outputWords().get(i)] = (1 + i) * GeometryLayout.rowBytes(layout.lanes());
        }
    }

    boolean hasRoom(int more) {
        return count + more <= CAPACITY;
    }

    /** Adds the vertices of one invocation. */
    void add(int lane, int vertexCount, int id, int context) {
        for (int i = 0; i < vertexCount; i++, count++) {
            sources[count] = 4 * lane + i * vertexBytes;
            headers[count] = Native.getInt(emitted + sources[count]);
            ids[count] = id;
            contexts[count] = context;
        }
    }

    /** Passes on the primitives of the vertices so far. */
    void flush() {
        DrawSlice leader = batch.leader();
        VertexPlan plan = leader.plan();
        Statistics statistics = leader.statistics();
        keep(plan.linkage.setupWords);
        if (leader.streams() != null) {
            keep(plan.linkage.capturedWords);
        }
        for (int rest = count == 0 ? 0 : streams; rest != 0; rest &= rest - 1) {
            int stream = Integer.numberOfTrailingZeros(rest);
            boolean isDrawn = stream == plan.state.rasterization().stream();
            join(plan, stream);
            if (statistics != null) {
                statistics.add(VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_PRIMITIVES_BIT, list.primitives);
                statistics.addClipped(isDrawn ? list.primitives : 0);
            }
            batch.capture(stream);
            if (isDrawn && plan.rasterizes && list.primitives > 0) {
                record(plan.linkage, batch.chunk.records);
                batch.rasterize();
            }
        }
        count = 0;
    }

    private int word(int row, int vertex) {
        return row == 0 ? 0 : Native.getInt(emitted + sources[vertex] + row);
    }

    private void keep(int[] words) {
        for (int word : words) {
            int[] values = vertices.words(word);
            int row = rows[word];
            for (int i = 0; i < count; i++) {
                values[i] = word(row, i);
            }
        }
    }

    private void record(StageLinkage linkage, Arena records) {
        vertices.takeRecords(linkage, count, records);
        for (int word : linkage.recordWords) {
            long address = records.address() + vertices.record(0) + 4L * word;
            int row = rows[word];
            for (int i = 0; i < count; i++, address += linkage.recordBytes) {
                Native.putInt(address, word(row, i));
            }
        }
    }

    /** Lists a stream's primitives. Their corners are in the order that {@link Topology#position} gives a strip's. */
    private void join(VertexPlan plan, int stream) {
        int size = plan.drawnCorners;
        boolean provokingLast = plan.state.rasterization().provokingLast();
        int idRow = rows[VertexRecord.PRIMITIVE_ID];
        int[] corners = list.corners;
        int number = 0;
        int length = 0;
        int older = 0;
        int old = 0;
        for (int vertex = 0; vertex < count; vertex++) {
            if ((headers[vertex] & ~GeometryLayout.BEGINS_STRIP) != stream) {
                continue;
            }
            length = headers[vertex] == stream ? length + 1 : 1;
            if (length >= size) {
                int first = size * number;
                int last = first + size - 1;
                corners[first] = size == 3 ? older : old;
                corners[last] = vertex;
                if (size == 3) {
                    int swapped = length % 2 == 1 ? first + 1 : provokingLast ? first : last;
                    corners[first + 1] = corners[swapped];
                    corners[swapped] = old;
                }
                list.ids[number] = idRow == 0 ? ids[vertex] : word(idRow, corners[provokingLast ? last : first]);
                list.contexts[number++] = contexts[vertex];
            }
            older = old;
            old = vertex;
        }
        list.primitives = number;
        list.vertices = count;
    }
}
