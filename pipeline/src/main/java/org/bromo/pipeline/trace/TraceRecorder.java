package org.bromo.pipeline.trace;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/**
 * Collects what the probes of one device's traced shaders see. Which invocation stores to the watched memory is known only
 * once it has run. So each worker logs the raw values of a whole batch, and afterwards makes traces of the few lanes that
 * matter.
 */
public final class TraceRecorder {
    /** How many notes and taps one invocation may keep. */
    private static final int ROOM = 10_000;

    /** How many the wanted invocations of one command may keep together. */
    private static final int COMMAND_ROOM = 200_000;

    /** Of the invocations that store to the watched memory, so many are kept at either end. */
    private static final int WRITERS = 16;

    /** The log of the batch that a thread runs. Sampling routines serve all devices, and can find it only here. */
    private static final ThreadLocal<@Nullable BatchLog> CURRENT = new ThreadLocal<>();

    /** Finds the buffer or the image at an address. */
    public interface Resolver {
        /** The view is the address of the record through which a shader came there, or else 0. */
        @Nullable
        Location locate(long address, int bytes, long view);
    }

    /** What is wanted of one command. Workers ask it while they run their batches. */
    public interface Selection {
        Selection NONE = _ -> false;

        boolean wants(InvocationId id);

        /** Tells where a vertex shader's input at a location comes from. */
        default InvocationTrace.Storage attribute(InvocationId vertex, int location) {
            return InvocationTrace.Storage.NONE;
        }
    }

    /** The invocations that stored to the watched memory, and how many more there were. */
    public record Writers(List<TraceEvent.Writer> kept, long omitted) {}

    public final Resolver resolver;
    final boolean weighs;
    volatile Selection selection = Selection.NONE;
    volatile long start;
    volatile long end;

    /** This counter orders the stores to the watched memory. */
    final AtomicLong stores = new AtomicLong();

    private final Map<Thread, BatchLog> logs = new ConcurrentHashMap<>();
    private final List<TracedInvocation> wanted = new ArrayList<>();
    private final TreeMap<Long, TraceEvent.Writer> writers = new TreeMap<>();
    private long omittedWriters;
    private int room = COMMAND_ROOM;

    /** {@code weighs} says whether results get their {@link InvocationTrace.Lead}s. */
    public TraceRecorder(Resolver resolver, boolean weighs) {
        this.resolver = resolver;
        this.weighs = weighs;
    }

    public boolean weighs() {
        return weighs;
    }

    /** Inserts a probe for the lanes whose key is not zero. A key is the lane's number in its shader's batch plus one. */
    public static void insert(Builder b, Value key, List<Value> values, ProbeSite site) {
        List<Value> shown = new ArrayList<>(values);
        shown.add(key);
        int count = values.size();
        Probe.insertForBatch(b, b.ne(key, b.i32(0)), shown, view -> {
            BatchLog log = CURRENT.get();
            if (log != null) {
                log.add(site, view, count);
            }
        });
    }

    /** Logs values for one lane of this thread's batch, as a probe does. */
    public static void log(int lane, ProbeSite site, long... values) {
        BatchLog log = CURRENT.get();
        if (log != null) {
            log.add(site, lane, values);
        }
    }

    /** Begins a batch on this thread, which also ends the one before. Its lanes must then {@link BatchLog#join}. */
    public BatchLog beginBatch(TracedShader shader) {
        BatchLog log = logs.computeIfAbsent(Thread.currentThread(), _ -> new BatchLog(this));
        log.begin(shader);
        CURRENT.set(log);
        return log;
    }

    /** Sets the addresses whose writers are traced. An empty range has none. */
    public void watch(long newStart, long newEnd) {
        start = newStart;
        end = newEnd;
    }

    public boolean isWatching() {
        return start < end;
    }

    /** Begins a command. */
    public synchronized void select(Selection next) {
        selection = next;
        room = COMMAND_ROOM;
    }

    /** Ends the batch that this thread ran last. */
    public void endBatch() {
        BatchLog log = logs.get(Thread.currentThread());
        if (log != null) {
            log.end();
        }
    }

    /** Ends a command, once no worker runs its shaders any more. */
    public void endCommand() {
        logs.values().forEach(BatchLog::end);
        selection = Selection.NONE;
    }

    /** Frees the logs, which the workers would otherwise keep. */
    public void close() {
        logs.values().forEach(BatchLog::release);
    }

    synchronized int room(boolean ofWriter) {
        return ofWriter ? ROOM : Math.clamp(room, 0, ROOM);
    }

    synchronized void addWanted(TracedInvocation invocation) {
        wanted.add(invocation);
        room -= invocation.size();
    }

    synchronized void addWriter(long order, TraceEvent.Writer writer) {
        writers.put(order, writer);
        if (writers.size() > 2 * WRITERS) {
            writers.remove(writers.keySet().stream().skip(WRITERS).findFirst().orElseThrow());
            omittedWriters++;
        }
    }

    /** Removes and returns the wanted invocations of a stage, from the batches that have ended. */
    public synchronized List<TracedInvocation> takeWanted(Stage stage) {
        List<TracedInvocation> taken =
                wanted.stream().filter(each -> each.id.stage() == stage).toList();
        wanted.removeIf(each -> each.id.stage() == stage);
        return taken;
    }

    public synchronized Writers takeWriters() {
        Writers taken = new Writers(List.copyOf(writers.values()), omittedWriters);
        writers.clear();
        omittedWriters = 0;
        return taken;
    }

    /** The Java form of a scalar's bits. */
    public static Object scalar(Type type, long bits, int width, boolean signed) {
        int spare = Long.SIZE - width;
        return switch (type) {
            case BOOL -> (Object) (bits != 0);
            case F32 -> Float.intBitsToFloat((int) bits);
            case F64 -> Double.longBitsToDouble(bits);
            default ->
                signed
                        ? BigInteger.valueOf(bits << spare >> spare)
                        : new BigInteger(Long.toUnsignedString(bits << spare >>> spare));
        };
    }
}
