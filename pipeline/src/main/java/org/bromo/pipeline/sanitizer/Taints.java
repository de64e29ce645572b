package org.bromo.pipeline.sanitizer;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shadow.AccessRecorder;
import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.CommandShadow;
import org.bromo.pipeline.shadow.Provenance;
import org.jspecify.annotations.Nullable;

/**
 * Tracks undefined values. A <em>taint</em> is an {@code I32} that follows a scalar through a shader, and is zero while
 * the scalar is well defined and finite. Otherwise it names the origin: the read or the operation that made the value
 * undefined, and the lane that did it. Nothing is reported until a tainted value reaches a <em>sink</em>, such as a
 * branch, an address or an output.
 *
 * <p>Taints have three ranks, and a value with several has the highest. The lowest only tells {@link NotFinite} where a
 * well-defined infinity or NaN was made.
 */
final class Taints {
    private static final int LANE_BITS = Integer.numberOfTrailingZeros(RegisterFile.MAX_LANES);

    /** The bit of an origin that no arithmetic can make harmless. */
    private static final int LASTING = AccessRecorder.LASTING;

    /** The bit of an undefined operation that made an infinity or a NaN, which is harmless once it has gone. */
    private static final int SINGULAR = LASTING >> 1;

    private static final int MOST_ORIGINS = (AccessRecorder.FROM_MEMORY >> LANE_BITS) - 1;

    /** A place that can make an undefined value, with the operands that each lane of this thread last gave it. */
    private record Origin(FaultSite fault, MessageTemplate message, int values, ThreadLocal<long[]> operands) {
        String text(int lane) {
            return message.text(index -> operands.get()[lane * values + index]);
        }
    }

    /** What a shader's taints stand for. Probes keep it, and ask it on the thread that runs the batch. */
    static final class Origins {
        private final List<Origin> undefined = new ArrayList<>();
        private final List<Supplier<Provenance>> notFinite = new ArrayList<>();

        private Origin origin(int taint) {
            return undefined.get(((taint & ~(LASTING | SINGULAR)) >> LANE_BITS) - 1);
        }

        /** Returns where a value with this taint was made, or null if that is not known. */
        @Nullable
        Provenance provenance(int taint) {
            if ((taint & AccessRecorder.FROM_MEMORY) != 0) {
                AccessRecorder.Read read = AccessRecorder.ofThread().read(taint);
                return read == null ? null : read.origin();
            }
            if (!isUndefined(taint)) {
                return taint == 0 ? null : notFinite.get(taint - 1).get();
            }
            Origin origin = origin(taint);
            return new Provenance(origin.fault.place(), origin.text(taint & (RegisterFile.MAX_LANES - 1)), null, true);
        }

        private void report(int taint, Reporter.Tally tally, int lane, long resource, String what) {
            String reaches = ", and the value reaches ";
            if ((taint & AccessRecorder.FROM_MEMORY) == 0) {
                Origin origin = origin(taint);
                int source = taint & (RegisterFile.MAX_LANES - 1);
                tally.add(origin.fault, lane, resource, () -> origin.text(source) + reaches + what);
                return;
            }
            AccessRecorder.Read read = AccessRecorder.ofThread().read(taint);
            CommandShadow command = AccessRecorder.ofThread().command();
            if (read != null && command != null) {
                AccessSite site = read.site();
                tally.add(
                        new FaultSite(Category.UNINITIALISED, site.place(), "uninitialised " + site.identity()),
                        lane,
                        resource,
                        () -> site.subject() + " is read at " + command.memory.backing.place(read.address())
                                + ", which " + read.cause() + reaches + what);
            }
        }
    }

    final Origins origins = new Origins();

    private final Reporter reporter;
    private final Builder b;

    Taints(Reporter reporter) {
        this.reporter = reporter;
        b = reporter.b;
    }

    static boolean isUndefined(int taint) {
        return taint >= SINGULAR;
    }

    Value isUndefined(Value taint) {
        return b.le(b.i32(SINGULAR), taint);
    }

    /** Returns the taint of a value that is undefined where a condition holds. */
    Value origin(FaultSite fault, Value condition, MessageTemplate message) {
        return origin(fault, condition, message, LASTING);
    }

    /** Returns the taint of a float that an undefined operation makes infinite or a NaN where a condition holds. */
    Value singular(FaultSite fault, Value condition, MessageTemplate message) {
        return origin(fault, condition, message, SINGULAR);
    }

    /** Returns the taint of a well-defined infinity or NaN. */
    Value notFinite(Supplier<Provenance> provenance) {
        origins.notFinite.add(provenance);
        return b.i32(origins.notFinite.size());
    }

    private Value origin(FaultSite fault, Value condition, MessageTemplate message, int flags) {
        if (condition.is(0) || !fault.category().isOn() || origins.undefined.size() == MOST_ORIGINS) {
            return b.i32(0);
        }
        List<Value> values = message.values();
        int count = values.size();
        Origin origin = new Origin(
                fault, message, count, ThreadLocal.withInitial(() -> new long[RegisterFile.MAX_LANES * count]));
        origins.undefined.add(origin);
        Value taint = b.i32(flags | origins.undefined.size() << LANE_BITS);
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

    /** Tests a float, or an integer that may hold a float's bits. */
    Value isFinite(Value value) {
        Value real = value.type.isFloat() ? value : b.fromBits(value);
        return b.lt(b.abs(real), b.number(real.type, Double.POSITIVE_INFINITY));
    }

    /** Returns what is left of a taint, given the value that has it. */
    Value remaining(Value taint, Value value) {
        return taint.is(0) || value.type == Type.BOOL
                ? lasting(taint)
                : b.select(isFinite(value), lasting(taint), taint);
    }

    /** Returns the taint of a packed float, from which no arithmetic can remove an infinity any more. */
    Value ofPacked(Value taint, Value value) {
        Value remaining = remaining(taint, value);
        return b.select(isUndefined(remaining), b.or(remaining, b.i32(LASTING)), remaining);
    }

    /**
     * Returns what is left of the taint of a condition, an address or a computed integer, none of which can be
     * infinite.
     */
    Value lasting(Value taint) {
        return b.select(b.lt(taint, b.i32(LASTING)), b.i32(0), taint);
    }

    /**
     * Reports the origin of an undefined value. The text names the sink that the value has reached.
     *
     * @param resource an address in the resource that the sink belongs to, or zero
     */
    void sink(Value taint, String what, Value resource) {
        Origins all = origins;
        reporter.probe(isUndefined(taint), List.of(taint, resource), (values, tally) -> {
            int[] taints = values.ints(Reporter.FIRST);
            for (int lane : values.lanes()) {
                all.report(taints[lane], tally, lane, values.bits(Reporter.FIRST + 1, lane), what);
            }
        });
    }

    void sink(Value taint, String what) {
        sink(taint, what, b.i64(0));
    }
}
