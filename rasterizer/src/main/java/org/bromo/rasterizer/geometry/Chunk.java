package org.bromo.rasterizer.geometry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.bromo.rasterizer.workers.Arena;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive slices that one worker takes through the front end, and what that leaves for the tiles: vertex and
 * primitive records, and triangles sorted into bins. A line or a large point arrives as two triangles, or as a
 * parallelogram in the place of one.
 */
public final class Chunk {
    public static final int MAX_PRIMITIVES = 2048;
    public static final int MAX_SLICES = 1024;

    public static final int TILE_SHIFT = 6;
    public static final int TILE = 1 << TILE_SHIFT;

    /**
     * The index of the offset of a triangle's primitive record, among the triangle's ints. The six ints before it are
     * the x and y of three corners, in 1/256 pixels and clockwise on the screen.
     */
    public static final int RECORD = 6;

    /** This bit of the int at {@link #RECORD} says that the three corners are consecutive ones of a parallelogram. */
    public static final int PARALLELOGRAM = 1;

    /**
     * The index of a triangle's context, which packs its viewport, its layer, and the first of the slices that look
     * alike to the fragment stage. Fragments share a batch only if their contexts are equal.
     */
    public static final int CONTEXT = 7;

    /**
     * The index of the first pixel of a triangle's bounding box. A pixel has x in its low half and y in its high half.
     */
    public static final int FIRST_PIXEL = 8;

    public static final int LAST_PIXEL = 9;

    /**
     * The index of a small triangle's coverage mask, which is a long. A triangle has a mask if there is one sample a
     * pixel and its pixels lie within 8×8 in one tile. A pixel's bit is 8 times its row plus its column, counted from
     * {@link #FIRST_PIXEL}.
     *
     * <p>A triangle has either a mask or corners. With corners its mask is zero. With a mask, the ints in the place of
     * its corners belong to the previous triangle.
     */
    public static final int MASK = 10;

    public static final int MASK_SIZE = 8;

    /** The triangle index that ends a list. */
    public static final int NONE = Integer.MAX_VALUE;

    static final int TRIANGLE_INTS = 12;

    /** What a change of state costs the front end, in triangles. Counting it spreads small draws over the workers. */
    private static final int CHANGE_WEIGHT = 32;

    private static final int SCATTERED_BINS = 32;

    public final List<DrawSlice> slices = new ArrayList<>();
    public final Arena records = new Arena();
    public int[] triangles = new int[64 * TRIANGLE_INTS];

    /**
     * The nodes of the bins' linked lists. Each is a pair of a triangle's index and the next pair's. Pair 0 ends every
     * list.
     */
    public int[] links = {NONE, 0};

    /** Where the chunk's last line left off in the stipple pattern. */
    public double stipplePhase;

    /** The tiles that have a triangle in their own bins, or lie in the box of a large triangle. */
    public final BitSet touched = new BitSet();

    /** For each bin, its first pair and its last. */
    int[] bins = {};

    /** The bin for triangles that reach many tiles, which every tile reads. */
    int largeBin;

    int filledBins;

    private int primitives;
    private @Nullable FeedbackCapture captures;

    /** Returns the offset of the primitive record of the triangle at an index. */
    public static int record(int[] triangles, int at) {
        return triangles[at + RECORD] & ~PARALLELOGRAM;
    }

    /** Packs a context. The first argument is a slice's index, or another context of that slice. */
    public static int context(int slice, int viewport, int layer) {
        return (slice & (MAX_SLICES - 1)) | viewport << 10 | layer << 14;
    }

    public static int viewport(int context) {
        return context >> 10 & 15;
    }

    public static int layer(int context) {
        return context >>> 14;
    }

    public DrawSlice slice(int context) {
        return slices.get(context & (MAX_SLICES - 1));
    }

    /** Returns how much more weight the chunk takes. The result is negative if the chunk is overfull. */
    public int room() {
        return slices.size() == MAX_SLICES ? 0 : MAX_PRIMITIVES - primitives;
    }

    /** Adds a slice, whose primitives together have a weight. */
    @SuppressWarnings("ReferenceEquality")
    public void add(DrawSlice slice, int weight) {
        DrawSlice last = slices.isEmpty() ? slice : slices.getLast();
        boolean changes = last.plan() != slice.plan()
                || last.draw().buffers() != slice.draw().buffers();
        slices.add(slice);
        primitives += weight + (changes ? CHANGE_WEIGHT : 0);
    }

    public void clear() {
        slices.clear();
        primitives = 0;
        if (captures != null) {
            captures.clear();
        }
    }

    public FeedbackCapture captures() {
        if (captures == null) {
            captures = new FeedbackCapture();
        }
        return captures;
    }

    /** Frees the chunk's native memory. */
    public void release() {
        records.release();
        if (captures != null) {
            captures.release();
        }
    }

    void emptyBins(int tiles) {
        if (bins.length < 2 * tiles + 2) {
            bins = new int[2 * tiles + 2];
        } else {
            for (int first = touched.nextSetBit(0), end; first >= 0; first = touched.nextSetBit(end)) {
                end = touched.nextClearBit(first);
                Arrays.fill(bins, 2 * first, 2 * end, 0);
            }
            Arrays.fill(bins, 2 * largeBin, 2 * largeBin + 2, 0);
        }
        touched.clear();
        filledBins = 0;
        largeBin = tiles;
        records.reset();
    }

    /** Whether the triangles are spread over so many tiles that those of one tile lie far apart in memory. */
    public boolean isScattered() {
        return filledBins >= SCATTERED_BINS;
    }

    /** Returns the first pair of a tile's own list. */
    public int firstIn(int tile) {
        return bins[2 * tile];
    }

    public int firstLarge() {
        return bins[2 * largeBin];
    }
}
