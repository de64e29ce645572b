package org.bromo.pipeline.abi;

import java.util.List;

/**
 * How a geometry shader meets the stages around it.
 *
 * <p>The shader emits into <em>rows</em> that hold one word of every lane. The lanes' first vertices have a row for
 * their headers and one for each output word; then come the second vertices. Lanes that emit in step thus store whole
 * vectors.
 *
 * @param inputVertices the number of vertices of each input primitive, with the adjacent ones
 * @param inputWords the words of the {@link VertexRecord} that an input vertex holds, in order
 * @param outputCorners 1 for points, 2 for strips of lines and 3 for strips of triangles
 * @param outputWords the words that an emitted vertex holds, in order
 * @param streams a bit for each stream that the shader may emit to
 * @param lanes the most lanes that a batch may have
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

    /** The bit of a header that marks the first vertex of a strip. The bits below it hold the stream's number. */
    public static final int BEGINS_STRIP = STREAMS;

    /** A row has one cache line more than its lanes need, so that a lane's words fall in different cache sets. */
    public static int rowBytes(int lanes) {
        return 4 * lanes + 64;
    }

    public int vertexBytes() {
        return rowBytes(lanes) * (1 + outputWords.size());
    }

    /** Returns the most primitives that the shader can emit for one input primitive. */
    public int maxPrimitives() {
        return invocations * Math.max(maxVertices - outputCorners + 1, 0);
    }
}
