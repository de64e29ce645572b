package org.bromo.rasterizer.geometry;

import java.util.BitSet;
import java.util.function.Consumer;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.shader.BindingUsage;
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

    private final BindingUsage usage;

    TessellationSource(PatchSource patches, Shader shader) {
        this.patches = patches;
        this.shader = shader;
        outputs = new OutputPorts(shader);
        usage = shader.bindingUsage();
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

    /** Returns the address of the evaluation shader's part of a slice's packed constants. */
    long ownConstants(DrawSlice slice, long constants) {
        return constants + slice.constants() + patches.constantBytes();
    }

    @Override
    public BitSet outputWords() {
        return outputs.words();
    }

    @Override
    public int inputCorners(Topology topology) {
        return topology.corners;
    }

    @Override
    public int outputCorners(Topology topology) {
        return patches.modes.corners();
    }

    @Override
    public int amplification() {
        return 1;
    }

    @Override
    public int minWeight() {
        return 1;
    }

    @Override
    public boolean keepsAssembledPrimitives() {
        return false;
    }

    /** Isolines come out as a list of lines (Vulkan, "Isoline Tessellation"). */
    @Override
    public boolean emitsStrips() {
        return false;
    }

    @Override
    public boolean hasStream(int stream) {
        return stream == 0;
    }

    @Override
    public int constantBytes() {
        return patches.constantBytes() + usage.packedBytes();
    }

    @Override
    public void packConstants(long bindings, long address) {
        patches.packConstants(bindings, address);
        usage.pack(bindings, address + patches.constantBytes());
    }

    @Override
    public boolean hasFormForManyDraws() {
        return false;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean sharesBatch(DrawSlice a, DrawSlice b, long constants, boolean manyDraws) {
        return a.statistics() == b.statistics()
                && !shader.properties().has(ShaderProperty.USES_SUBGROUPS)
                && usage.agreePacked(ownConstants(a, constants), ownConstants(b, constants), true);
    }
}
