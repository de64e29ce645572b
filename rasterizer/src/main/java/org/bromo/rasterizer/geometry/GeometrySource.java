package org.bromo.rasterizer.geometry;

import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.workers.Arena;
import org.jspecify.annotations.Nullable;

/** The primitives that a geometry shader emits for those of another source (Vulkan, "Geometry Shading"). */
final class GeometrySource implements PrimitiveSource, PrimitiveSource.Consumer {
    /** Few invocations emit all that they may, so a chunk keeps room for only one in this many of those primitives. */
    private static final int OVERCOMMIT = 4;

    private final Upstream upstream;
    private final Shader shader;
    private final GeometryLayout layout;
    private final StageConstants constants;

    GeometrySource(Upstream upstream, Shader shader) {
        this.upstream = upstream;
        this.shader = shader;
        layout = shader.geometry();
        constants = new StageConstants(upstream.constants(), shader);
    }

    @Override
    public void produce(VertexBatch batch) {
        upstream.feed(batch, this);
    }

    @Override
    public List<Integer> inputWords() {
        return layout.inputWords();
    }

    @Override
    public Arena beginInputs(VertexBatch batch) {
        Arena inputs = GeometryStage.of(batch.registers).inputs;
        inputs.reset();
        return inputs;
    }

    @Override
    public void consume(VertexBatch batch, int corners) {
        GeometryStage.of(batch.registers).run(shader, layout, corners, constants);
    }

    @Override
    public BitSet outputWords() {
        BitSet words = new BitSet();
        for (int word : layout.outputWords()) {
            words.set(word);
        }
        return words;
    }

    /** A shader that takes more than three vertices wants the adjacent ones too. */
    @Override
    public int inputCorners(Topology topology) {
        return layout.inputVertices() > 3 ? topology.needed : upstream.inputCorners(topology);
    }

    @Override
    public int outputCorners(Topology topology) {
        return layout.outputCorners();
    }

    /** A primitive with adjacency has up to twice the vertices of a triangle, and so needs twice the room. */
    @Override
    public int minWeight() {
        return layout.inputVertices() > 3 ? 2 : 1;
    }

    @Override
    public int amplification() {
        return upstream.amplification() * Math.ceilDiv(layout.maxPrimitives(), OVERCOMMIT);
    }

    @Override
    public boolean keepsAssembledPrimitives() {
        return false;
    }

    @Override
    public boolean emitsStrips() {
        return true;
    }

    @Override
    public @Nullable Amplifier amplifier() {
        return upstream.amplifier();
    }

    @Override
    public boolean hasStream(int stream) {
        return true;
    }

    @Override
    public StageConstants constants() {
        return constants;
    }

    @Override
    public boolean hasFormForManyDraws() {
        return upstream.hasFormForManyDraws();
    }

    @Override
    public boolean sharesBatch(DrawSlice a, DrawSlice b, long packed, boolean manyDraws) {
        return !shader.properties().has(ShaderProperty.USES_SUBGROUPS)
                && constants.shareBatch(a, b, packed)
                && upstream.sharesBatch(a, b, packed, manyDraws);
    }
}
