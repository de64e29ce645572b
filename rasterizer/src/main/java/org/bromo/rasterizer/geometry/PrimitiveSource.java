package org.bromo.rasterizer.geometry;

import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.workers.Arena;
import org.jspecify.annotations.Nullable;

/**
 * The chain of shader stages that gives a draw its primitives. An instance stands for one step and all steps before it.
 * Each step hands on vertex records and a list of corners: the last to transform feedback and clipping, and the others
 * to a {@link Consumer}.
 *
 * <p>A source depends only on a draw's shaders and vertex attributes. It is immutable, and all workers share it.
 */
public sealed interface PrimitiveSource extends BatchShaders
        permits PrimitiveSource.Upstream, GeometrySource, MeshSource {
    /** A source that another shader stage can follow. */
    sealed interface Upstream extends PrimitiveSource permits VertexSource, TessellationSource {
        /** Shades a batch, and gives its primitives to the next stage. */
        void feed(VertexBatch batch, Consumer next);
    }

    /** A shader stage that reads the primitives of an {@link Upstream} source. */
    interface Consumer {
        /** The words of the vertex record that the stage reads, in the order in which it wants them stored. */
        List<Integer> inputWords();

        /** Returns the empty arena to which the source appends those words of each vertex. */
        Arena beginInputs(VertexBatch batch);

        /** Takes the primitives in the batch's list. Each has so many corners, which number the appended vertices. */
        void consume(VertexBatch batch, int corners);
    }

    /** Builds the chain for a draw's shaders. */
    static PrimitiveSource of(DrawState state) {
        Shader mesh = state.shaders().get(Stage.MESH);
        if (mesh != null) {
            Shader task = state.shaders().get(Stage.TASK);
            return new MeshSource(
                    task == null ? null : new TaskSource(task, mesh.mesh().payloadBytes()), mesh);
        }
        VertexSource vertices = new VertexSource(state.shaders().require(Stage.VERTEX), state.attributes());
        Shader evaluation = state.shaders().get(Stage.TESSELLATION_EVALUATION);
        Upstream source = evaluation == null
                ? vertices
                : new TessellationSource(
                        new PatchSource(vertices, state.shaders().require(Stage.TESSELLATION_CONTROL), evaluation),
                        evaluation);
        Shader geometry = state.shaders().get(Stage.GEOMETRY);
        return geometry == null ? source : new GeometrySource(source, geometry);
    }

    /** Returns the shaders that must run in a pass before this source, or null if there are none. */
    default @Nullable Amplifier amplifier() {
        return null;
    }

    /** Returns the words of the vertex record that the last step writes. */
    BitSet outputWords();

    /** Returns how many vertices the input assembly must list for each primitive. */
    default int inputCorners(Topology topology) {
        return topology.corners;
    }

    /** Returns 1 if the primitives that come out are points, 2 for lines and 3 for triangles. */
    int outputCorners(Topology topology);

    /** Returns for how many output primitives a chunk must keep room, for each primitive of a slice. */
    default int amplification() {
        return 1;
    }

    /** The least {@link VertexPlan#weight} of an input primitive, at which a full chunk's vertices still fit a batch. */
    default int minWeight() {
        return 1;
    }

    /** Whether the primitives that come out are the assembled ones, and so are known before any shader runs. */
    default boolean keepsAssembledPrimitives() {
        return false;
    }

    /** Whether lines that come out with a common vertex are parts of one strip. It is asked only of lines that were not
     * assembled. Isolines come out as a list (Vulkan, "Isoline Tessellation"). */
    default boolean emitsStrips() {
        return false;
    }

    /** Whether primitives can come out on a vertex stream. */
    default boolean hasStream(int stream) {
        return stream == 0;
    }

    /** Returns the last shader's part of the packed copy of what the shaders read from their bindings. */
    StageConstants constants();
}
