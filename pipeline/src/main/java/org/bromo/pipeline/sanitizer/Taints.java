package org.bromo.pipeline.sanitizer;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.runtime.RegisterFile;

/**
 * Tracks undefined values. A <em>taint</em> is an {@code I32} that follows a scalar through a shader, and is zero while
 * the scalar is well defined. Otherwise it names the origin: the read or the operation that made the value undefined,
 * and the lane that did it. Nothing is reported until a tainted value reaches a <em>sink</em>, such as a branch, an
 * address or an output.
 */
final class Taints {
    private static final int LANE_BITS = Integer.numberOfTrailingZeros(RegisterFile.MAX_LANES);

    /**
     * This bit is set unless the origin only made an infinity or a NaN, which is harmless once arithmetic has got rid
     * of it.
     */
    private static final int LASTING = 1 << 30;

    /** A place that can make an undefined value, with the operands that each lane of this thread last gave it. */
    private record Origin(FaultSite fault, MessageTemplate message, int values, ThreadLocal<long[]> operands) {
        String text(int lane) {
            return message.text(index -> operands.get()[lane * values + index]);
        }
    }

    private final Reporter reporter;
    private final Builder b;
    private final List<Origin> origins = new ArrayList<>();

    Taints(Reporter reporter) {
        this.reporter = reporter;
        b = reporter.b;
    }

    /** Returns the taint of a value that is undefined where a condition holds. */
    Value origin(FaultSite fault, Value condition, MessageTemplate message) {
        return origin(fault, condition, message, LASTING);
    }

    /** Returns the taint of a float that is infinite or a NaN where a condition holds. */
    Value nonFinite(FaultSite fault, Value condition, MessageTemplate message) {
        return origin(fault, condition, message, 0);
    }

    private Value origin(FaultSite fault, Value condition, MessageTemplate message, int flags) {
        if (condition.is(0)) {
            return b.i32(0);
        }
        List<Value> values = message.values();
        int count = values.size();
        Origin origin = new Origin(
                fault, message, count, ThreadLocal.withInitial(() -> new long[RegisterFile.MAX_LANES * count]));
        origins.add(origin);
        Value taint = b.i32(flags | origins.size() << LANE_BITS);
        if (count > 0) {
            taint = b.or(taint, b.lane());
            Probe.insertForBatch(b, condition, values, view -> {
                long[] operands = origin.operands.get();
                for (int lane : view.lanes()) {
                    for (int i = 0; i < count; i++) {
                        operands[lane * count + i] = view.bits(i, lane);
                    }
                }
            });
        }
        return b.select(condition, taint, b.i32(0));
    }

    /** Returns the taint of a value that depends on all of these. */
    Value join(Value... taints) {
        Value all = b.i32(0);
        for (Value taint : taints) {
            all = b.umax(all, taint);
        }
        return all;
    }

    /** Returns what is left of a taint, given the value that has it. An integer may hold a float's bits. */
    Value remaining(Value taint, Value value) {
        if (taint.is(0) || value.type == Type.BOOL) {
            return lasting(taint);
        }
        Value real = value.type.isFloat() ? value : b.fromBits(value);
        Value finite = b.lt(b.abs(real), b.number(real.type, Double.POSITIVE_INFINITY));
        return b.select(finite, lasting(taint), taint);
    }

    /** Returns the taint of a packed float, from which no arithmetic can remove an infinity any more. */
    Value ofPacked(Value taint, Value value) {
        Value remaining = remaining(taint, value);
        return b.select(b.eq(remaining, b.i32(0)), remaining, b.or(remaining, b.i32(LASTING)));
    }

    /**
     * Returns what is left of the taint of a condition, an address or a computed integer, none of which can be
     * infinite.
     */
    Value lasting(Value taint) {
        return b.select(b.lt(taint, b.i32(LASTING)), b.i32(0), taint);
    }

    /** Reports the origin of a taint that is not zero. The text names the sink that the value has reached. */
    void sink(Value taint, String what) {
        List<Origin> all = origins;
        reporter.probe(b.ne(taint, b.i32(0)), List.of(taint), (values, tally) -> {
            int[] taints = values.ints(Reporter.FIRST);
            for (int lane : values.lanes()) {
                int found = taints[lane];
                Origin origin = all.get(((found & ~LASTING) >> LANE_BITS) - 1);
                tally.add(
                        origin.fault,
                        lane,
                        () -> origin.text(found & (RegisterFile.MAX_LANES - 1)) + ", and the value reaches " + what);
            }
        });
    }
}
