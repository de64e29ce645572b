package org.bromo.rasterizer.geometry;

import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.BoundShaders;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.VertexAttribute;
import org.jspecify.annotations.Nullable;

/**
 * Says which words of the {@link VertexRecord} go from the last shader before rasterization to setup, to transform
 * feedback and to the fragment shader. Plans with the same shaders and attributes share one linkage.
 */
final class StageLinkage {
    final PrimitiveSource source;

    /** The words that the fragment stage reads from a record. */
    final int[] recordWords;

    /** The words that clipping and setup read. */
    final int[] setupWords;

    /** The words that the fragment stage interpolates with perspective, and those that it interpolates without. */
    final int[] perspectiveWords;

    final int[] linearWords;

    /** The words that transform feedback reads. */
    final int[] capturedWords;

    /** The size of the words before the first that is read, which a record leaves out. */
    final int skippedBytes;

    final int recordBytes;

    private final BitSet written;
    private final BoundShaders shaders;
    private final List<VertexAttribute> bound;

    StageLinkage(DrawState state) {
        shaders = state.shaders();
        bound = state.attributes();
        source = PrimitiveSource.of(state);
        written = source.outputWords();
        Shader fragment = shaders.get(Stage.FRAGMENT);
        BitSet read = wordsRead(fragment, written);
        recordWords = toArray(read);
        perspectiveWords = toArray(wordsInterpolated(fragment, Varying.Mode.PERSPECTIVE));
        linearWords = toArray(wordsInterpolated(fragment, Varying.Mode.LINEAR));
        skippedBytes = 4 * Math.max(read.nextSetBit(0), 0);
        recordBytes = 4 * read.length() - skippedBytes;
        setupWords = toArray(wordsSetUp(shaders.lastBeforeRasterization(), written));
        capturedWords = toArray(wordsCaptured(shaders.lastBeforeRasterization()));
    }

    @SuppressWarnings("ReferenceEquality")
    boolean fits(DrawState state) {
        return state.shaders().equals(shaders) && state.attributes() == bound;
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
