package org.bromo.pipeline.schedule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.SourceLine;
import org.bromo.pipeline.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Orders straight-line code, a window of instructions at a time, so that few kernels interrupt its vector loops.
 *
 * <p>A window is a series of phases. Each phase has uniform arithmetic, then one fusion group, then the kernels.
 * Kernels come as early as their operands allow, and arithmetic sinks to the group that needs it. Accesses to writable
 * memory keep their order, so fusion never reorders memory between lanes.
 *
 * <pre>
 * a = x * 2             Loads        t = load p
 * t = load p      to    FusionGroup  a = x * 2
 * b = a + t                          b = a + t
 * </pre>
 */
final class BlockScheduler {
    /**
     * The varying instructions after which a window ends. Longer loops spill, and overlap fewer of their iterations.
     */
    private static final int MAX_VARYING = 64;

    /**
     * The cycles that a chain of dependent instructions may take, once a window has half that many instructions. A CPU
     * looks only about a hundred instructions ahead, so it would run a longer chain with little else beside it.
     */
    private static final int MAX_LATENCY = 64;

    /** The most scalar instructions in one step. So many surely fit in a method. */
    private static final int MAX_SCALARS = 64;

    private enum Kind {
        SCALAR,
        FUSED,
        KERNEL
    }

    private static final class Entry {
        final Value value;
        final Kind kind;
        int phase;

        /** The cycles from the start of its loop's iteration until the result is there. */
        int latency;

        /** The earliest phase of an instruction that uses this one. */
        int needed = Integer.MAX_VALUE;

        Entry(Value value, Kind kind) {
            this.value = value;
            this.kind = kind;
        }
    }

    private final Program program;
    private final List<Step> steps = new ArrayList<>();
    private final Map<Value, Entry> entries = new LinkedHashMap<>();
    private final Map<Value, Value> broadcasts = new HashMap<>();
    private final Map<Value, Value> wideConstants = new HashMap<>();
    private final Map<Value, List<Value>> results;
    private int fused;
    private int longestLatency;
    private int lastPhase;
    private int lastKernelPhase = -1;
    private int lastAccessPhase;

    /**
     * @param results for each call of the program, the results that are used
     */
    BlockScheduler(Program program, Map<Value, List<Value>> results) {
        this.results = results;
        this.program = program;
    }

    static Value copy(Program program, Value source, boolean varying, @Nullable SourceLine line) {
        Value copy = program.create(Op.COPY, source.type, 0, null, line, source);
        copy.varying = varying;
        return copy;
    }

    List<Step> finish() {
        flush();
        return steps;
    }

    void add(Step step) {
        flush();
        steps.add(step);
    }

    /** Has the last fusion group, or a new one, find the blocks in which a mask has a lane. */
    void test(Value mask) {
        flush();
        if (!mask.varying) {
            return;
        }
        if (!steps.isEmpty() && steps.getLast() instanceof Step.FusionGroup group) {
            steps.set(steps.size() - 1, new Step.FusionGroup(group.values(), mask));
        } else {
            steps.add(new Step.FusionGroup(List.of(), mask));
        }
    }

    /**
     * Adds an instruction to the window.
     *
     * @param following how many instructions follow it before the next guard or loop
     */
    void add(Value value, int following) {
        if (value.op == Op.RESULT) {
            Objects.requireNonNull(results.get(value.operand(0))).add(value);
            return;
        }
        if ((fused >= MAX_VARYING && following > MAX_VARYING / 2)
                || (longestLatency >= MAX_LATENCY && fused >= MAX_VARYING / 2 && following > MAX_VARYING / 4)
                || entries.size() >= 4 * MAX_VARYING) {
            flush();
        }
        Kind kind = kind(value);
        if (kind == Kind.KERNEL && !value.op.isArithmetic()) {
            broadcastOperands(value);
        }
        if (value.op == Op.CALL) {
            results.put(value, new ArrayList<>());
        }
        boolean ordered = (value.readSpaces() | value.writtenSpaces()) != 0;
        Entry entry = place(value, kind, ordered ? lastAccessPhase : 0);
        if (ordered) {
            lastAccessPhase = entry.phase;
        }
    }

    /**
     * Adds the copies to phis. They come last, since they overwrite registers that any earlier instruction may read.
     */
    void addLast(List<Value> copies) {
        for (Value copy : copies) {
            if (fused >= 2 * MAX_VARYING) {
                flush();
            }
            if (kind(copy) == Kind.FUSED) {
                place(copy, Kind.FUSED, Math.max(lastPhase, lastKernelPhase + 1));
            }
        }
        for (Value copy : copies) {
            if (kind(copy) != Kind.FUSED) {
                place(copy, Kind.KERNEL, lastPhase);
            }
        }
        flush();
    }

