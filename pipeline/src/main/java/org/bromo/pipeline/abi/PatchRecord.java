package org.bromo.pipeline.abi;

/**
 * The layout of a patch between the control shader and the evaluation shader, in bytes. After the fields here come the
 * patch's own words that the evaluation shader reads, and then the words that it reads of each control point.
 *
 * <p>A patch's own words are numbered apart from those of a {@link VertexRecord}: first the levels, and then four words for
 * each location.
 */
public final class PatchRecord {
    /** The word of the first of the four outer levels. */
    public static final int OUTER_WORD = 0;

    /** The word of the first of the two inner levels. */
    public static final int INNER_WORD = 4;

    /** How many levels there are, and also the first word of location 0. */
    public static final int LEVEL_WORDS = 6;

    public static final int WORDS = LEVEL_WORDS + 4 * VertexRecord.MAX_LOCATIONS;

    /** How many primitives the tessellator makes of the patch, which is zero if it is discarded. */
    public static final int PRIMITIVES = 0;

    /** The patch's number in its instance. */
    public static final int ID = 4;

    /** The levels as the control shader wrote them. */
    public static final int LEVELS = 8;

    public static final int INPUTS = LEVELS + 4 * LEVEL_WORDS;

    private PatchRecord() {}
}
