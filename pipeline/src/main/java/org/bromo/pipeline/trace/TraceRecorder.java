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

    private final Map<Integer, Run> runs = new TreeMap<>();
    private final int room;

    /** @param room how many notes and taps each invocation may keep */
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

    /** Where nothing is being recorded, as in another layer, the result leads nowhere. */
    public static Run run(int coverage) {
        TraceRecorder current = CURRENT.get();
        return current == null ? new Run(coverage, 0) : current.runs.computeIfAbsent(coverage, current::begin);
    }

    private Run begin(int coverage) {
        return new Run(coverage, room);
    }

    public List<Run> runs() {
        return List.copyOf(runs.values());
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
    public static final class Run {
        public final int coverage;

        // What the steps after the shader take from it.
        public boolean discarded;
        public int sampleMask = -1;
        public @Nullable Float depth;
        public @Nullable Integer stencil;
        public @Nullable Float alpha;

        /** Of the image instruction under way. */
        public @Nullable Float lod;

        private final List<Note> inputs = new ArrayList<>();
        private final List<Line> lines = new ArrayList<>();
        private final List<Note> outputs = new ArrayList<>();
        private final List<Tap> taps = new ArrayList<>();
        private final int room;
        private int size;
        private long omitted;

        private Run(int coverage, int room) {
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

        /** How much of its room it has used. */
        public int size() {
            return size;
        }

        public InvocationTrace invocation() {
            return new InvocationTrace(coverage, inputs, lines, discarded ? List.of() : outputs, omitted);
        }
    }
}
