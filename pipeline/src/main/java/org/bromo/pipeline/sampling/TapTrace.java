package org.bromo.pipeline.sampling;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.sampling.Axis.Pair;
import org.bromo.pipeline.sampling.Axis.Tap;
import org.bromo.pipeline.sampling.TexelReader.Loaded;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.TraceRecorder;

/** Shows the {@link TraceRecorder} which texels a routine reads, in the lanes where {@link Argument#TRACED} is not zero. */
record TapTrace(Builder b, ImageOperation operation, Format format) {
    /**
     * Records the level of detail.
     *
     * @param lod the level of detail in 256ths
     */
    void lod(Value lod) {
        TraceRecorder.insert(b, operation.get(b, Argument.TRACED), List.of(lod), (values, invocation) -> {
            invocation.lod = (float) values.bits(0) / Axis.ONE;
        });
    }

    void nearest(Value level, Value layer, Tap[] taps, Loaded texel) {
        show(level, layer, taps, b.f32(1), texel);
    }

    /** Records the texels of a linear filter. A gather gives each texel the weight that such a filter would. */
    void linear(Value level, Value layer, Pair[] pairs, Loaded[] texels) {
        for (int i = 0; i < texels.length; i++) {
            Tap[] taps = new Tap[pairs.length];
            Value weight = b.f32(1);
            for (int axis = 0; axis < taps.length; axis++) {
                boolean second = (i >> axis & 1) != 0;
                Value share = pairs[axis].weight();
                taps[axis] = pairs[axis].tap(second ? 1 : 0);
                weight = b.mul(weight, TexelReader.fraction(b, second ? share : b.sub(b.i32(Axis.ONE), share)));
            }
            show(level, layer, taps, weight, texels[i]);
        }
    }

    private void show(Value level, Value layer, Tap[] taps, Value weight, Loaded texel) {
        Value traced = operation.get(b, Argument.TRACED);
        Value y = taps.length > 1 ? taps[1].index() : b.i32(0);
        Value z = taps.length > 2 ? taps[2].index() : layer;
        List<Value> shown = new ArrayList<>(List.of(level, taps[0].index(), y, z, weight, texel.outside()));
        int first = shown.size();
        shown.addAll(List.of(Texels.decode(b, format, texel.words())));
        // A filter may load any texel at all in place of one without weight.
        Value counts = operation.kind() == ImageOperation.Kind.GATHER ? b.bool(true) : b.ne(weight, b.f32(0));
        TraceRecorder.insert(b, b.select(counts, traced, b.i32(0)), shown, (values, invocation) -> {
            List<Object> value = new ArrayList<>();
            for (int channel = 0; channel < 4 && values.bits(first - 1) == 0; channel++) {
                if (format.has(channel)) {
                    long bits = values.bits(first + channel);
                    value.add(TraceRecorder.scalar(
                            format.type(), bits, 32, format.numeric().isSigned()));
                }
            }
            invocation.add(new InvocationTrace.Tap(
                    (int) values.bits(0),
                    (int) values.bits(1),
                    (int) values.bits(2),
                    (int) values.bits(3),
                    Float.intBitsToFloat((int) values.bits(4)),
                    value,
                    null));
        });
    }
}
