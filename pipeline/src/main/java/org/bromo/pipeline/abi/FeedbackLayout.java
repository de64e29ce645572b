package org.bromo.pipeline.abi;

import java.util.List;

/**
 * What transform feedback writes to one buffer for each vertex.
 *
 * @param stream the stream whose vertices the buffer takes
 * @param stride the bytes of each vertex, within which every field lies
 * @param fields the captured words, by rising offset
 */
public record FeedbackLayout(int buffer, int stream, int stride, List<Field> fields) {
    public static final int BUFFERS = 4;
    public static final int MAX_STRIDE = 2048;

    /** A word of the {@link VertexRecord}, and its offset in bytes. */
    public record Field(int word, int offset) {}
}
