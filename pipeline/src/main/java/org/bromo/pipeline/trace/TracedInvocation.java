package org.bromo.pipeline.trace;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.bromo.pipeline.trace.InvocationTrace.Kind;
import org.bromo.pipeline.trace.InvocationTrace.Lead;
import org.bromo.pipeline.trace.InvocationTrace.Line;
import org.bromo.pipeline.trace.InvocationTrace.Lookup;
import org.bromo.pipeline.trace.InvocationTrace.Note;
import org.bromo.pipeline.trace.InvocationTrace.Place;
import org.bromo.pipeline.trace.InvocationTrace.Storage;
import org.bromo.pipeline.trace.InvocationTrace.Tap;
import org.jspecify.annotations.Nullable;

/**
 * Builds the {@link InvocationTrace} of one lane, while its probes are replayed. The trace of a ray generation shader takes
 * in all shaders that its launch calls.
 */
public final class TracedInvocation {
    /** The last store to a scalar of shared memory. */
    record SharedStore(TracedInvocation writer, Place place, Contributions.@Nullable Origin origin) {}

    public final InvocationId id;
    public final Contributions contributions = new Contributions();

    /** Whether the invocation discarded its fragment. */
    public boolean discarded;

    /** The level of detail of the image instruction that is under way. */
    public @Nullable Float lod;

    /** The invocations whose stores to shared memory this one has read. */
    final Set<TracedInvocation> feeders = new LinkedHashSet<>();

    private final TraceRecorder recorder;
    private final TracedShader shader;
    private final Map<Long, SharedStore> shared;
    private final List<Note> inputs = new ArrayList<>();
    private final List<Line> lines = new ArrayList<>();
    private final List<Note> outputs = new ArrayList<>();
    private final List<Tap> taps = new ArrayList<>();
    private final int room;

    /** The latest line of the invocation's own shader, and then that of each shader which it has called and waits for. */
    private final List<Place> places = new ArrayList<>(List.of(Place.NONE));

    private int size;
    private long omitted;

    /**
     * Makes an empty trace.
     *
     * @param shared the last stores to the batch's shared memory, by their addresses
     * @param room how many notes and taps it may keep
     */
    TracedInvocation(
            TraceRecorder recorder,
            TracedShader shader,
            InvocationId id,
            Map<Long, SharedStore> shared,
            int room,
            long omitted) {
        this.recorder = recorder;
        this.shader = shader;
        this.id = id;
        this.shared = shared;
        this.room = room;
        this.omitted = omitted;
    }

    public void add(Tap tap) {
        taps.add(tap);
    }

    /**
     * Ends an image instruction.
     *
     * @param first an access to the view's first texel
     * @param texels gives the access to a texel that the sampler read
     */
    public Lookup lookup(Access first, List<Object> coordinates, Function<Tap, Access> texels) {
        Location image = locate(first).location(0);
        List<Tap> located = taps.stream()
                .map(tap -> new Tap(
                        tap.level(),
                        tap.x(),
                        tap.y(),
                        tap.layer(),
                        tap.weight(),
                        tap.value(),
                        tap.value().isEmpty() ? null : locate(texels.apply(tap)).location(0)))
                .toList();
        Lookup lookup = new Lookup(image == null ? null : image.resource(), coordinates, lod, located);
        taps.clear();
        lod = null;
        return lookup;
    }

