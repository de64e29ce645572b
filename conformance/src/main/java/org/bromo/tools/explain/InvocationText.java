package org.bromo.tools.explain;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.InvocationTrace.Note;
import org.bromo.pipeline.trace.PrimitiveTrace;

/** Writes the parts of an {@link ExplanationText} that follow a shader's invocation or show a primitive's vertices. */
final class InvocationText {
    private final SourceFiles sources = new SourceFiles();
    private final BiConsumer<Integer, String> out;

    /** {@code out} takes each line, with the depth of its indentation. */
    InvocationText(BiConsumer<Integer, String> out) {
        this.out = out;
    }

    /** Writes an invocation under a line with its stage and its name. */
    void named(int depth, InvocationTrace invocation) {
        out.accept(depth, invocation.stage() + " shader, " + invocation.name());
        write(depth + 1, invocation);
    }

    void write(int depth, InvocationTrace invocation) {
        if (!invocation.shader().isEmpty()) {
            out.accept(depth, "shader " + invocation.shader() + ", which has no source lines");
        }
        invocation.inputs().forEach(note -> out.accept(depth, text(note)));
        // A line that has called other shaders goes on without a new heading.
        List<InvocationTrace.Place> open = new ArrayList<>();
        for (InvocationTrace.Line line : invocation.lines()) {
            InvocationTrace.Place place = line.place();
            boolean resumes =
                    line.depth() < open.size() && open.get(line.depth()).equals(place);
            open.subList(Math.min(line.depth(), open.size()), open.size()).clear();
            open.addAll(Collections.nCopies(line.depth() + 1 - open.size(), place));
            int outer = depth + 2 * line.depth();
            int inner = place.line() == 0 ? outer : outer + 1;
            if (inner > outer && !resumes) {
                out.accept(outer, place + "  " + sources.text(place));
            }
            for (Note note : line.notes()) {
                out.accept(inner, text(note));
                if (note.lookup() != null) {
                    note.lookup().taps().forEach(tap -> out.accept(inner + 1, text(tap)));
                }
            }
        }
        if (invocation.omitted() > 0) {
            out.accept(depth, "... and " + invocation.omitted() + " more values");
        }
        invocation.outputs().forEach(note -> out.accept(depth, text(note)));
    }

    /** Writes the positions of a primitive, and what went into and came out of the vertex shader. */
    void vertices(int depth, PrimitiveTrace primitive) {
        for (int i = 0; i < primitive.inputs().size(); i++) {
            PrimitiveTrace.Vertex vertex = primitive.inputs().get(i);
            boolean isCorner = !primitive.generated() && i < primitive.corners().size();
            out.accept(
                    depth,
                    "vertex " + Integer.toUnsignedString(vertex.index())
                            + (isCorner ? ": " + text(primitive.corners().get(i)) : ""));
            InvocationTrace shaded = vertex.shaded();
            if (shaded != null) {
                Stream.concat(shaded.inputs().stream(), shaded.outputs().stream())
                        .filter(note -> note.slot() >= 0 || (!isCorner && note.kind() == InvocationTrace.Kind.OUTPUT))
                        .forEach(note -> out.accept(depth + 1, text(note)));
            }
        }
        if (primitive.generated()) {
            primitive.corners().forEach(corner -> out.accept(depth, "corner: " + text(corner)));
        }
    }

    private static String text(PrimitiveTrace.Corner corner) {
        List<Object> window = corner.window();
        return "gl_Position = " + numbers(corner.position())
                + (window.isEmpty() ? "" : ", at pixel " + numbers(window.subList(0, 2)) + ", depth " + window.get(2));
    }

    private static String text(Note note) {
        String value = numbers(note.value());
        InvocationTrace.Lookup lookup = note.lookup();
        String name = lookup == null
                ? note.name()
                : note.name() + " at " + numbers(lookup.coordinates())
                        + (lookup.lod() == null ? "" : ", lod " + lookup.lod());
        String text =
                switch (note.kind()) {
                    case INPUT -> "in " + name + " = " + value;
                    case OUTPUT -> "out " + name + " = " + value;
                    case EMIT -> "emit " + name + " = " + value;
                    case READ -> "read " + name + " = " + value;
                    case IMAGE -> "image " + name + " = " + value;
                    case ATOMIC -> name + (note.value().isEmpty() ? "" : " with " + value);
                    case BRANCH -> "branch on " + value;
                    case RETURN -> "return " + value;
                    case DISCARD -> "discard";
                    case RAY -> RayText.of(Objects.requireNonNull(note.ray()));
                    case CALL, VERDICT -> name;
                    case WRITE, VALUE -> note.value().isEmpty() ? "store to " + name : name + " = " + value;
                };
        return text + whereabouts(note) + (note.storage().watched() ? "  <==" : "");
    }

    private static String whereabouts(Note note) {
        List<String> parts = new ArrayList<>();
        InvocationTrace.Lookup lookup = note.lookup();
        if (lookup != null) {
            parts.add(lookup.image() == null ? "nothing is bound" : "bound to " + lookup.image());
        } else if (!note.storage().locations().isEmpty()) {
            parts.add(note.storage().locations().getFirst().toString());
        }
        if (!note.storage().origin().isEmpty()) {
            parts.add(note.storage().origin());
        }
        return parts.isEmpty() ? "" : "  [" + String.join("; ", parts) + "]";
    }

    private static String text(InvocationTrace.Tap tap) {
        return "texel " + tap.x() + "," + tap.y() + (tap.layer() == 0 ? "" : " of layer " + tap.layer()) + " in level "
                + tap.level() + ", weight " + tap.weight() + ": "
                + (tap.value().isEmpty() ? "the border" : numbers(tap.value()));
    }

    /** Formats numbers. Each gets the fewest digits that tell it from all other numbers of its type. */
    static String numbers(List<Object> value) {
        return value.size() == 1
                ? value.getFirst().toString()
                : value.stream().map(Object::toString).collect(joining(", ", "(", ")"));
    }
}
