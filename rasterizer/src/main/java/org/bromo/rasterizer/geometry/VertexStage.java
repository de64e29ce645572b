package org.bromo.rasterizer.geometry;

import java.util.List;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.records.Ports;
import org.bromo.pipeline.records.Resources;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.run.Routine;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.VertexAttribute;
import org.bromo.rasterizer.workers.Arena;
import org.bromo.rasterizer.workers.ShaderRunner;

/** Fetches and shades the vertices of a gang, and keeps what the later stages read of them. */
final class VertexStage {
    private static final int[] ZEROS = new int[Frame.BATCH];

    private final Frame frame;
    private final ShaderRunner runner;
    private final Corners lists;
    private final Vertices vertices;
    private final long resources = Native.allocate(Resources.BYTES);

    VertexStage(Frame frame, Corners lists, Vertices vertices) {
        this.frame = frame;
        this.lists = lists;
        this.vertices = vertices;
        runner = ShaderRunner.of(frame);
    }

    /**
     * @param many whether the gang's push constants differ
     * @param records the chunk's, or else the inputs of a geometry shader
     */
    void run(Piece leader, boolean many, Arena constants, Arena records) {
        Linkage linkage = leader.plan().linkage;
        Shader shader = leader.plan().state.vertex();
        if (many) {
            // The other form may keep a load that this one lost, which must not find a stale address.
            Native.fill(resources, Resources.BYTES, (byte) 0);
            frame.set(Ports.DRAW_CONSTANTS, constants.address());
            frame.set(Ports.DRAW_CONSTANT_BYTES, constants.used());
        }
        shader.footprint().unpack(constants.address() + leader.constants(), resources);
        shader = many ? shader.forManyDraws() : shader;
        bind(leader);
        int count = lists.vertices;
        Shader geometry = leader.plan().state.geometry();
        if (geometry == null) {
            vertices.takeRecords(linkage, count, records);
        }
        int batch = Math.min(shader.maxLanes(), Frame.BATCH);
        for (int first = 0; first < count; first += batch) {
            int lanes = Math.min(batch, count - first);
            System.arraycopy(lists.vertexIndices, first, frame.ints(Ports.VERTEX_INDEX), 0, lanes);
            System.arraycopy(lists.instanceIndices, first, frame.ints(Ports.INSTANCE_INDEX), 0, lanes);
            if (many) {
                System.arraycopy(lists.constants, first, frame.ints(Ports.DRAW), 0, lanes);
            }
            frame.activate(lanes);
            Routine fetch = linkage.fetch;
            if (fetch != null) {
                fetch.run(frame);
            }
            runner.run(shader, resources, 0);
            if (geometry == null) {
                keep(leader, records.address() + vertices.record(first), first, lanes);
            } else {
                pass(linkage, geometry.geometry().inputWords(), records, lanes);
            }
        }
    }

    private void bind(Piece piece) {
        Draw draw = piece.draw();
        frame.set(Ports.VIEW_INDEX, piece.view());
        frame.set(Ports.BASE_VERTEX, Linkage.baseVertex(draw));
        frame.set(Ports.BASE_INSTANCE, draw.firstInstance());
        frame.set(Ports.DRAW_INDEX, draw.drawIndex());
        List<VertexAttribute> attributes = piece.plan().linkage.attributes;
        for (int i = 0; i < attributes.size(); i++) {
            VertexFetch.bind(frame, attributes.get(i), draw.buffers());
        }
    }

    /** Takes a batch's outputs from their ports. A word that the shader does not write is zero. */
    private void keep(Piece leader, long records, int first, int lanes) {
        Linkage linkage = leader.plan().linkage;
        for (int i = 0; leader.streams() != null && i < linkage.capturedWords.length; i++) {
            int word = linkage.capturedWords[i];
            System.arraycopy(output(linkage, word), 0, vertices.words(word), first, lanes);
        }
        for (int word : linkage.setupWords) {
            System.arraycopy(output(linkage, word), 0, vertices.words(word), first, lanes);
        }
        for (int word : linkage.recordWords) {
            spread(output(linkage, word), lanes, records + 4L * word, linkage.recordBytes);
        }
    }

    /** Appends a batch's vertices to the inputs of the next shader. */
    private void pass(Linkage linkage, List<Integer> words, Arena inputs, int lanes) {
        int offset = inputs.take(4 * words.size() * lanes);
        for (int i = 0; i < words.size(); i++) {
            spread(output(linkage, words.get(i)), lanes, inputs.address() + offset + 4L * i, 4L * words.size());
        }
    }

    private static void spread(int[] values, int lanes, long first, long stride) {
        long address = first;
        for (int lane = 0; lane < lanes; lane++, address += stride) {
            Native.putInt(address, values[lane]);
        }
    }

    private int[] output(Linkage linkage, int word) {
        Port port = linkage.outputs[word];
        return port == null ? ZEROS : frame.ints(port);
    }
}
