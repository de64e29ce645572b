package org.bromo.pipeline.trace;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.trace.InvocationTrace.Kind;
import org.bromo.pipeline.trace.InvocationTrace.Line;
import org.bromo.pipeline.trace.InvocationTrace.Lookup;
import org.bromo.pipeline.trace.InvocationTrace.Note;
import org.bromo.pipeline.trace.InvocationTrace.Place;
import org.bromo.pipeline.trace.InvocationTrace.Tap;
import org.jspecify.annotations.Nullable;

/**
 * Collects what a traced shader's probes see on one thread, while one primitive is drawn. Their coverage tells the
 * pixel's invocations apart.
 */
public final class TraceRecorder {
    private static final ThreadLocal<@Nullable TraceRecorder> CURRENT = new ThreadLocal<>();

    private final Map<Integer, Invocation> invocations = new TreeMap<>();
    private final int room;

    /**
     * Makes a recorder for one primitive.
     *
     * @param room how many notes and taps each invocation may keep
     */
    public TraceRecorder(int room) {
        this.room = room;
    }

    public void during(Runnable drawing) {
        CURRENT.set(this);
        try {
            drawing.run();
        } finally {
            CURRENT.remove();
        }
    }

    /**
     * Returns the invocation with a coverage. If this thread records nothing, as in another layer, it returns one that
     * nobody reads.
     */
    public static Invocation invocation(int coverage) {
        TraceRecorder current = CURRENT.get();
        return current == null
                ? new Invocation(coverage, 0)
                : current.invocations.computeIfAbsent(coverage, current::begin);
    }

    private Invocation begin(int coverage) {
        return new Invocation(coverage, room);
    }

    public List<Invocation> invocations() {
        return List.copyOf(invocations.values());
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

    /** An invocation, while it runs. */
    public static final class Invocation {
        public final int coverage;

        /** Whether the invocation discarded its fragment. */
        public boolean discarded;

        /** The level of detail of the image instruction that is under way. */
        public @Nullable Float lod;

        private final List<Note> inputs = new ArrayList<>();
        private final List<Line> lines = new ArrayList<>();
        private final List<Note> outputs = new ArrayList<>();
        private final List<Tap> taps = new ArrayList<>();
        private final int room;
        private int size;
        private long omitted;

        private Invocation(int coverage, int room) {
            this.coverage = coverage;
            this.room = room;
        }

        public void add(Tap tap) {
            taps.add(tap);
        }

        /** Ends an image instruction. */
        public Lookup lookup(List<Object> coordinates) {
            Lookup lookup = new Lookup(coordinates, lod, List.copyOf(taps));
            taps.clear();
            lod = null;
            return lookup;
        }

        public void add(Place place, Note note) {
            discarded |= note.kind() == Kind.DISCARD;
            if (note.kind() == Kind.INPUT || note.kind() == Kind.OUTPUT) {
                (note.kind() == Kind.INPUT ? inputs : outputs).add(note);
            } else if (size >= room) {
                omitted++;
            } else {
                if (lines.isEmpty() || !lines.getLast().place().equals(place)) {
                    lines.add(new Line(place, new ArrayList<>()));
                }
                List<Note> notes = lines.getLast().notes();
                if (note.kind() != Kind.READ || !notes.contains(note)) {
                    notes.add(note);
                    size += 1
                            + (note.lookup() == null ? 0 : note.lookup().taps().size());
                }
            }
        }

        /** The number of notes and taps that the invocation has kept. */
        public int size() {
            return size;
        }

        public InvocationTrace trace() {
            return new InvocationTrace(coverage, inputs, lines, discarded ? List.of() : outputs, omitted);
        }
    }
}
