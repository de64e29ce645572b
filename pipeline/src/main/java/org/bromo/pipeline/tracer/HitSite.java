package org.bromo.pipeline.tracer;

import java.util.List;
import org.bromo.pipeline.rays.Hit;
import org.bromo.pipeline.trace.ProbeSite;
import org.bromo.pipeline.trace.RayEvent;
import org.bromo.pipeline.trace.RayEvent.State;
import org.bromo.pipeline.trace.TracedInvocation;

/**
 * A probe that shows a ray's hit. Its values are the {@link Hit}'s type, its distance, the instance, the custom index, the
 * geometry, the primitive, the two weights and the facing. A pipeline adds the record of its binding table.
 */
public record HitSite(State state, boolean hasRecord) implements ProbeSite {
    @Override
    public void replay(Values values, TracedInvocation invocation) {
        long type = values.bits(0);
        Integer record = hasRecord ? Integer.valueOf((int) values.bits(9)) : null;
        if (type == Hit.NONE) {
            if (state == State.FINAL) {
                invocation.add(new RayEvent.NoHit(record));
            }
            return;
        }
        boolean isBox = type == Hit.BOX;
        invocation.add(new RayEvent.Hit(
                state,
                isBox && state == State.CANDIDATE ? null : values.number(1),
                (int) values.bits(2),
                (int) values.bits(3),
                (int) values.bits(4),
                (int) values.bits(5),
                isBox ? List.of() : List.of(values.number(6), values.number(7)),
                isBox ? null : values.bits(8) != 0,
                record));
    }
}
