package org.bromo.pipeline.sanitizer;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.stage.InvocationNames;
import org.bromo.pipeline.stage.SquareQuads;
import org.jspecify.annotations.Nullable;

/** Inserts the probes that tell {@link Findings} of one shader's faults. Helper invocations report nothing. */
final class Reporter {
    /** The index in a probe's view of the command's serial number. */
    static final int COMMAND = Invocations.VALUES;

    /** The index in a probe's view of the first value that {@link #probe} was given. */
    static final int FIRST = COMMAND + 1;

    final Builder b;
    final Invocations invocations;

    private @Nullable String shader;
    private final int module;
    private final Lowering l;
    private final List<Value> where;

    /**
     * @param command the value of {@link org.bromo.pipeline.abi.BindingBlock#COMMAND}
     */
    Reporter(Lowering l, InvocationNames names, Value command) {
        this.l = l;
        b = l.b;

        module = l.module.hashCode();
        invocations = new Invocations(names, l.storage().batch.workgroup(), SquareQuads.areUsed(l));
        where = new ArrayList<>(invocations.values(b));
        where.add(command);
    }

    /** Returns an instruction's source line, or else its place in the module. */
    String place(Instruction at) {
        if (at.line() != null) {
            return at.place();
        }
        if (shader == null) {
            shader = l.stage + " shader '" + l.analysis.entry().name() + "' of module " + l.module.hash();
        }
        return shader + ", " + (at.result == 0 ? "" : "%" + at.result + " at ") + at.place();
    }

    /** Returns the site of a fault. The subject tells the faults of one place apart. */
    FaultSite fault(Category category, Instruction at, String subject) {
        String place = place(at);
        return new FaultSite(category, place, category + " " + module + " " + place + " " + subject);
    }

    /** Reports a fault for the invocations that are here and meet a condition. */
    void report(FaultSite fault, Value condition, MessageTemplate message) {
        report(fault, condition, message, b.i64(0));
    }

    /** Reports a fault that concerns the resource at an address. */
    void report(FaultSite fault, Value condition, MessageTemplate message, Value resource) {
        List<Value> shown = message.values();
        int last = FIRST + shown.size();
        shown.add(resource);
        probe(condition, shown, (values, tally) -> {
            for (int lane : values.lanes()) {
                tally.add(
                        fault,
                        lane,
                        values.bits(last, lane),
                        () -> message.text(index -> values.bits(FIRST + index, lane)));
            }
        });
    }

    /** Decides, as the shader runs, which lanes of a batch are at fault. */
    interface Judge {
        void judge(Probe.View values, Tally tally);
    }

    /** Shows a listener which invocations and which command a batch has, also if all of its lanes are helpers. */
    void observe(Value condition, Probe.BatchListener listener) {
        Probe.insertForBatch(b, condition, where, listener);
    }

    void probe(Value condition, List<Value> values, Judge judge) {
        if (condition.is(0)) {
            return;
        }
        List<Value> all = new ArrayList<>(where);
        all.addAll(values);
        Invocations names = invocations;
        Probe.insertForBatch(b, b.and(condition, b.not(l.isHelper())), all, view -> {
            Tally tally = new Tally(view, names);
            judge.judge(view, tally);
            tally.flush();
        });
    }

    /** Joins neighbouring lanes with the same fault, so that a batch takes the findings' lock about once. */
    static final class Tally {
        private final Probe.View values;
        private final Invocations invocations;
        private @Nullable FaultSite fault;
        private @Nullable Supplier<String> text;
        private long lowest;
        private long resource;
        private int command;
        private int times;

        private Tally(Probe.View values, Invocations invocations) {
            this.values = values;
            this.invocations = invocations;
        }

        void add(FaultSite next, int lane, Supplier<String> nextText) {
            add(next, lane, 0, nextText);
        }

        void add(FaultSite next, int lane, long nextResource, Supplier<String> nextText) {
            if (!next.equals(fault)) {
                flush();
                fault = next;
                command = values.ints(COMMAND)[lane];
            }
            long key = invocations.key(values, lane);
            if (times++ == 0 || Long.compareUnsigned(key, lowest) < 0) {
                lowest = key;
                text = nextText;
                resource = nextResource;
            }
        }

        void print(int lane, String line) {
            long key = invocations.key(values, lane);
            Findings.print(values.ints(COMMAND)[lane], key, line + "; " + invocations.name(key));
        }

        private void flush() {
            Supplier<String> words = text;
            if (fault != null && words != null) {
                Findings.add(
                        command, fault, lowest, times, resource, () -> words.get() + "; " + invocations.name(lowest));
            }
            times = 0;
        }
    }
}
