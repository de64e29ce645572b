package org.bromo.rasterizer.geometry;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.jit.RoutineCache;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.VertexAttribute;
import org.jspecify.annotations.Nullable;

/** The primitives of the input assembly, with their vertices fetched and run through the vertex shader. */
final class VertexSource implements PrimitiveSource.Upstream {
    final Shader shader;

    /** The attributes that the shader reads. */
    final List<VertexAttribute> attributes = new ArrayList<>();

    /** The routine that fetches the attributes, or null if the shader has no inputs. */
    final @Nullable Routine fetch;

    final OutputPorts outputs;

    private final StageConstants constants;
    private final boolean usesSubgroups;
    private final boolean readsBaseVertex;
    private final boolean readsBaseInstance;
    private final boolean readsDrawIndex;

    VertexSource(Shader shader, List<VertexAttribute> bound) {
        this.shader = shader;
        Routine routine = shader.routine();
        fetch = planFetch(routine.inputs(), bound, attributes);
        outputs = new OutputPorts(shader);
        constants = new StageConstants(null, shader);
        usesSubgroups = shader.properties().has(ShaderProperty.USES_SUBGROUPS);
        readsBaseVertex = routine.inputs().contains(Ports.BASE_VERTEX);
        readsBaseInstance = routine.inputs().contains(Ports.BASE_INSTANCE)
                || (fetch != null && fetch.inputs().contains(Ports.BASE_INSTANCE));
        readsDrawIndex = routine.inputs().contains(Ports.DRAW_INDEX);
    }

    private static @Nullable Routine planFetch(
            List<Port> inputs, List<VertexAttribute> given, List<VertexAttribute> used) {
        int[] components = new int[Ports.MAX_ATTRIBUTES];
        boolean any = false;
        for (Port port : inputs) {
            int word = Ports.attributeWord(port);
            if (word >= 0) {
                components[word / 4] |= 1 << word % 4;
                any = true;
            }
        }
        for (VertexAttribute whole : given) {
            for (VertexAttribute attribute : whole.parts()) {
                if (attribute.location() < components.length && components[attribute.location()] != 0) {
                    used.add(attribute);
                }
            }
        }
        return any ? RoutineCache.get(new VertexFetch(used, components)) : null;
    }

    /** Returns a draw's {@code BaseVertex} built-in. */
    static int baseVertex(Draw draw) {
        return draw.indices() == null ? draw.first() : draw.vertexOffset();
    }

    @Override
    public void produce(VertexBatch batch) {
        batch.assemble();
        batch.vertexStage.run(this, batch, batch.chunk.records, null);
        batch.capture(0);
        if (batch.leader().plan().rasterizes) {
            batch.rasterize();
        }
    }

    @Override
    public void feed(VertexBatch batch, Consumer next) {
        batch.assemble();
        batch.vertexStage.run(this, batch, next.beginInputs(batch), next.inputWords());
        next.consume(batch, batch.leader().plan().assembledCorners);
    }

    @Override
    public BitSet outputWords() {
        return outputs.words();
    }

    @Override
    public int outputCorners(Topology topology) {
        return topology.corners;
    }

    @Override
    public boolean keepsAssembledPrimitives() {
        return true;
    }

    @Override
    public StageConstants constants() {
        return constants;
    }

    @Override
    public boolean hasFormForManyDraws() {
        return shader.hasFormForManyDraws();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean sharesBatch(DrawSlice a, DrawSlice b, long packed, boolean manyDraws) {
        Draw one = a.draw();
        Draw other = b.draw();
        return (one.buffers() == other.buffers() || attributes.isEmpty())
                && !usesSubgroups
                && (!readsBaseVertex || baseVertex(one) == baseVertex(other))
                && (!readsBaseInstance || one.firstInstance() == other.firstInstance())
                && (!readsDrawIndex || one.drawIndex() == other.drawIndex())
                && constants.agree(a, b, packed, !manyDraws);
    }
}
