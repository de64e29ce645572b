package org.bromo.pipeline.format;

import java.util.List;

/**
 * How a sampler sees a Y′CbCr format: as two or three pictures in ordinary formats, of which the first holds luma.
 *
 * @param contents for each picture, the channel of the whole that each of its own holds; {@code x} is none
 * @param halved how many axes have chroma at half the resolution, beginning with x
 * @param interleaved whether the pictures share their memory, each passing over the other's channels
 */
public record YcbcrPlanes(List<Format> formats, List<String> contents, int halved, boolean interleaved) {
    /**
     * Describes a planar format. Chroma has one plane if its format has two channels, and otherwise two. Subsampling is
     * 420, 422 or 444.
     */
    static YcbcrPlanes planar(int subsampling, Format luma, Format chroma) {
        int halved = subsampling == 420 ? 2 : subsampling == 422 ? 1 : 0;
        return luma == chroma
                ? new YcbcrPlanes(List.of(luma, chroma, chroma), List.of("g", "b", "r"), halved, false)
                : new YcbcrPlanes(List.of(luma, chroma), List.of("g", "br"), halved, false);
    }

    /** Describes blocks of two texels with four channels in some order. The first format covers half a block. */
    static YcbcrPlanes interleaved(Format half, Format block, String order) {
        String luma = order.substring(0, 2).replace('b', 'x');
        return new YcbcrPlanes(List.of(half, block), List.of(luma, order.replace('g', 'x')), 1, true);
    }

    public int count() {
        return formats.size();
    }

    public Format format(int picture) {
        return formats.get(picture);
    }

    /** Returns the channel of a picture that holds red, green or blue, or -1 if it has none. */
    public int find(int picture, int channel) {
        return contents.get(picture).indexOf("rgb".charAt(channel));
    }

    public boolean isHalved(int picture, int axis) {
        return picture > 0 && axis < halved;
    }

    /** A picture's width or height, given the image's. */
    int extent(int picture, int axis, int size) {
        return isHalved(picture, axis) ? (size + 1) / 2 : size;
    }

    /** The pictures in the one plane of an interleaved image. */
    public List<Surface> pictures(Surface plane) {
        return List.of(plane.with(format(0), plane.width(), plane.height()), plane.as(format(1)));
    }

    /** The format whose texel is a block of the first plane. */
    Format block() {
        return format(interleaved ? 1 : 0);
    }
}
