package org.bromo.pipeline.trace;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/**
 * One invocation of a shader.
 *
 * @param name how messages call it, such as {@code vertex 2 of instance 0}
 * @param shader the module's hash if it has no source lines, and else empty
 * @param coverage a bit for each sample that a fragment shader's invocation shades
 * @param lines the source lines in the order in which they ran
 * @param omitted how many notes were not kept
 */
public record InvocationTrace(
        Stage stage,
        String name,
        String shader,
        int coverage,
        List<Note> inputs,
        List<Line> lines,
        List<Note> outputs,
        long omitted)
        implements Serializable {
    /** Returns the notes of all lines, in their order. */
    public Stream<Note> notes() {
        return lines.stream().flatMap(line -> line.notes.stream());
    }

    /** A source line, with its text if the module holds that. Code without lines has no file, and line 0. */
    public record Place(String file, int line, String text) implements Serializable {
        public static final Place NONE = new Place("", 0, "");

        @Override
        public String toString() {
            return file.substring(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1) + ":" + line;
        }
    }

    /**
     * One pass through a source line.
     *
     * @param depth how many calls of ray tracing shaders the line lies within
     */
    public record Line(Place place, int depth, List<Note> notes) implements Serializable {}

    public enum Kind {
        INPUT,
        OUTPUT,
        READ,
        WRITE,
        /** An atomic change, whose value is its operand. */
        ATOMIC,
        /** An output of a vertex that a geometry shader emits. */
        EMIT,
        /** A result that no variable holds. */
        VALUE,
        IMAGE,
        BRANCH,
        RETURN,
        DISCARD,
        /** A step of a ray, which the note's {@link RayEvent} describes. */
        RAY,
        /** The start of a ray tracing shader, whose lines follow at a greater depth. */
        CALL,
        /** A shader's decision about a hit or a ray. */
        VERDICT;

        public boolean stores() {
            return this == WRITE || this == ATOMIC;
        }
    }

    /**
     * A value that the invocation read, computed or wrote.
     *
     * @param value a scalar, a vector, or a matrix by columns: numbers or Booleans
     * @param slot the location of an input or an output, or the vertex that a mesh shader writes, or else -1
     * @param leads what the scalars of a result mostly come from, if the request asks for that
     */
    public record Note(
            Kind kind,
            String name,
            List<Object> value,
            int slot,
            @Nullable Lookup lookup,
            Storage storage,
            List<Lead> leads,
            @Nullable RayEvent ray)
            implements Serializable {}

    /**
     * Where a value is kept.
     *
     * @param locations the place of each scalar, or one for them all, or none outside buffers and images
     * @param origin who wrote a value in shared memory, or how an attribute is fetched, or else empty
     * @param watched whether this is a store to the memory that is being explained
     */
    public record Storage(List<Location> locations, String origin, boolean watched) implements Serializable {
        static final Storage NONE = new Storage(List.of(), "", false);

        public @Nullable Location location(int scalar) {
            return locations.isEmpty() ? null : locations.get(Math.min(scalar, locations.size() - 1));
        }
    }

    /**
     * How an image was reached.
     *
     * @param image the image or the buffer that was bound, unless the descriptor is null
     * @param lod the level of detail, with its bias and before the sampler's clamps
     * @param taps the texels that a sampler read; empty without a sampler, as the value is then the texel
     */
    public record Lookup(
            @Nullable TracedResource image,
            List<Object> coordinates,
            @Nullable Float lod,
            List<Tap> taps) implements Serializable {}

    /**
     * A texel that a sampler read, before any comparison or swizzle.
     *
     * @param layer the view's array layer, or the slice, or six times a cube's index plus the face
     * @param weight the texel's weight within its level, or within one probe of an anisotropic filter
     * @param value the texel's channels, or empty where the border stands in for it
     */
    public record Tap(
            int level,
            int x,
            int y,
            int layer,
            float weight,
            List<Object> value,
            @Nullable Location location) implements Serializable {}

    /**
     * The origin of a NaN in one scalar of a result, or else of the largest contribution to it.
     *
     * @param source the read that it goes back to, if any does
     * @param made the lines on the way from there that made an infinity or a NaN
     */
    public record Lead(int scalar, @Nullable Source source, List<Made> made) implements Serializable {}

    /**
     * One scalar that an invocation took from outside.
     *
     * @param slot the location of an input, or else -1
     */
    public record Source(
            String name,
            Object value,
            int slot,
            int scalar,
            @Nullable Location location) implements Serializable {}

    public record Made(Place place, double value) implements Serializable {}
}
