package org.bromo.pipeline.stage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.bromo.pipeline.abi.ControlLayout;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.abi.MeshLayout;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.analysis.TessellationModes;
import org.bromo.pipeline.ir.Port;

/**
 * What the rest of the pipeline must know about the inputs and outputs of a compiled shader. Each stage has a class.
 */
public abstract sealed class StageResult {
    private StageResult() {}

    /** Returns this result as it holds for the optimised code, which reads only the given ports. */
    public StageResult readingOnly(Collection<Port> inputs) {
        return this;
    }

    /** Whether one batch may hold invocations of several draws. */
    public boolean batchesManyDraws() {
        return false;
    }

    /** The result of a stage that writes vertices. */
    public abstract static sealed class VertexProcessing extends StageResult {
        /** The words that the shader reads of the vertices that the stage before it has written. */
        public final List<Integer> inputWords;

        /** The words of the {@link VertexRecord} that the shader writes. */
        public final List<Integer> outputWords;

        private VertexProcessing(List<Integer> inputWords, List<Integer> outputWords) {
            this.inputWords = inputWords;
            this.outputWords = outputWords;
        }
    }

    /** The result of a stage that feeds the rasterizer. */
    public abstract static sealed class PreRasterization extends VertexProcessing {
        /** How many clip distances the shader writes, up to the last that it sets. */
        public final int clipDistances;

        /** How many cull distances the shader writes, up to the last that it sets. */
        public final int cullDistances;

        /** The layout of each buffer to which transform feedback would write the shader's outputs. */
        public final List<FeedbackLayout> feedback;

        private PreRasterization(VertexOutputs outputs, List<Integer> inputWords) {
            this(inputWords, outputs.words(), outputs.feedback());
        }

        private PreRasterization(List<Integer> inputWords, List<Integer> outputWords, List<FeedbackLayout> feedback) {
            super(inputWords, outputWords);
            clipDistances = VertexRecord.distances(outputWords, VertexRecord.CLIP_DISTANCES);
            cullDistances = VertexRecord.distances(outputWords, VertexRecord.CULL_DISTANCES);
            this.feedback = feedback;
        }
    }

    /** The result of a vertex shader, whose attributes and outputs are its routine's ports. */
    public static final class Vertex extends PreRasterization {
        Vertex(VertexOutputs outputs) {
            super(outputs, List.of());
        }

        @Override
        public boolean batchesManyDraws() {
            return true;
        }
    }

    /** The result of a tessellation control shader, whose outputs stay in shared memory. */
    public static final class Control extends VertexProcessing {
        public final ControlLayout layout;
        public final TessellationModes modes;

        Control(List<Integer> inputWords, ControlLayout layout, TessellationModes modes) {
            super(inputWords, List.copyOf(new TreeSet<>(layout.vertexOutputs().keySet())));
            this.layout = layout;
            this.modes = modes;
        }
    }

    /** The result of a tessellation evaluation shader, whose outputs are its routine's ports. */
    public static final class Evaluation extends PreRasterization {
        /** The patch's own words that the shader reads, apart from the levels, in the order in which its record holds them. */
        public final List<Integer> patchWords;

        public final TessellationModes modes;

        Evaluation(VertexOutputs outputs, List<Integer> inputWords, List<Integer> patchWords, TessellationModes modes) {
            super(outputs, inputWords);
            this.patchWords = patchWords;
            this.modes = modes;
        }
    }

    /** The result of a geometry shader, whose vertices come and go through memory. */
    public static final class Geometry extends PreRasterization {
        public final GeometryLayout layout;

        Geometry(VertexOutputs outputs, GeometryLayout layout) {
            super(outputs, layout.inputWords());
            this.layout = layout;
        }
    }

    /** The result of a task shader, whose payload stays in shared memory. */
    public static final class Task extends StageResult {
        public final int payloadOffset;
        public final int payloadBytes;

        Task(int payloadOffset, int payloadBytes) {
            this.payloadOffset = payloadOffset;
            this.payloadBytes = payloadBytes;
        }
    }

    /** The result of a mesh shader, whose outputs stay in shared memory. */
    public static final class Mesh extends PreRasterization {
        public final MeshLayout layout;

        Mesh(List<Integer> outputWords, MeshLayout layout) {
            super(List.of(), outputWords, List.of());
            this.layout = layout;
        }
    }

    /** The result of a fragment shader. */
    public static final class Fragment extends StageResult {
        /** The words of the vertex records that the shader reads. */
        public final List<Varying> varyings;

        /** The ports of the varyings that the shader interpolates itself, from the vertex records. */
        private final Set<Port> reinterpolated;

        Fragment(Collection<Varying> varyings, Set<Port> reinterpolated) {
            this.varyings = List.copyOf(varyings);
            this.reinterpolated = Set.copyOf(reinterpolated);
        }

        @Override
        public StageResult readingOnly(Collection<Port> inputs) {
            List<Varying> read = new ArrayList<>();
            for (Varying varying : varyings) {
                if (inputs.contains(varying.port()) || reinterpolated.contains(varying.port())) {
                    read.add(varying);
                }
            }
            return new Fragment(read, reinterpolated);
        }
    }

    /** The result of a ray tracing shader, with the bytes that each invocation uses on the call stack. */
    public static final class RayTracing extends StageResult {
        /** The size of the payloads and the callable data that the shader passes to others. */
        public final int frameBytes;

        /** The size of the payload or the callable data that the shader takes. */
        public final int incomingBytes;

        public final int attributeBytes;

        RayTracing(int frameBytes, int incomingBytes, int attributeBytes) {
            this.frameBytes = frameBytes;
            this.incomingBytes = incomingBytes;
            this.attributeBytes = attributeBytes;
        }
    }

    /** The result of a compute shader, which has no stage before or after it. */
    public static final class Compute extends StageResult {
        Compute() {}
    }
}