    /** Adds a note. Only one about memory has an access. */
    public void add(
            Place place,
            Kind kind,
            String name,
            List<Object> value,
            int slot,
            @Nullable Lookup lookup,
            @Nullable Access access) {
        discarded |= kind == Kind.DISCARD;
        boolean isShared = access != null && access.kind() == Access.Kind.SHARED;
        Storage storage = Storage.NONE;
        if (access != null && isShared) {
            storage = kind.stores() ? share(place, value, access) : readShared(value, access);
        } else if (access != null) {
            boolean watched = kind.stores() && access.overlaps(recorder.start, recorder.end);
            storage = new Storage(
                    locate(access).locations(), access.addresses().length == 0 ? "out of range" : "", watched);
        } else if (kind == Kind.INPUT && slot >= 0 && id.stage().readsAttributes()) {
            storage = recorder.selection.attribute(id, slot);
        }
        boolean isResult = kind == Kind.OUTPUT || kind == Kind.EMIT || (kind.stores() && access != null);
        List<Lead> leads = recorder.weighs && isResult ? contributions.leads(value) : List.of();
        Note note = new Note(kind, name, value, slot, lookup, storage, leads, null);
        if (recorder.weighs && !isShared && !isResult && (access != null || lookup != null || slot >= 0)) {
            contributions.read(note, access != null && access.kind() == Access.Kind.CONSTANTS);
        }
        moveTo(place);
        keep(note);
    }

    /** Sets the line of the ray events and the calls that follow. */
    public void moveTo(Place next) {
        places.set(places.size() - 1, next);
    }

    public void add(RayEvent event) {
        keep(new Note(Kind.RAY, "", List.of(), -1, null, Storage.NONE, List.of(), event));
    }

    /** Begins a shader that the running one calls, itself or through a ray. */
    public void enter(String callee) {
        keep(new Note(Kind.CALL, callee, List.of(), -1, null, Storage.NONE, List.of(), null));
        places.add(Place.NONE);
    }

    public void leave() {
        places.removeLast();
    }

    private Storage locate(Access access) {
        List<Location> locations = new ArrayList<>();
        for (long address : access.addresses()) {
            Location location = recorder.resolver.locate(address, access.width(), access.view());
            if (location == null) {
                return Storage.NONE;
            }
            locations.add(location);
        }
        return new Storage(locations, "", false);
    }

    private Storage share(Place place, List<Object> value, Access access) {
        for (int i = 0; i < access.addresses().length; i++) {
            Contributions.Origin origin = i < value.size() ? contributions.origin(value.get(i)) : null;
            shared.put(access.addresses()[i], new SharedStore(this, place, origin));
        }
        return Storage.NONE;
    }

    private Storage readShared(List<Object> value, Access access) {
        Set<String> origins = new LinkedHashSet<>();
        for (int i = 0; i < Math.min(access.addresses().length, value.size()); i++) {
            SharedStore store = shared.get(access.addresses()[i]);
            if (store == null) {
                origins.add("no store before it");
                continue;
            }
            feeders.add(store.writer);
            contributions.inherit(value.get(i), store.origin);
            String writer =
                    store.writer.equals(this) ? "itself" : store.writer.name().replaceFirst(" of .*", "");
            origins.add("stored by " + writer + (store.place.line() == 0 ? "" : " at " + store.place));
        }
        return new Storage(List.of(), String.join("; ", origins), false);
    }

    private void keep(Note note) {
        Place place = places.getLast();
        int depth = places.size() - 1;
        if (depth == 0 && (note.kind() == Kind.INPUT || note.kind() == Kind.OUTPUT)) {
            (note.kind() == Kind.INPUT ? inputs : outputs).add(note);
        } else if (size >= (note.storage().watched() ? 2 * room : room)) {
            omitted++;
        } else {
            if (lines.isEmpty()
                    || !lines.getLast().place().equals(place)
                    || lines.getLast().depth() != depth) {
                lines.add(new Line(place, depth, new ArrayList<>()));
            }
            List<Note> notes = lines.getLast().notes();
            if (note.kind() != Kind.READ || !notes.contains(note)) {
                notes.add(note);
                size += 1 + (note.lookup() == null ? 0 : note.lookup().taps().size());
            }
        }
    }

    /** The number of notes and taps that the invocation has kept. */
    int size() {
        return size;
    }

    private String name() {
        return shader.names().apply(id.ports());
    }

    public InvocationTrace trace() {
        return new InvocationTrace(
                id.stage(),
                name(),
                shader.hash(),
                id.coverage(),
                inputs,
                lines,
                discarded ? List.of() : outputs,
                omitted);
    }
}