    private static Kind kind(Value value) {
        if (value.op == Op.OUTPUT || value.varying) {
            return Fusion.hasVectorForm(value) ? Kind.FUSED : Kind.KERNEL;
        }
        return value.op.isArithmetic() || (value.op == Op.LOAD && value.readSpaces() == 0) ? Kind.SCALAR : Kind.KERNEL;
    }

    private @Nullable Entry producer(Value value) {
        return entries.get(value.op == Op.RESULT ? value.operand(0) : value);
    }

    private Entry place(Value value, Kind kind, int earliest) {
        if (kind == Kind.FUSED) {
            holdWideConstants(value);
        }
        Entry entry = new Entry(value, kind);
        entry.phase = earliest;
        for (int i = 0; i < value.arity(); i++) {
            Entry source = producer(value.operand(i));
            if (source != null) {
                entry.phase = Math.max(entry.phase, source.phase + (source.kind.compareTo(kind) > 0 ? 1 : 0));
                entry.latency = Math.max(entry.latency, source.latency);
            }
        }
        entry.latency = kind == Kind.FUSED ? entry.latency + Fusion.latency(value) : 0;
        longestLatency = Math.max(longestLatency, entry.latency);
        entries.put(value, entry);
        lastPhase = Math.max(lastPhase, entry.phase);
        if (kind == Kind.KERNEL) {
            lastKernelPhase = Math.max(lastKernelPhase, entry.phase);
        } else if (kind == Kind.FUSED && value.op != Op.BITCAST) {
            fused++;
        }
        return entry;
    }

    /** Copies constants of 64 bits to uniform registers, because the arguments of kernels and loops are ints. */
    private void holdWideConstants(Value value) {
        for (int i = 0; i < value.arity(); i++) {
            Value operand = value.operand(i);
            if (operand.isConstant() && operand.type.isWide()) {
                Value copy = wideConstants.get(operand);
                if (copy == null) {
                    copy = copy(program, operand, false, value.line);
                    wideConstants.put(operand, copy);
                    place(copy, Kind.SCALAR, 0);
                }
                value.setOperand(i, copy);
            }
        }
    }

    /** Copies uniform operands to varying registers where a hand-written kernel takes them only as arrays. */
    private void broadcastOperands(Value value) {
        for (int i = 0; i < value.arity(); i++) {
            Value operand = value.operand(i);
            if (!operand.varying && takesArray(value, i)) {
                Value copy = broadcasts.get(operand);
                if (copy == null) {
                    copy = copy(program, operand, true, value.line);
                    broadcasts.put(operand, copy);
                    place(copy, kind(copy), 0);
                }
                value.setOperand(i, copy);
            }
        }
    }

    private static boolean takesArray(Value value, int operand) {
        if (value.op == Op.CALL) {
            return operand == 0
                    || (operand >= Op.ARGUMENTS
                            && value.callee()
                                    .inputs()
                                    .get(operand - Op.ARGUMENTS)
                                    .varying());
        }
        if (value.op.isAccess()) {
            boolean ownRanges = Fusion.hasVaryingRange(value);
            boolean loads = value.op == Op.LOAD || value.op == Op.LOAD_VOLATILE;
            return switch (operand) {
                case Op.BASE, Op.LIMIT -> ownRanges;
                case Op.DISPLACEMENT -> false;
                case Op.MASK -> ownRanges || !loads;
                default -> value.varying;
            };
        }
        return value.op != Op.OUTPUT;
    }

    private void flush() {
        List<Entry> all = new ArrayList<>(entries.values());
        sinkArithmetic(all);
        List<List<Entry>> phases = new ArrayList<>();
        for (Entry entry : all) {
            while (phases.size() <= entry.phase) {
                phases.add(new ArrayList<>());
            }
            phases.get(entry.phase).add(entry);
        }
        for (List<Entry> phase : phases) {
            appendPhase(phase);
        }
        entries.clear();
        broadcasts.clear();
        wideConstants.clear();
        fused = 0;
        longestLatency = 0;
        lastPhase = 0;
        lastKernelPhase = -1;
        lastAccessPhase = 0;
    }

