package org.bromo.pipeline.abi;

import java.util.List;

/**
 * The layout of a shaded vertex, in 32-bit words. A record is cut short after the last word that its writer or its
 * reader uses.
 */
public final class VertexRecord {
    public static final int MAX_LOCATIONS = 32;
    public static final int MAX_DISTANCES = 8;

    /** The position in clip space, as four floats. */
    public static final int POSITION = 0;

    /** The start of the user-defined outputs, which have four words for each location. */
    public static final int LOCATIONS = 4;

    public static final int POINT_SIZE = LOCATIONS + 4 * MAX_LOCATIONS;
    public static final int LAYER = POINT_SIZE + 1;
    public static final int VIEWPORT = LAYER + 1;
    public static final int CLIP_DISTANCES = VIEWPORT + 1;
    public static final int CULL_DISTANCES = CLIP_DISTANCES + MAX_DISTANCES;

    /** The primitive's ID, which only a geometry or a mesh shader writes. */
    public static final int PRIMITIVE_ID = CULL_DISTANCES + MAX_DISTANCES;

    public static final int WORDS = PRIMITIVE_ID + 1;

    private VertexRecord() {}

    /** Counts the clip or cull distances that begin at a word, up to the last that is among some words. */
    public static int distances(List<Integer> words, int firstWord) {
        int count = MAX_DISTANCES;
        while (count > 0 && !words.contains(firstWord + count - 1)) {
            count--;
        }
        return count;
    }

    public static int word(int location, int component) {
        return LOCATIONS + 4 * location + component;
    }
}
