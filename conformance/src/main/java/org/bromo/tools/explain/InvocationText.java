package org.bromo.tools.explain;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.BiConsumer;
import org.bromo.pipeline.trace.InvocationTrace;
import org.bromo.pipeline.trace.InvocationTrace.Note;

/** Writes the part of an {@link ExplanationText} that follows one invocation of a shader. */
final class InvocationText {
    private InvocationText() {}

    /** Gives each line to {@code out}, with the depth of its indentation. */
    static void write(InvocationTrace invocation, SourceFiles sources, BiConsumer<Integer, String> out) {
        invocation.inputs().forEach(note -> out.accept(0, text(note)));
        for (InvocationTrace.Line line : invocation.lines()) {
            InvocationTrace.Place place = line.place();
            int depth = place.line() == 0 ? 0 : 1;
            if (depth > 0) {
                out.accept(0, lastPart(place.file()) + ":" + place.line() + "  " + sources.text(place));
            }
            for (Note note : line.notes()) {
                out.accept(depth, text(note));
                if (note.lookup() != null) {
                    note.lookup().taps().forEach(tap -> out.accept(depth + 1, text(tap)));
                }
            }
        }
        if (invocation.omitted() > 0) {
            out.accept(0, "... and " + invocation.omitted() + " more values");
        }
        invocation.outputs().forEach(note -> out.accept(0, text(note)));
    }

    static String lastPart(String path) {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    private static String text(Note note) {
        String value = numbers(note.value());
        InvocationTrace.Lookup lookup = note.lookup();
        if (lookup != null) {
            return "image " + note.name() + " at " + numbers(lookup.coordinates())
                    + (lookup.lod() == null ? "" : ", lod " + lookup.lod()) + " = " + value;
        }
        return switch (note.kind()) {
            case INPUT -> "in " + note.name() + " = " + value;
            case OUTPUT -> "out " + note.name() + " = " + value;
            case READ -> "read " + note.name() + " = " + value;
            case BRANCH -> "branch on " + value;
            case RETURN -> "return " + value;
            case DISCARD -> "discard";
            default -> note.name() + " = " + value;
        };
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
