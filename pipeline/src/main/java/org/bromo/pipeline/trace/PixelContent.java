package org.bromo.pipeline.trace;

import java.io.Serializable;
import java.util.List;

/** What an attachment holds at the pixel, for each of its samples. It has none if the pixel lies outside it. */
public record PixelContent(TracedAttachment attachment, List<Texel> samples) implements Content {
    /**
     * One sample of the pixel.
     *
     * @param value the channels that the format has, as a shader would read them
     * @param stored the channels' bits as integers, in the same order, for a normalised format; otherwise empty
     */
    public record Texel(List<Object> value, List<Object> stored) implements Serializable {}
}
