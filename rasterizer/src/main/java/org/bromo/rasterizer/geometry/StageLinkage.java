package org.bromo.rasterizer.geometry;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.jit.RoutineCache;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.BoundShaders;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.VertexAttribute;
import org.jspecify.annotations.Nullable;

/** Which words go from the vertex buffers to a vertex shader, and from the last shader before rasterization to setup, transform feedback and a fragment shader. */
final class StageLinkage {
    final List<VertexAttribute> attributes = new ArrayList<>();
    final @Nullable Routine fetch;

    /** For each word of the {@link VertexRecord}, the port in which the vertex shader leaves it, or null. */
    final @Nullable Port[] outputs = new Port[VertexRecord.WORDS];

    /** The words that the fragment stage reads from a record, and those that setup reads. */
    final int[] recordWords;

    final int[] setupWords;

    /** The words that the fragment stage interpolates with perspective, and those that it interpolates without. */
    final int[] perspectiveWords;

    final int[] linearWords;

    /** The words that transform feedback reads. */
    final int[] capturedWords;

    /** A record leaves out the words before the first that is read. */
    final int skippedBytes;

    final int recordBytes;

    private final BitSet written = new BitSet();
    private final BoundShaders shaders;
    private final List<VertexAttribute> bound;
    private final boolean usesSubgroups;
    private final boolean readsBaseVertex;
    private final boolean readsBaseInstance;
    private final boolean readsDrawIndex;

    StageLinkage(DrawState state) {
        shaders = state.shaders();
        Shader vertex = state.shaders().require(Stage.VERTEX);
        Shader geometry = state.shaders().get(Stage.GEOMETRY);
        Shader fragment = state.shaders().get(Stage.FRAGMENT);
        bound = state.attributes();
        Routine routine = vertex.routine();
        fetch = planFetch(routine.inputs(), bound, attributes);
        for (Port port : routine.outputs()) {
            outputs[Ports.vertexWord(port)] = port;
            written.set(Ports.vertexWord(port), geometry == null);
        }
        for (int word :
                geometry == null ? List.<Integer>of() : geometry.geometry().outputWords()) {
            written.set(word);
        }
        BitSet read = wordsRead(fragment, written);
        recordWords = toArray(read);
        perspectiveWords = toArray(wordsInterpolated(fragment, Varying.Mode.PERSPECTIVE));
        linearWords = toArray(wordsInterpolated(fragment, Varying.Mode.LINEAR));
        skippedBytes = 4 * Math.max(read.nextSetBit(0), 0);
        recordBytes = 4 * read.length() - skippedBytes;
        setupWords = toArray(wordsSetUp(state.shaders().lastBeforeRasterization(), written));
        capturedWords = toArray(wordsCaptured(state.shaders().lastBeforeRasterization()));
        usesSubgroups = vertex.properties().has(ShaderProperty.USES_SUBGROUPS);
        readsBaseVertex = routine.inputs().contains(Ports.BASE_VERTEX);
        readsBaseInstance = routine.inputs().contains(Ports.BASE_INSTANCE)
                || (fetch != null && fetch.inputs().contains(Ports.BASE_INSTANCE));
        readsDrawIndex = routine.inputs().contains(Ports.DRAW_INDEX);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean fits(DrawState state) {
        return state.shaders().equals(shaders) && state.attributes() == bound;
    }

    static int baseVertex(Draw draw) {
        return draw.indices() == null ? draw.first() : draw.vertexOffset();
    }

    /** Whether the vertices of two draws may share a batch, if their resources allow it. */
    @SuppressWarnings("ReferenceEquality")
    boolean sharesBatches(Draw a, Draw b) {
        return (a.buffers() == b.buffers() || attributes.isEmpty())
                && !usesSubgroups
                && (!readsBaseVertex || baseVertex(a) == baseVertex(b))
                && (!readsBaseInstance || a.firstInstance() == b.firstInstance())
                && (!readsDrawIndex || a.drawIndex() == b.drawIndex());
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

    private static BitSet wordsSetUp(Shader shader, BitSet written) {
        BitSet words = (BitSet) written.clone();
        words.clear(VertexRecord.LOCATIONS, VertexRecord.POINT_SIZE);
        words.set(VertexRecord.POSITION, VertexRecord.POSITION + 4);
        words.set(VertexRecord.CLIP_DISTANCES, VertexRecord.CLIP_DISTANCES + shader.clipDistances());
        words.set(VertexRecord.CULL_DISTANCES, VertexRecord.CULL_DISTANCES + shader.cullDistances());
        return words;
    }

    private static BitSet wordsCaptured(Shader shader) {
        BitSet words = new BitSet();
        for (FeedbackLayout layout : shader.feedback()) {
            for (FeedbackLayout.Field field : layout.fields()) {
                words.set(field.word());
            }
        }
        return words;
    }

    private static BitSet wordsRead(@Nullable Shader shader, BitSet written) {
        BitSet read = new BitSet();
        if (shader == null) {
            return read;
        }
        // A shader that interpolates by itself may read any word.
        if (shader.routine().inputs().contains(Ports.PRIMITIVE)) {
            read.or(written);
        }
        for (Varying varying : shader.varyings()) {
            read.set(varying.word());
            if (varying.mode() == Varying.Mode.LINEAR) {
                read.set(VertexRecord.POSITION + 3);
            }
        }
        return read;
    }

    private static BitSet wordsInterpolated(@Nullable Shader shader, Varying.Mode mode) {
        BitSet words = new BitSet();
        for (Varying varying : shader == null ? List.<Varying>of() : shader.varyings()) {
            if (varying.mode() == mode) {
                words.set(varying.word());
            }
        }
        return words;
    }

    private static int[] toArray(BitSet bits) {
        int[] array = new int[bits.cardinality()];
        for (int i = 0, bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) {
            array[i++] = bit;
        }
        return array;
    }

    boolean writes(int word) {
        return written.get(word);
    }
}
