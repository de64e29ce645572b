package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_FILL;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.records.Ports;
import org.bromo.pipeline.records.Varying;
import org.bromo.pipeline.records.VertexRecord;
import org.bromo.pipeline.run.Routine;
import org.bromo.pipeline.run.Routines;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.RenderTarget;
import org.bromo.rasterizer.state.VertexAttribute;
import org.jspecify.annotations.Nullable;

/** What the front end derives from a draw's state and its render target. */
public final class VertexPlan {
    final DrawState state;
    final RenderTarget target;
    final List<VertexAttribute> attributes = new ArrayList<>();
    final @Nullable Routine fetch;

    /** For each word of the {@link VertexRecord}, the port in which the shader leaves it, or null. */
    final @Nullable Port[] outputs = new Port[VertexRecord.WORDS];

    /** The words that the fragment stage reads from a record, and those that setup reads. */
    final int[] recordWords;

    final int[] setupWords;

    /** A record leaves out the words before the first that is read. */
    final int skippedBytes;

    final int recordBytes;
    final Projection[] projections;

    final @Nullable DepthBias bias;

    /** How many plain triangles one primitive counts as, for the room that it may take in a chunk. */
    public final int weight;

    /** Whether the primitives are filled triangles, all in one layer and in a first viewport that fits the guard band. */
    final boolean plainTriangles;

    /** The least distance of a sample from its pixel's edges. */
    final int firstSample;

    private final boolean readsBaseVertex;
    private final boolean readsBaseInstance;
    private final boolean readsDrawIndex;
    private volatile @Nullable Routine boxes;

    public VertexPlan(DrawState state, RenderTarget target) {
        this.state = state;
        this.target = target;
        Routine routine = state.vertex().routine();
        fetch = planFetch(routine.inputs(), state.attributes(), attributes);
        BitSet written = new BitSet();
        for (Port port : routine.outputs()) {
            outputs[Ports.vertexWord(port)] = port;
            written.set(Ports.vertexWord(port));
        }
        BitSet read = wordsRead(state.fragment(), written);
        recordWords = toArray(read);
        skippedBytes = 4 * Math.max(read.nextSetBit(0), 0);
        recordBytes = 4 * read.length() - skippedBytes;
        written.clear(VertexRecord.LOCATIONS, VertexRecord.POINT_SIZE);
        written.set(VertexRecord.POSITION, VertexRecord.POSITION + 4);
        written.set(
                VertexRecord.CLIP_DISTANCES,
                VertexRecord.CLIP_DISTANCES + state.vertex().clipDistances());
        written.set(
                VertexRecord.CULL_DISTANCES,
                VertexRecord.CULL_DISTANCES + state.vertex().cullDistances());
        setupWords = toArray(written);
        projections = new Projection[state.viewports().size()];
        for (int i = 0; i < projections.length; i++) {
            projections[i] = new Projection(
                    state.viewports().get(i),
                    target.area(),
                    state.rasterization().negativeOneToOne());
        }
        bias = DepthBias.of(state.rasterization().depthBias(), target.depth());
        weight = Lines.weight(state.rasterization(), target.area());
        Rasterization rasterization = state.rasterization();
        plainTriangles = Topology.of(rasterization.topology()).corners == 3
                && rasterization.polygonMode() == VK_POLYGON_MODE_FILL
                && !writes(VertexRecord.LAYER)
                && !writes(VertexRecord.VIEWPORT)
                && projections.length > 0
                && Math.min(projections[0].guardX, projections[0].guardY) > 1;
        int samples =
                Lines.coverWholePixels(rasterization) ? 1 : state.multisample().samples();
        firstSample = Projection.ONE / 2 / samples;
        readsBaseVertex = routine.inputs().contains(Ports.BASE_VERTEX);
        readsBaseInstance = routine.inputs().contains(Ports.BASE_INSTANCE)
                || (fetch != null && fetch.inputs().contains(Ports.BASE_INSTANCE));
        readsDrawIndex = routine.inputs().contains(Ports.DRAW_INDEX);
    }

    Routine boxes() {
        // Workers race here harmlessly.
        Routine known = boxes;
        if (known == null) {
            known = Routines.get(new Boxes(state.multisample().samples()));
            boxes = known;
        }
        return known;
    }

    static int baseVertex(Draw draw) {
        return draw.indices() == null ? draw.first() : draw.vertexOffset();
    }

    /** Whether the vertices of two draws may share a batch, if their resources allow it. */
    @SuppressWarnings("ReferenceEquality")
    boolean sharesBatches(Draw a, Draw b) {
        return (a.buffers() == b.buffers() || attributes.isEmpty())
                && state.rasterization().stipple() == null
                && !state.vertex().properties().usesSubgroups()
                && (!readsBaseVertex || baseVertex(a) == baseVertex(b))
                && (!readsBaseInstance || a.firstInstance() == b.firstInstance())
                && (!readsDrawIndex || a.drawIndex() == b.drawIndex());
    }

    private static @Nullable Routine planFetch(
            List<Port> inputs, List<VertexAttribute> bound, List<VertexAttribute> used) {
        int[] components = new int[Ports.MAX_ATTRIBUTES];
        boolean any = false;
        for (Port port : inputs) {
            int word = Ports.attributeWord(port);
            if (word >= 0) {
                components[word / 4] |= 1 << word % 4;
                any = true;
            }
        }
        for (VertexAttribute whole : bound) {
            for (VertexAttribute attribute : whole.parts()) {
                if (attribute.location() < components.length && components[attribute.location()] != 0) {
                    used.add(attribute);
                }
            }
        }
        return any ? Routines.get(new VertexFetch(used, components)) : null;
    }

    private static BitSet wordsRead(@Nullable Shader fragment, BitSet written) {
        BitSet read = new BitSet();
        if (fragment == null) {
            return read;
        }
        // A shader that interpolates by itself may read any word.
        if (fragment.routine().inputs().contains(Ports.PRIMITIVE)) {
            read.or(written);
        }
        for (Varying varying : fragment.varyings()) {
            read.set(varying.word());
            if (varying.mode() == Varying.Mode.LINEAR) {
                read.set(VertexRecord.POSITION + 3);
            }
        }
        return read;
    }

    private static int[] toArray(BitSet bits) {
        int[] array = new int[bits.cardinality()];
        for (int i = 0, bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) {
            array[i++] = bit;
        }
        return array;
    }

    boolean writes(int word) {
        return outputs[word] != null;
    }
}