    /** Moves arithmetic down to the fusion group in which it is needed, so that its result stays in a CPU register. */
    private void sinkArithmetic(List<Entry> all) {
        int lastGroup = 0;
        for (Entry entry : all) {
            if (entry.kind == Kind.FUSED) {
                lastGroup = Math.max(lastGroup, entry.phase);
            }
        }
        for (int i = all.size() - 1; i >= 0; i--) {
            Entry entry = all.get(i);
            if (entry.kind == Kind.FUSED) {
                entry.phase = Math.min(entry.needed, lastGroup);
            }
            for (int operand = 0; operand < entry.value.arity(); operand++) {
                Entry source = producer(entry.value.operand(operand));
                if (source != null) {
                    source.needed = Math.min(source.needed, entry.phase);
                }
            }
        }
    }

    private void appendPhase(List<Entry> phase) {
        List<Value> group = new ArrayList<>();
        List<Step.Loads> records = new ArrayList<>();
        for (Entry entry : phase) {
            if (entry.kind == Kind.SCALAR && isField(entry.value)) {
                appendLoad(entry.value, records);
            } else if (entry.kind == Kind.SCALAR) {
                appendScalar(entry.value);
            } else if (entry.kind == Kind.FUSED) {
                group.add(entry.value);
            }
        }
        if (!group.isEmpty()) {
            steps.add(new Step.FusionGroup(group, null));
        }
        List<Step.Loads> open = new ArrayList<>();
        for (Entry entry : phase) {
            if (entry.kind == Kind.KERNEL) {
                appendKernel(entry.value, open);
            }
        }
    }

    private void appendScalar(Value value) {
        if (!steps.isEmpty()
                && steps.getLast() instanceof Step.Scalars last
                && last.values().size() < MAX_SCALARS) {
            last.values().add(value);
        } else {
            steps.add(new Step.Scalars(new ArrayList<>(List.of(value))));
        }
    }

    private void appendKernel(Value value, List<Step.Loads> open) {
        if (value.varying ? value.op == Op.LOAD : isField(value)) {
            appendLoad(value, open);
            return;
        }
        if (value.op == Op.LOOK_UP && value.varying) {
            appendLookUp(value);
            return;
        }
        // A later load may neither pass a store nor need a displacement that this step computes.
        open.clear();
        if (value.op == Op.STORE) {
            appendStore(value);
            return;
        }
        if (value.op == Op.LOAD_VOLATILE) {
            steps.add(new Step.Loads(List.of(value)));
            return;
        }
        List<Value> used = results.get(value);
        steps.add(used != null ? new Step.Call(value, used) : new Step.Single(value));
    }

    private void appendStore(Value store) {
        if (!steps.isEmpty()
                && steps.getLast() instanceof Step.Stores last
                && last.values().size() < MAX_SCALARS
                && shareOffset(last.values().getFirst(), store)
                && last.values().getFirst().space() == store.space()) {
            last.values().add(store);
        } else {
            steps.add(new Step.Stores(new ArrayList<>(List.of(store))));
        }
    }

    /** Returns whether a look-up takes a further byte of the same word to the same table as the others do. */
    private static boolean joins(Step.LookUps others, Value lookUp) {
        for (Value other : others.values()) {
            if (other.operand(0) != lookUp.operand(0)
                    || other.immediate == lookUp.immediate
                    || other.immediate >> 2 != lookUp.immediate >> 2) {
                return false;
            }
        }
        return true;
    }

    private void appendLookUp(Value lookUp) {
        if (!steps.isEmpty() && steps.getLast() instanceof Step.LookUps last && joins(last, lookUp)) {
            last.values().add(lookUp);
        } else {
            steps.add(new Step.LookUps(new ArrayList<>(List.of(lookUp))));
        }
    }

    private static boolean isField(Value value) {
        return value.op == Op.LOAD
                && value.width() == 4
                && value.operand(Op.DISPLACEMENT).isConstant();
    }

    private void appendLoad(Value load, List<Step.Loads> open) {
        for (Step.Loads loads : open) {
            if (shareOffset(loads.values().getFirst(), load)) {
                loads.values().add(load);
                return;
            }
        }
        open.add(new Step.Loads(new ArrayList<>(List.of(load))));
        steps.add(open.getLast());
    }

    private static boolean shareOffset(Value a, Value b) {
        return a.operand(Op.OFFSET) == b.operand(Op.OFFSET)
                && a.operand(Op.BASE) == b.operand(Op.BASE)
                && a.operand(Op.LIMIT) == b.operand(Op.LIMIT)
                && (a.operand(Op.MASK) == b.operand(Op.MASK) || (a.op == Op.LOAD && !Fusion.hasVaryingRange(a)));
    }
}
