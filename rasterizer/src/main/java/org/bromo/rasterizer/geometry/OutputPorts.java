package org.bromo.rasterizer.geometry;

import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.workers.Arena;
import org.jspecify.annotations.Nullable;

/** The ports in which a shader leaves one vertex for each lane, and the ways in which later stages take them. */
final class OutputPorts {
    private static final int[] ZEROS = new int[RegisterFile.BATCH];

    /** For each word of the {@link VertexRecord}, its port. A word that the shader does not write has none, and is zero. */
    private final @Nullable Port[] ports = new Port[VertexRecord.WORDS];

    OutputPorts(Shader shader) {
        for (Port port : shader.routine().outputs()) {
            ports[Ports.vertexWord(port)] = port;
        }
    }

    BitSet words() {
        BitSet words = new BitSet();
        for (int word = 0; word < ports.length; word++) {
            words.set(word, ports[word] != null);
        }
        return words;
    }

    /** Keeps what transform feedback, setup and the fragment stage read of the batch's vertices, from a number on. */
    void keep(VertexBatch batch, int first, int lanes) {
        DrawSlice leader = batch.leader();
        StageLinkage linkage = leader.plan().linkage;
        ShadedVertices vertices = batch.vertices;
        for (int i = 0; leader.streams() != null && i < linkage.capturedWords.length; i++) {
            int word = linkage.capturedWords[i];
            System.arraycopy(values(batch, word), 0, vertices.words(word), first, lanes);
        }
        for (int word : linkage.setupWords) {
            System.arraycopy(values(batch, word), 0, vertices.words(word), first, lanes);
        }
        long records = batch.chunk.records.address() + vertices.record(first);
        for (int word : linkage.recordWords) {
            spread(values(batch, word), lanes, records + 4L * word, linkage.recordBytes);
        }
    }

    /** Appends some words of the lanes' vertices to the inputs of the next shader. */
    void pass(VertexBatch batch, List<Integer> words, Arena inputs, int lanes) {
        int offset = inputs.take(4 * words.size() * lanes);
        for (int i = 0; i < words.size(); i++) {
            spread(values(batch, words.get(i)), lanes, inputs.address() + offset + 4L * i, 4L * words.size());
        }
    }

    /** Stores values at addresses that lie a stride apart. */
    static void spread(int[] values, int lanes, long first, long stride) {
        long address = first;
        for (int lane = 0; lane < lanes; lane++, address += stride) {
            Native.putInt(address, values[lane]);
        }
    }

    private int[] values(VertexBatch batch, int word) {
        Port port = ports[word];
        return port == null ? ZEROS : batch.registers.ints(port);
    }
}
