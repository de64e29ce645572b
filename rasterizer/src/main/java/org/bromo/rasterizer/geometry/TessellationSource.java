package org.bromo.rasterizer.geometry;

import java.util.BitSet;
import java.util.function.Consumer;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.Statistics;

/**
 * The second half of tessellation: the tessellator, and then the evaluation shader. A slice of this source is a range of
 * the primitives that come out of the tessellator, and the records of their patches follow its constants.
 */
final class TessellationSource implements PrimitiveSource.Upstream {
    final PatchSource patches;
    final Shader shader;
    final OutputPorts outputs;

    private final StageConstants constants;

    TessellationSource(PatchSource patches, Shader shader) {
        this.patches = patches;
        this.shader = shader;
        outputs = new OutputPorts(shader);
        constants = new StageConstants(patches.constants, shader);
    }

    @Override
    public Amplifier amplifier() {
        return patches;
    }

    @Override
    public void produce(VertexBatch batch) {
        EvaluationStage.of(batch.registers).run(this, batch.chunk.records, null);
        Statistics statistics = batch.leader().statistics();
        if (statistics != null) {
            statistics.addClipped(batch.list.primitives);
        }
        batch.capture(0);
        if (batch.leader().plan().rasterizes) {
            batch.rasterize();
        }
    }

    @Override
    public void feed(VertexBatch batch, Consumer next) {
        EvaluationStage.of(batch.registers).run(this, next.beginInputs(batch), next.inputWords());
        next.consume(batch, patches.modes.corners());
    }

    @Override
    public BitSet outputWords() {
        return outputs.words();
    }

    @Override
    public int outputCorners(Topology topology) {
        return patches.modes.corners();
    }

    @Override
    public StageConstants constants() {
        return constants;
    }

    @Override
    public boolean sharesBatch(DrawSlice a, DrawSlice b, long packed, boolean manyDraws) {
        return !shader.properties().has(ShaderProperty.USES_SUBGROUPS) && constants.shareBatch(a, b, packed);
    }
}
