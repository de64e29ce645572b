package org.bromo.pipeline.tracer;

import java.util.List;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.sampling.ViewRecord;
import org.bromo.pipeline.trace.Access;
import org.bromo.pipeline.trace.ProbeSite;

/** The memory that an instruction reaches: the values that its probe must show, and the address that follows from them. */
sealed interface Reach {
    List<Value> values();

    /** Returns one lane's access. The probe's values begin with these {@link #values}. */
    Access access(ProbeSite.Values values);

    /**
     * Scalars behind a pointer.
     *
     * @param values the memory's base and limit, and the offset
     * @param offsets the distance of each scalar from that offset
     */
    record Scalars(Access.Kind kind, List<Value> values, List<Long> offsets, int width) implements Reach {
        @Override
        public Access access(ProbeSite.Values shown) {
            long limit = Integer.toUnsignedLong((int) shown.bits(1));
            long offset = Integer.toUnsignedLong((int) shown.bits(2));
            int count = 0;
            while (count < offsets.size() && offset + offsets.get(count) + width <= limit) {
                count++;
            }
            long[] addresses = new long[count];
            for (int i = 0; i < count; i++) {
                addresses[i] = shown.bits(0) + offset + offsets.get(i);
            }
            return new Access(kind, addresses, width, 0);
        }
    }

    /**
     * A texel of a view.
     *
     * @param values the base and the limit of the view's texels, its record, and then the level, x, y and layer
     */
    record Texel(List<Value> values) implements Reach {
        @Override
        public Access access(ProbeSite.Values shown) {
            return at(shown, (int) shown.bits(3), (int) shown.bits(4), (int) shown.bits(5), (int) shown.bits(6));
        }

        /** Returns the access to another texel of the same view. */
        static Access at(ProbeSite.Values shown, int level, int x, int y, int layer) {
            long view = shown.bits(2);
            long end = shown.bits(0) + Integer.toUnsignedLong((int) shown.bits(1));
            Surface surface = ViewRecord.level(view, shown.bits(0), level);
            if (surface == null || !surface.holds(x, y, layer) || surface.address(x, y, layer) >= end) {
                return new Access(Access.Kind.RESOURCE, new long[0], 0, view);
            }
            long[] address = {surface.address(x, y, layer)};
            return new Access(Access.Kind.RESOURCE, address, surface.format().bytes(), view);
        }
    }
}
