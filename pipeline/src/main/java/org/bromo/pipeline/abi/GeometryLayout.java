package org.bromo.pipeline.abi;

import java.util.List;

/**
 * How a geometry shader meets the stages around it.
 *
 * <p>It emits into <em>rows</em> that hold one word of every lane. Each lane's first vertex has a row for its header and
 * one for each output word; then come the second vertices. Lanes that emit in step thus store whole vectors.
 *
 * @param inputVertices of each primitive, with the adjacent ones
 * @param inputWords the words of the {@link VertexRecord} that an input vertex holds, in order
 * @param outputCorners 1 for points, 2 for strips of lines and 3 for strips of triangles
 * @param outputWords likewise for an emitted vertex
 * @param streams a bit for each stream that it may emit to
 * @param lanes the most that a batch may have
 */
public record GeometryLayout(
        int inputVertices,
        List<Integer> inputWords,
        int invocations,
        int outputCorners,
        int maxVertices,
        List<Integer> outputWords,
        int streams,
        int lanes) {
    public static final int MAX_INVOCATIONS = 32;
    public static final int MAX_VERTICES = 1024;
    public static final int STREAMS = 4;

    /** In a header, above the stream's number: the vertex is the first of a strip. */
    public static final int BEGINS_STRIP = STREAMS;

    /** One cache line more than its lanes need, so that a lane's words fall in different sets. */
    public static int rowBytes(int lanes) {
        return 4 * lanes + 64;
    }

    public int vertexBytes() {
        return rowBytes(lanes) * (1 + outputWords.size());
    }

    /** The most that one input primitive can give. */
    public int maxPrimitives() {
        return invocations * Math.max(maxVertices - outputCorners + 1, 0);
    }
}
