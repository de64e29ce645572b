package org.bromo.pipeline.trace;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One aspect of the part of an image that a view shows.
 *
 * @param key a string that is the same in each rendering that uses this part, and unique among all devices
 * @param name the debug name of the view, or else of the image, or empty
 * @param texel the watched pixel's place in its image, or null if it lies in none
 */
public record TracedAttachment(
        String key,
        String name,
        Aspect aspect,
        String format,
        int width,
        int height,
        int samples,
        Location.@Nullable Texel texel)
        implements Serializable {
    public enum Aspect {
        COLOR,
        DEPTH,
        STENCIL
    }
}
