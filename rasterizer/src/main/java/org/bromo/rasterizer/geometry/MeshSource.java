package org.bromo.rasterizer.geometry;

import java.util.BitSet;
import org.bromo.pipeline.abi.MeshLayout;
import org.bromo.pipeline.abi.OutputPlace;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.shader.Shader;
import org.jspecify.annotations.Nullable;

/**
 * The primitives of a mesh shader (Vulkan, "Mesh Shading"). A slice of this source is a range of workgroups. If a task shader
 * started them, its records follow the slice's constants.
 */
final class MeshSource implements PrimitiveSource {
    /** So many lanes weigh as much as a triangle, which spreads large workgroups with few primitives over the workers. */
    private static final int LANES_A_TRIANGLE = 4;

    final @Nullable TaskSource task;
    final WorkgroupShader code;
    final MeshLayout layout;

    /** For each word of the {@link VertexRecord}, its place if the shader writes it for each vertex. */
    final @Nullable OutputPlace[] ofVertex = new OutputPlace[VertexRecord.WORDS];

    /** The same for the words that the shader writes for each primitive. */
    final @Nullable OutputPlace[] ofPrimitive = new OutputPlace[VertexRecord.WORDS];

    /**
     * Whether each primitive gets a copy of its provoking vertex, which holds its own outputs. Those are flat, so later
     * stages need not know of them.
     */
    final boolean copiesVertices;

    MeshSource(@Nullable TaskSource task, Shader shader) {
        this.task = task;
        code = new WorkgroupShader(task == null ? null : task.code.constants, shader);
        layout = shader.mesh();
        for (int word = 0; word < VertexRecord.WORDS; word++) {
            ofVertex[word] = layout.vertexOutputs().get(word);
            ofPrimitive[word] = layout.primitiveOutputs().get(word);
        }
        copiesVertices = layout.primitiveOutputs().size() > (ofPrimitive[VertexRecord.PRIMITIVE_ID] == null ? 0 : 1);
    }

    @Override
    public @Nullable Amplifier amplifier() {
        return task;
    }

    @Override
    public void produce(VertexBatch batch) {
        MeshStage.of(batch.registers).run(this);
    }

    @Override
    public BitSet outputWords() {
        BitSet words = new BitSet();
        for (int word : code.shader.preRasterization().outputWords) {
            words.set(word);
        }
        return words;
    }

    @Override
    public int inputCorners(Topology topology) {
        return 1;
    }

    @Override
    public int outputCorners(Topology topology) {
        return layout.corners();
    }

    @Override
    public int amplification() {
        return layout.maxPrimitives();
    }

    @Override
    public int minWeight() {
        return Math.max(
                Math.ceilDiv(layout.maxVertices() + layout.maxPrimitives(), 3),
                Math.ceilDiv(code.lanes, LANES_A_TRIANGLE));
    }

    @Override
    public boolean hasStream(int stream) {
        return true;
    }

    @Override
    public StageConstants constants() {
        return code.constants;
    }

    @Override
    public boolean sharesBatch(DrawSlice a, DrawSlice b, long packed, boolean manyDraws) {
        return code.sharesBatch(a, b, packed);
    }
}
