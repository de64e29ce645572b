package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Numbers;
import org.bromo.pipeline.spirv.SpirvException;

/** Turns the outputs of a stage that feeds the rasterizer into the words of a {@link VertexRecord}. */
final class VertexOutputs {
    private final Lowering l;
    private final Builder b;

    /** The bits of each word that has been set, in the order in which the words were first set. */
    final Map<Port, Value> ports = new LinkedHashMap<>();

    VertexOutputs(Lowering l) {
        this.l = l;
        b = l.b;
    }

    /** Ends a shader whose invocations make one vertex each, by writing the outputs that it has set to their ports. */
    static VertexOutputs toPorts(Lowering l, List<OutputScalar> outputs) {
        VertexOutputs vertex = new VertexOutputs(l);
        for (OutputScalar output : outputs) {
            if (output.isSet(l.b)) {
                vertex.set(output);
            }
        }
        vertex.fillDistances(VertexRecord.CLIP_DISTANCES);
        vertex.fillDistances(VertexRecord.CULL_DISTANCES);
        for (Map.Entry<Port, Value> port : vertex.ports.entrySet()) {
            l.b.output(port.getKey(), port.getValue());
        }
        return vertex;
    }

    /** Sets the words of an output to its value at the builder's position. */
    void set(OutputScalar output) {
        InterfaceSlot slot = output.slot();
        Value value = b.get(output.variable());
        int word;
        try {
            word = slot.vertexWord();
        } catch (SpirvException e) {
            throw output.declaration().locate(e);
        }
        if (word < 0) {
            throw output.unsupported(l.stage);
        }
        if (value.type.isWide() && slot.builtIn() < 0) {
            output.put(ports, Ports.vertexOutput(word), Numbers.low(b, b.bits(value)));
            output.put(ports, Ports.vertexOutput(word + 1), Numbers.high(b, b.bits(value)));
        } else {
            Value bits = value.type == Type.BOOL ? Numbers.bits(b, slot.type(), value) : b.bits(value);
            output.put(ports, Ports.vertexOutput(word), bits);
        }
    }

    /** Returns the words that have been set, in the order of {@link #ports}. */
    List<Integer> words() {
        List<Integer> words = new ArrayList<>();
        for (Port port : ports.keySet()) {
            words.add(Ports.vertexWord(port));
        }
        return List.copyOf(words);
    }

    /** Gives a zero to each distance that has not been set, but comes before one that has. */
    private void fillDistances(int firstWord) {
        for (int i = VertexRecord.distances(words(), firstWord) - 1; i >= 0; i--) {
            ports.putIfAbsent(Ports.vertexOutput(firstWord + i), b.i32(0));
        }
    }

    List<FeedbackLayout> feedback() {
        return l.analysis.entry().mode(SpvExecutionModeXfb) == null ? List.of() : FeedbackLayouts.of(l);
    }
}
