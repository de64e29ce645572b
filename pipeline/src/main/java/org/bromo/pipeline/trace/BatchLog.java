package org.bromo.pipeline.trace;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.runtime.RegisterFile;
import org.jspecify.annotations.Nullable;

/** The raw values that the probes saw in one worker's latest batch. Logging allocates nothing for a lane. */
public final class BatchLog {
    /** From so many longs on, the log takes only inputs, outputs and stores to the watched memory. */
    private static final int FULL = 6 << 20;

    /** From so many on, it takes nothing. */
    private static final int LIMIT = 8 << 20;

    private static final int FIRST_SIZE = 1 << 12;

    /** How many of the invocations that feed a writer through shared memory are kept. */
    private static final int FEEDERS = 7;

    /** One call of a probe. Up to {@code end}, the log has a lane's number and then its values, for each lane. */
    private record Call(ProbeSite site, int values, int end) {}

    /** A lane whose values are logged. */
    private static final class Lane {
        final InvocationId id;
        final boolean wanted;

        /** The place of its last store to the watched memory among all such stores, or 0 if it has made none. */
        long store;

        long omitted;

        /** How many of the called shaders that it is in have begun after the log was full. */
        int unlogged;

        Lane(InvocationId id, boolean wanted) {
            this.id = id;
            this.wanted = wanted;
        }
    }

    private final TraceRecorder recorder;
    private final @Nullable Lane[] lanes = new Lane[RegisterFile.MAX_LANES];
    private final List<Call> calls = new ArrayList<>();
    private long[] data = new long[FIRST_SIZE];
    private int used;
    private @Nullable TracedShader shader;

    /** The index of the values that {@link #current} shows. */
    private int at;

    private final ProbeSite.Values current = index -> data[at + index];

    BatchLog(TraceRecorder recorder) {
        this.recorder = recorder;
    }

    void begin(TracedShader next) {
        end();
        shader = next;
    }

    /** Adds a lane to the batch. It is logged if it is wanted, or if it may store to the watched memory. */
    public void join(int lane, InvocationId id) {
        boolean wanted = recorder.selection.wants(id);
        if (wanted || (Objects.requireNonNull(shader).stores() && recorder.isWatching())) {
            lanes[lane] = new Lane(id, wanted);
        }
    }

    /** Logs a call of a probe, whose values are followed by their lanes' keys. */
    void add(ProbeSite site, Probe.View view, int count) {
        int first = used;
        int[] keys = view.ints(count);
        for (int shown : view.lanes()) {
            Lane lane = lanes[keys[shown] - 1];
            if (lane != null) {
                open(keys[shown] - 1, count);
                for (int i = 0; i < count; i++) {
                    data[at + i] = view.bits(i, shown);
                }
                keep(site, lane, count);
            }
        }
        endCall(site, count, first);
    }

    /** Logs values that Java code has for one lane. */
    void add(ProbeSite site, int number, long[] values) {
        Lane lane = lanes[number];
        if (lane != null) {
            int first = used;
            open(number, values.length);
            System.arraycopy(values, 0, data, at, values.length);
            keep(site, lane, values.length);
            endCall(site, values.length, first);
        }
    }

    /** Makes room for a lane's values past the end of the log, and lets {@link #current} show them. */
    private void open(int lane, int count) {
        if (used + count + 1 > data.length) {
            data = Arrays.copyOf(data, Math.min(2 * data.length, LIMIT + FIRST_SIZE));
        }
        data[used] = lane;
        at = used + 1;
    }

    /** Takes the {@link #current} values into the log, unless it is too full for them. */
    private void keep(ProbeSite site, Lane lane, int count) {
        boolean stores = site.storesTo(current, recorder.start, recorder.end);
        if (stores) {
            lane.store = recorder.stores.incrementAndGet();
        }
        boolean matters = stores || (lane.unlogged == 0 && (site.isInterface() || site.nesting() < 0));
        // A call's own record counts too, which matters where few lanes are logged.
        if (used + 4L * calls.size() < (matters ? LIMIT : FULL)) {
            used += count + 1;
        } else {
            lane.omitted++;
            lane.unlogged = Math.max(lane.unlogged + site.nesting(), 0);
        }
    }

    private void endCall(ProbeSite site, int count, int first) {
        if (used > first) {
            calls.add(new Call(site, count, used));
        }
    }

    /** Gives the recorder the traces of the lanes that matter, and empties the log. */
    void end() {
        TracedShader ended = shader;
        if (ended == null) {
            return;
        }
        if (Arrays.stream(lanes).anyMatch(BatchLog::matters)) {
            replay(ended);
        }
        clear();
    }

    private void clear() {
        shader = null;
        Arrays.fill(lanes, null);
        calls.clear();
        used = 0;
    }

    private static boolean matters(@Nullable Lane lane) {
        return lane != null && (lane.wanted || lane.store != 0);
    }

    private void replay(TracedShader ended) {
        boolean shares = calls.stream().anyMatch(call -> call.site.isShared());
        Map<Long, TracedInvocation.SharedStore> shared = new HashMap<>();
        @Nullable TracedInvocation[] invocations = new TracedInvocation[lanes.length];
        for (int i = 0; i < lanes.length; i++) {
            Lane lane = lanes[i];
            if (lane != null && (shares || matters(lane))) {
                int room = recorder.room(!lane.wanted);
                invocations[i] = new TracedInvocation(recorder, ended, lane.id, shared, room, lane.omitted);
            }
        }
        int next = 0;
        for (Call call : calls) {
            for (; next < call.end; next += call.values + 1) {
                TracedInvocation invocation = invocations[(int) data[next]];
                if (invocation != null) {
                    at = next + 1;
                    call.site.replay(current, invocation);
                }
            }
        }
        for (int i = 0; i < lanes.length; i++) {
            Lane lane = lanes[i];
            TracedInvocation invocation = invocations[i];
            if (lane != null && invocation != null && lane.wanted) {
                recorder.addWanted(invocation);
            }
            if (lane != null && invocation != null && lane.store != 0) {
                recorder.addWriter(lane.store, new TraceEvent.Writer(invocation.trace(), feeders(invocation)));
            }
        }
    }

    /** Searches breadth first through the stores that an invocation reads. */
    private static List<InvocationTrace> feeders(TracedInvocation reader) {
        List<TracedInvocation> found = new ArrayList<>(List.of(reader));
        for (int i = 0; i < found.size(); i++) {
            for (TracedInvocation feeder : found.get(i).feeders) {
                if (found.size() <= FEEDERS && !found.contains(feeder)) {
                    found.add(feeder);
                }
            }
        }
        return found.stream().skip(1).map(TracedInvocation::trace).toList();
    }

    void release() {
        data = new long[FIRST_SIZE];
        clear();
    }
}
