package org.bromo.device.sanitizer;

import java.util.BitSet;
import java.util.Collection;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.abi.PatchRecord;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.analysis.TessellationModes;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.stage.StageResult;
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
        Shader producer = null;
        for (Shader consumer : state.shaders()) {
            if (producer != null
                    && (consumer.stage().hasArrayedInputs() || consumer.stage().shadesFragments())) {
                link(producer, consumer, bindings);
            }
            producer = consumer;
        }
    }

    private static void link(Shader producer, Shader consumer, long bindings) {
        BitSet missing = written(producer);
        missing.flip(0, VertexRecord.WORDS);
        set(bindings, DrawFacts.missingInputs(consumer.stage()), missing);
        if (consumer.result() instanceof StageResult.VertexProcessing reader) {
            BitSet passed = words(reader.inputWords);
            passed.andNot(missing);
            set(bindings, DrawFacts.usedOutputs(producer.stage()), passed);
        }
        if (producer.result() instanceof StageResult.Control control) {
            linkPatch(control, consumer.evaluation(), bindings);
        }
    }

    private static void linkPatch(StageResult.Control control, StageResult.Evaluation evaluation, long bindings) {
        TessellationModes.Domain domain =
                TessellationModes.merge(control.modes, evaluation.modes).domainOrDefault();
        BitSet used = words(evaluation.patchWords);
        used.set(PatchRecord.OUTER_WORD, PatchRecord.OUTER_WORD + domain.outerLevels);
        used.set(PatchRecord.INNER_WORD, PatchRecord.INNER_WORD + domain.innerLevels);
        set(bindings, DrawFacts.USED_PATCH_OUTPUTS, used);
        BitSet missing = words(control.layout.patchOutputs().keySet());
        missing.flip(0, PatchRecord.WORDS);
        set(bindings, DrawFacts.MISSING_PATCH_INPUTS, missing);
    }

    private static BitSet written(Shader shader) {
        return words(((StageResult.VertexProcessing) shader.result()).outputWords);
    }

    private static BitSet words(Collection<Integer> list) {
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
