package org.bromo.pipeline.sampling;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Callee;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.jspecify.annotations.Nullable;

/**
 * One kind of image instruction. Its routines are chosen by the state of a view and of a sampler.
 *
 * @param component the component that a gather reads
 * @param present the {@link Argument#bit}s of its arguments
 * @param uniform the bits of the arguments that are uniform
 */
record ImageOperation(Kind kind, ImageType.Shape shape, Type texel, int component, long present, long uniform)
        implements Callee {
    private static final int FIRST_OUTPUT = 34;

    enum Kind {
        SAMPLE,
        GATHER,
        QUERY_LOD,
        FETCH,
        READ,
        WRITE
    }

    boolean has(Argument argument) {
        return (present & argument.bit()) != 0;
    }

    Value get(Builder b, Argument argument) {
        return b.input(port(argument));
    }

    /** Returns an argument, or zero where the instruction lacks it. */
    Value getOrZero(Builder b, Argument argument) {
        return has(argument) ? get(b, argument) : b.constant(argument.type, 0);
    }

    Value[] vector(Builder b, Argument first, int count) {
        Value[] vector = new Value[count];
        for (int i = 0; i < count; i++) {
            vector[i] = getOrZero(b, first.plus(i));
        }
        return vector;
    }

    /** Whether each lane brings its own view. The views then agree only in their keys. */
    boolean hasVaryingView() {
        return (uniform & Argument.VIEW.bit()) == 0;
    }

    /** Returns the same operation with a uniform view and sampler, or with varying ones. */
    ImageOperation withRecords(boolean shared) {
        long records = Argument.VIEW.bit() | Argument.SAMPLER.bit();
        return new ImageOperation(
                kind, shape, texel, component, present, shared ? uniform | records : uniform & ~records);
    }

    /** Returns the bits of a view's key that choose this operation's routine. */
    long viewKeyMask() {
        return has(Argument.SAMPLER) ? -1 : ViewState.UNFILTERED;
    }

    /**
     * Calls this operation. Nearly always all lanes share the first lane's descriptors, and otherwise the call sorts them.
     *
     * @param arguments a value for each input
     */
    List<Value> call(Builder b, boolean isVolatile, List<Value> arguments) {
        List<Value> shared = new ArrayList<>(arguments);
        Value same = b.bool(true);
        for (int i = 0; i < (has(Argument.SAMPLER) ? 2 : 1); i++) {
            shared.set(i, b.emit(Op.FIRST, Type.I64, b.mask(), arguments.get(i)));
            same = b.and(same, b.eq(arguments.get(i), shared.get(i)));
        }
        Value differs = b.emit(Op.FIRST, Type.I32, b.and(b.mask(), b.not(same)), b.select(same, b.i32(0), b.i32(1)));
        b.beginIf(b.eq(differs, b.i32(0)));
        Variable[] results = Vectors.variables(b, withRecords(true).callShared(b, isVolatile, shared));
        b.beginElse();
        if (b.isReachable()) {
            Callee divergent = new DivergentImageOperation(withRecords(false));
            Vectors.set(
                    b,
                    results,
                    b.call(divergent, isVolatile, b.i64(0), b.i64(0), arguments).toArray(new Value[0]));
        }
        b.endIf();
        return List.of(Vectors.get(b, results));
    }

    private Value[] callShared(Builder b, boolean isVolatile, List<Value> arguments) {
        Value viewKey = b.load(Type.I64, View.record(b, arguments.get(0), ViewRecord.BYTES), ViewRecord.KEY);
        Value samplerKey = b.i64(0);
        if (has(Argument.SAMPLER)) {
            samplerKey = b.load(Type.I64, View.record(b, arguments.get(1), SamplerRecord.BYTES), SamplerRecord.KEY);
        }
        return b.call(this, isVolatile, b.and(viewKey, b.i64(viewKeyMask())), samplerKey, arguments)
                .toArray(new Value[0]);
    }

    private Port port(Argument argument) {
        return new Port(argument.name(), argument.type, (uniform & argument.bit()) == 0, argument.ordinal() + 1);
    }

    @Override
    public List<Port> inputs() {
        List<Port> inputs = new ArrayList<>();
        for (Argument argument : Argument.values()) {
            if (has(argument)) {
                inputs.add(port(argument));
            }
        }
        return inputs;
    }

    @Override
    public List<Port> outputs() {
        int count = kind == Kind.WRITE ? 0 : kind == Kind.QUERY_LOD ? 2 : 4;
        count = kind == Kind.SAMPLE && has(Argument.REFERENCE) ? 1 : count;
        List<Port> outputs = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            outputs.add(Port.varying("result", texel, FIRST_OUTPUT + i));
        }
        if (has(Argument.RESIDENCY)) {
            outputs.add(Port.varying("residency", Type.I32, FIRST_OUTPUT + count));
        }
        if (has(Argument.WATCHED) && !writes()) {
            outputs.add(Port.varying("taint", Type.I32, FIRST_OUTPUT + outputs.size()));
        }
        return outputs;
    }

    @Override
    public Space space() {
        return kind == Kind.READ || kind == Kind.WRITE ? Space.GLOBAL : Space.CONSTANT;
    }

    @Override
    public boolean writes() {
        return kind == Kind.WRITE;
    }

    @Override
    public Program build(long viewKey, long samplerKey) {
        ViewState state = new ViewState(viewKey);
        SamplerState sampler = new SamplerState(samplerKey);
        Builder b = new Builder(
                state.isNull()
                        ? toString()
                        : String.join("_", toString(), state.format().name()));
        Value[] results = {b.i32(0), b.i32(0), b.i32(0), b.i32(0)};
        Variable residency = has(Argument.RESIDENCY) ? b.variable(get(b, Argument.RESIDENCY)) : null;
        TexelWatch watch = has(Argument.WATCHED) ? new TexelWatch(b, this) : null;
        if (!state.isNull() && !(has(Argument.SAMPLER) && sampler.isNull())) {
            View view = view(b, residency);
            view.watch = watch;
            YcbcrConversion ycbcr = kind == Kind.SAMPLE ? state.conversion() : null;
            if (ycbcr != null) {
                results = new YcbcrSampling(b, this, view, state, sampler, ycbcr).results();
            } else if (has(Argument.SAMPLER)) {
                results = new Sampling(b, this, view, state, sampler).results();
            } else {
                results = TexelAccess.results(b, this, view, state);
            }
        }
        List<Port> outputs = outputs();
        if (watch != null && !writes()) {
            b.output(outputs.removeLast(), watch.taint());
        }
        if (residency != null) {
            b.output(outputs.removeLast(), b.get(residency));
        }
        for (int i = 0; i < outputs.size(); i++) {
            // A shader whose type does not fit the view's format gets the bits.
            b.output(outputs.get(i), texel == Type.F32 ? b.fromBits(results[i]) : b.rawBits(results[i]));
        }
        return b.finish();
    }

    private View view(Builder b, @Nullable Variable residency) {
        if (has(Argument.TEXELS)) {
            Memory texels = new Memory(space(), get(b, Argument.TEXELS), get(b, Argument.TEXEL_BYTES));
            return new View(b, get(b, Argument.VIEW), texels, residency);
        }
        return new View(b, get(b, Argument.VIEW), space(), residency);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof ImageOperation that
                && kind == that.kind
                && shape == that.shape
                && texel == that.texel
                && component == that.component
                && present == that.present
                && uniform == that.uniform;
    }

    @Override
    public int hashCode() {
        int small = ((kind.ordinal() * 4 + shape.ordinal()) * 8 + texel.ordinal()) * 4 + component;
        return Long.hashCode(present * 31 + uniform) * 1021 + small;
    }

    @Override
    public String toString() {
        return String.join("_", kind.name(), shape.name()).toLowerCase(Locale.ROOT);
    }
}
