package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT;

import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.records.Ports;
import org.bromo.pipeline.records.Resources;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.run.Routine;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.VertexAttribute;
import org.bromo.rasterizer.workers.PerWorker;
import org.bromo.rasterizer.workers.ShaderRunner;

/** One worker's front end: it shades each vertex of a piece once, and hands its primitives to setup. */
public final class FrontEnd {
    private static final PerWorker<FrontEnd> ALL = new PerWorker<>() {
        @Override
        protected FrontEnd create(Frame frame) {
            return new FrontEnd(frame);
        }
    };

    private static final int CACHE_SIZE = 4096;
    private static final int[] ZEROS = new int[Frame.BATCH];

    private final Frame frame;
    private final ShaderRunner runner;
    private final Vertices vertices = new Vertices();
    private final Primitives primitives = new Primitives(vertices);

    /** For each corner of one instance, its vertex index, and then its place in {@link #distinct}. */
    private final int[] corners = new int[Vertices.CAPACITY];

    private final int[] distinct = new int[Vertices.CAPACITY];

    /** For the low bits of a vertex index, its place in {@link #distinct}, counted on from all earlier pieces. */
    private final long[] cache = new long[CACHE_SIZE];

    private long cacheStart = 1;

    private FrontEnd(Frame frame) {
        this.frame = frame;
        runner = ShaderRunner.of(frame);
    }

    /**
     * @param resources the address of the {@link Resources} of the draws, by their numbers
     */
    public static void run(Frame frame, Chunk chunk, long resources, int columns, int tiles) {
        FrontEnd frontEnd = ALL.get(frame);
        chunk.beginBinning(columns, tiles);
        for (int i = 0; i < chunk.pieces.size(); i++) {
            frontEnd.piece(chunk, i, resources);
        }
        chunk.stipplePhase = frontEnd.primitives.stipplePhase();
    }

    private void piece(Chunk chunk, int index, long resources) {
        Piece piece = chunk.pieces.get(index);
        VertexPlan plan = piece.plan();
        piece.assembly().corners(piece.firstPrimitive(), piece.primitives(), corners);
        int perInstance = findDistinct(piece.primitives() * piece.assembly().topology.corners);
        int count = perInstance * piece.instances();
        vertices.recordBytes = plan.recordBytes;
        vertices.firstRecord = chunk.records.take(count * plan.recordBytes);
        bind(piece);
        int batch = Math.min(plan.state.vertex().maxLanes(), Frame.BATCH);
        for (int first = 0; first < count; first += batch) {
            int lanes = Math.min(batch, count - first);
            shade(piece, resources + (long) piece.number() * Resources.BYTES, first, lanes, perInstance);
            keep(plan, chunk.records.address() + vertices.record(first), first, lanes);
        }
        Statistics statistics = piece.statistics();
        if (statistics != null) {
            statistics.add(VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT, count);
        }
        if (plan.state.rasterization().discard() || plan.projections.length == 0) {
            return;
        }
        vertices.project(plan, count);
        primitives.begin(chunk, index);
        for (int instance = 0; instance < piece.instances(); instance++) {
            primitives.add(corners, instance * perInstance);
        }
    }

    private int findDistinct(int cornerCount) {
        int count = 0;
        for (int i = 0; i < cornerCount; i++) {
            int vertex = corners[i];
            long place = cache[vertex & (CACHE_SIZE - 1)] - cacheStart;
            if (place < 0 || distinct[(int) place] != vertex) {
                place = count;
                cache[vertex & (CACHE_SIZE - 1)] = cacheStart + count;
                distinct[count++] = vertex;
            }
            corners[i] = (int) place;
        }
        cacheStart += count;
        return count;
    }

    private void bind(Piece piece) {
        Draw draw = piece.draw();
        frame.set(Ports.VIEW_INDEX, piece.view());
        frame.set(Ports.BASE_VERTEX, draw.indices() == null ? draw.first() : draw.vertexOffset());
        frame.set(Ports.BASE_INSTANCE, draw.firstInstance());
        frame.set(Ports.DRAW_INDEX, draw.drawIndex());
        List<VertexAttribute> attributes = piece.plan().attributes;
        for (int i = 0; i < attributes.size(); i++) {
            VertexFetch.bind(frame, attributes.get(i), draw.buffers());
        }
    }

    private void shade(Piece piece, long resources, int first, int lanes, int perInstance) {
        int[] vertexIndices = frame.ints(Ports.VERTEX_INDEX);
        int[] instanceIndices = frame.ints(Ports.INSTANCE_INDEX);
        int instance = piece.draw().firstInstance() + piece.firstInstance() + first / perInstance;
        for (int lane = 0, place = first % perInstance; lane < lanes; place = 0, instance++) {
            int length = Math.min(perInstance - place, lanes - lane);
            System.arraycopy(distinct, place, vertexIndices, lane, length);
            Arrays.fill(instanceIndices, lane, lane + length, instance);
            lane += length;
        }
        frame.activate(lanes);
        Routine fetch = piece.plan().fetch;
        if (fetch != null) {
            fetch.run(frame);
        }
        runner.run(piece.plan().state.vertex(), resources, 0);
    }

    /** Takes a batch's outputs from their ports. A word that the shader does not write is zero. */
    private void keep(VertexPlan plan, long records, int first, int lanes) {
        for (int word : plan.setupWords) {
            System.arraycopy(output(plan, word), 0, vertices.words(word), first, lanes);
        }
        for (int word : plan.recordWords) {
            int[] values = output(plan, word);
            long address = records + 4L * word;
            for (int lane = 0; lane < lanes; lane++, address += plan.recordBytes) {
                Native.putInt(address, values[lane]);
            }
        }
    }

    private int[] output(VertexPlan plan, int word) {
        Port port = plan.outputs[word];
        return port == null ? ZEROS : frame.ints(port);
    }
}
