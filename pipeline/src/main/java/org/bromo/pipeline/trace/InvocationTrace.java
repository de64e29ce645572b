package org.bromo.pipeline.trace;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One invocation of a fragment shader.
 *
 * @param coverage a bit for each sample that it shades
 * @param lines the source lines in the order in which they ran
 * @param omitted how many notes came after the last that was kept
 */
public record InvocationTrace(int coverage, List<Note> inputs, List<Line> lines, List<Note> outputs, long omitted)
        implements Serializable {
    /** A source line, with its text if the module holds that. Code without lines has no file, and line 0. */
    public record Place(String file, int line, String text) implements Serializable {}

    public record Line(Place place, List<Note> notes) implements Serializable {}

    public enum Kind {
        INPUT,
        OUTPUT,
        READ,
        WRITE,
        /** A result that no variable holds. */
        VALUE,
        IMAGE,
        BRANCH,
        RETURN,
        DISCARD
    }

    /**
     * A value that the invocation read, computed or wrote.
     *
     * @param value a scalar, a vector, or a matrix by columns: numbers or Booleans
     */
    public record Note(
            Kind kind,
            String name,
            List<Object> value,
            @Nullable Lookup lookup) implements Serializable {}

    /**
     * How an image was read.
     *
     * @param lod the level of detail, with its bias and before the sampler's clamps
     * @param taps the texels that a sampler read; empty without a sampler, as the value is then the texel
     */
    public record Lookup(List<Object> coordinates, @Nullable Float lod, List<Tap> taps) implements Serializable {}

    /**
     * A texel that a sampler read, before any comparison or swizzle.
     *
     * @param layer the array layer, or the slice, or six times a cube's index plus the face
     * @param weight the texel's weight within its level, or within one probe of an anisotropic filter
     * @param value the texel's channels, or empty where the border stands in for it
     */
    public record Tap(int level, int x, int y, int layer, float weight, List<Object> value) implements Serializable {}
}
