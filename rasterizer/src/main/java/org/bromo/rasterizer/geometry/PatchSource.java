package org.bromo.rasterizer.geometry;

import java.util.List;
import org.bromo.pipeline.abi.ControlLayout;
import org.bromo.pipeline.abi.OutputPlace;
import org.bromo.pipeline.abi.PatchRecord;
import org.bromo.pipeline.analysis.TessellationModes;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.stage.StageResult;
import org.bromo.rasterizer.workers.Arena;
import org.jspecify.annotations.Nullable;

/** The first half of tessellation: the vertex shader, and then the control shader. Each patch gets a {@link PatchRecord}. */
final class PatchSource implements Amplifier, PrimitiveSource.Consumer {
    final Shader shader;
    final TessellationModes modes;

    /** How many control points a patch has after the control shader. */
    final int vertices;

    /** The offset of the first control point in a record. */
    final int firstControlPoint;

    final int controlPointBytes;
    final int recordBytes;

    /** For each word of a record from its levels on, its offset in a patch's shared memory, or -1 if the shader lacks it. */
    final int[] sources;

    final StageConstants constants;

    private final VertexSource upstream;

    PatchSource(VertexSource upstream, Shader control, Shader evaluation) {
        this.upstream = upstream;
        shader = control;
        constants = new StageConstants(upstream.constants(), control);
        StageResult.Evaluation reader = evaluation.evaluation();
        modes = TessellationModes.merge(control.control().modes, reader.modes);
        vertices = Math.max(modes.outputVertices(), 1);
        firstControlPoint = PatchRecord.INPUTS + 4 * reader.patchWords.size();
        controlPointBytes = 4 * reader.inputWords.size();
        int end = firstControlPoint + vertices * controlPointBytes;

        recordBytes = Long.BYTES * Math.ceilDiv(end, Long.BYTES);
        sources = new int[(end - PatchRecord.LEVELS) / 4];
        ControlLayout layout = control.control().layout;
        int next = 0;
        for (int word = 0; word < PatchRecord.LEVEL_WORDS; word++) {
            sources[next++] = source(layout.patchOutputs().get(word), 0);
        }
        for (int word : reader.patchWords) {
            sources[next++] = source(layout.patchOutputs().get(word), 0);
        }
        for (int vertex = 0; vertex < vertices; vertex++) {
            for (int word : reader.inputWords) {
                sources[next++] = source(layout.vertexOutputs().get(word), vertex);
            }
        }
    }

    private static int source(@Nullable OutputPlace place, int vertex) {
        return place == null ? -1 : place.offset(vertex);
    }

    @Override
    public int recordBytes() {
        return recordBytes;
    }

    @Override
    public int weight(int assembledCorners) {
        return Math.max(assembledCorners, vertices);
    }

    @Override
    public void produce(VertexBatch batch) {
        upstream.feed(batch, this);
    }

    @Override
    public List<Integer> inputWords() {
        return shader.control().inputWords;
    }

    @Override
    public Arena beginInputs(VertexBatch batch) {
        Arena inputs = ControlStage.of(batch.registers).inputs;
        inputs.reset();
        return inputs;
    }

    @Override
    public void consume(VertexBatch batch, int corners) {
        ControlStage.of(batch.registers).run(this, corners);
    }

    @Override
    public boolean hasFormForManyDraws() {
        return upstream.hasFormForManyDraws();
    }

    @Override
    public boolean sharesBatch(DrawSlice a, DrawSlice b, long packed, boolean manyDraws) {
        return constants.shareBatch(a, b, packed) && upstream.sharesBatch(a, b, packed, manyDraws);
    }
}
