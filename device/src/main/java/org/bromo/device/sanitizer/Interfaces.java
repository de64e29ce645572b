package org.bromo.device.sanitizer;

import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.VertexAttribute;

/**
 * Tells a draw's shaders which of their inputs no earlier stage writes, and which of their outputs a later stage reads.
 */
final class Interfaces {
    private Interfaces() {}

    static void describe(DrawState state, long bindings) {
        int given = 0;
        for (VertexAttribute whole : state.attributes()) {
            for (VertexAttribute attribute : whole.parts()) {
                given |= 1 << attribute.location();
            }
        }
        Native.putInt(bindings + DrawFacts.MISSING_ATTRIBUTES, ~given);
        Shader last = state.shaders().lastBeforeRasterization();
        BitSet written = written(last);
        BitSet read = new BitSet();
        if (!state.rasterization().discard()) {
            read.set(VertexRecord.POSITION, VertexRecord.POSITION + 4);
            read.set(VertexRecord.LAYER, VertexRecord.CULL_DISTANCES + VertexRecord.MAX_DISTANCES);
        }
        Shader fragment = state.shaders().get(Stage.FRAGMENT);
        if (fragment != null) {
            for (Varying varying : fragment.varyings()) {
                read.set(varying.word());
            }
        }
        read.and(written);
        set(bindings, DrawFacts.usedOutputs(last.stage()), read);
        written.flip(0, VertexRecord.WORDS);
        set(bindings, DrawFacts.MISSING_VARYINGS, written);
        Shader producer = null;
        for (Shader consumer : state.shaders()) {
            if (producer != null && consumer.stage().hasArrayedInputs()) {
                BitSet passed = words(consumer.preRasterization().inputWords);
                passed.and(written(producer));
                set(bindings, DrawFacts.usedOutputs(producer.stage()), passed);
            }
            producer = consumer;
        }
    }

    private static BitSet written(Shader shader) {
        return words(shader.preRasterization().outputWords);
    }

    private static BitSet words(List<Integer> list) {
        BitSet words = new BitSet();
        list.forEach(words::set);
        return words;
    }

    private static void set(long bindings, int field, BitSet bits) {
        for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) {
            DrawFacts.set(bindings, field, bit);
        }
    }
}
