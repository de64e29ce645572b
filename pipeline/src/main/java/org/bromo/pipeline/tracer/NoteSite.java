package org.bromo.pipeline.tracer;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.trace.Access;
import org.bromo.pipeline.trace.InvocationTrace.Kind;
import org.bromo.pipeline.trace.InvocationTrace.Lookup;
import org.bromo.pipeline.trace.InvocationTrace.Place;
import org.bromo.pipeline.trace.ProbeSite;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.trace.TracedInvocation;
import org.bromo.pipeline.tracer.TraceNames.Name;
import org.jspecify.annotations.Nullable;

/**
 * A probe that adds a note to a trace. It shows the values of its reach, the slot, the indices of its name, its value and
 * its coordinates, in that order.
 *
 * @param reach the memory of a load or a store, or null for any other value
 * @param coordinates those of an image instruction, which alone has any
 * @param sampled whether a sampler chooses the texels, so that the reach tells only the view
 */
record NoteSite(
        Place place,
        Kind kind,
        Name name,
        List<Scalar> value,
        @Nullable Reach reach,
        List<Scalar> coordinates,
        boolean sampled)
        implements ProbeSite {
    void insert(Builder b, Value key, Value slot) {
        List<Value> shown = new ArrayList<>(reach == null ? List.of() : reach.values());
        shown.add(slot);
        shown.addAll(name.indices());
        value.forEach(each -> shown.add(each.value()));
        coordinates.forEach(each -> shown.add(each.value()));
        TraceRecorder.insert(b, key, shown, this);
    }

    @Override
    public void replay(Values values, TracedInvocation invocation) {
        int slotAt = reach == null ? 0 : reach.values().size();
        int valueAt = slotAt + 1 + name.indices().size();
        Lookup lookup = coordinates.isEmpty()
                ? null
                : invocation.lookup(
                        Reach.Texel.at(values, 0, 0, 0, 0),
                        Scalar.read(coordinates, values, valueAt + value.size()),
                        tap -> Reach.Texel.at(values, tap.level(), tap.x(), tap.y(), tap.layer()));
        invocation.add(
                place,
                kind,
                name.text(index -> values.bits(slotAt + 1 + index)),
                Scalar.read(value, values, valueAt),
                (int) values.bits(slotAt),
                lookup,
                reach == null || sampled ? null : reach.access(values));
    }

    @Override
    public boolean storesTo(Values values, long start, long end) {
        return kind.stores() && reach != null && reach.access(values).overlaps(start, end);
    }

    @Override
    public boolean isInterface() {
        return kind == Kind.INPUT || kind == Kind.OUTPUT || kind == Kind.DISCARD;
    }

    @Override
    public boolean isShared() {
        return reach instanceof Reach.Scalars scalars && scalars.kind() == Access.Kind.SHARED;
    }
}
