package org.bromo.rasterizer.geometry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.host.Native;
import org.bromo.rasterizer.workers.Arena;

/**
 * Consecutive pieces that one worker takes through the front end, and what that leaves for the tiles: records, and
 * triangles sorted into bins. Points and lines arrive as two triangles each.
 */
public final class Chunk {
    public static final int MAX_PRIMITIVES = 2048;
    public static final int MAX_PIECES = 1024;

    public static final int TILE_SHIFT = 6;
    public static final int TILE = 1 << TILE_SHIFT;

    /** A triangle's ints: x and y of three corners in 1/256 pixels, clockwise on the screen, and then these. */
    public static final int RECORD = 6;

    /**
     * The viewport, the layer, and the first of the pieces that look alike to the fragment stage. Fragments share a
     * batch only where this is equal.
     */
    public static final int CONTEXT = 7;

    /** The first and the last pixel that it may cover, each as x and, above that, y. */
    public static final int FIRST_PIXEL = 8;

    public static final int LAST_PIXEL = 9;

    /**
     * A long: the coverage of a triangle of one sample a pixel, whose pixels lie in one tile and within 8×8, as a bit
     * for each: 8 times its row from {@link #FIRST_PIXEL}, plus its column. It is zero where the corners must tell.
     */
    public static final int MASK = 10;

    public static final int MASK_SIZE = 8;

    /** Ends a list of triangles. */
    public static final int NONE = Integer.MAX_VALUE;

    private static final int TRIANGLE_INTS = 12;

    /** A triangle over more tiles goes in one list that all tiles read, which bounds the memory of the bins. */
    private static final int MAX_BINS_A_TRIANGLE = 16;

    public final List<Piece> pieces = new ArrayList<>();
    public final Arena records = new Arena();
    public int[] triangles = new int[64 * TRIANGLE_INTS];

    /** Pairs of a triangle's index and the next pair's. Pair 0 ends every list. */
    public int[] links = {NONE, 0};

    /** Where its last line left off in the stipple's pattern. */
    public double stipplePhase;

    private int primitives;
    private int used;
    private int linksUsed;
    private int columns;
    private int largeBin;

    /** For each bin, its first pair and its last. */
    private int[] bins = {};

    /** Takes a piece's index, or another context of that piece. */
    public static int context(int piece, int viewport, int layer) {
        return (piece & (MAX_PIECES - 1)) | viewport << 10 | layer << 14;
    }

    public static int viewport(int context) {
        return context >> 10 & 15;
    }

    public static int layer(int context) {
        return context >>> 14;
    }

    public Piece piece(int context) {
        return pieces.get(context & (MAX_PIECES - 1));
    }

    /** How many more primitives it takes. */
    public int room() {
        return pieces.size() == MAX_PIECES ? 0 : MAX_PRIMITIVES - primitives;
    }

    public void add(Piece piece) {
        pieces.add(piece);
        primitives += piece.instances() * piece.primitives() * piece.plan().weight;
    }

    public void clear() {
        pieces.clear();
        primitives = 0;
    }

    void beginBinning(int tileColumns, int tiles) {
        columns = tileColumns;
        largeBin = tiles;
        if (bins.length < 2 * tiles + 2) {
            bins = new int[2 * tiles + 2];
        }
        Arrays.fill(bins, 0, 2 * tiles + 2, 0);
        records.reset();
        used = 0;
        linksUsed = 2;
    }

    /** The first pair of a tile's own list. */
    public int firstIn(int tile) {
        return bins[2 * tile];
    }

    public int firstLarge() {
        return bins[2 * largeBin];
    }

    static long pair(int low, int high) {
        return Integer.toUnsignedLong(low) | (long) high << 32;
    }

    /** The {@link #FIRST_PIXEL} and the {@link #LAST_PIXEL}. */
    static long box(int left, int top, int right, int bottom) {
        return pair(left | top << 16, right | bottom << 16);
    }

    /** Each corner is a {@link #pair} of x and y. A mask may reach over several tiles. */
    void addTriangle(long first, long second, long third, int record, int context, long box, long mask) {
        boolean inOneTile = ((int) (box ^ box >>> 32) & ~((TILE - 1) * 0x1_0001)) == 0;
        if (!inOneTile && mask != 0) {
            addParts(first, second, third, record, context, box, mask);
            return;
        }
        int triangle = used;
        used += TRIANGLE_INTS;
        if (used > triangles.length) {
            triangles = Arrays.copyOf(triangles, 2 * triangles.length);
        }
        int[] to = triangles;
        Native.setPair(to, triangle, first);
        Native.setPair(to, triangle + 2L, second);
        Native.setPair(to, triangle + 4L, third);
        Native.setPair(to, (long) triangle + RECORD, pair(record, context));
        Native.setPair(to, (long) triangle + FIRST_PIXEL, box);
        Native.setPair(to, (long) triangle + MASK, mask);
        int column = field(box, 0) >> TILE_SHIFT;
        int row = field(box, 1) >> TILE_SHIFT;
        if (inOneTile) {
            link(row * columns + column, triangle);
        } else {
            linkAll(triangle, column, row, field(box, 2) >> TILE_SHIFT, field(box, 3) >> TILE_SHIFT);
        }
    }

    private static int field(long box, int index) {
        return (int) (box >>> (16 * index)) & 0xffff;
    }

    private void addParts(long first, long second, long third, int record, int context, long box, long mask) {
        int left = field(box, 0);
        int top = field(box, 1);
        for (int y = top; y <= field(box, 3); y = (y | (TILE - 1)) + 1) {
            int bottom = Math.min(y | (TILE - 1), field(box, 3));
            for (int x = left; x <= field(box, 2); x = (x | (TILE - 1)) + 1) {
                int right = Math.min(x | (TILE - 1), field(box, 2));
                long kept = part(mask, x - left, y - top, right - left, bottom - top);
                if (kept != 0) {
                    addTriangle(first, second, third, record, context, box(x, y, right, bottom), kept);
                }
            }
        }
    }

    /** Of a mask, from one column and row to another, and moved to the first of them. */
    private static long part(long mask, int left, int top, int right, int bottom) {
        long columns = ((2L << right) - (1L << left)) * 0x0101_0101_0101_0101L;
        long rows = -1L >>> (MASK_SIZE * (MASK_SIZE - 1 - bottom));
        return (mask & columns & rows) >>> (MASK_SIZE * top + left);
    }

    private void linkAll(int triangle, int left, int top, int right, int bottom) {
        if ((right - left + 1) * (bottom - top + 1) > MAX_BINS_A_TRIANGLE) {
            link(largeBin, triangle);
            return;
        }
        for (int row = top; row <= bottom; row++) {
            for (int column = left; column <= right; column++) {
                link(row * columns + column, triangle);
            }
        }
    }

    private void link(int bin, int triangle) {
        int pair = linksUsed;
        linksUsed += 2;
        if (linksUsed > links.length) {
            links = Arrays.copyOf(links, Math.max(2 * links.length, 256));
        }
        links[pair] = triangle;
        links[pair + 1] = 0;
        int last = bins[2 * bin + 1];
        if (last == 0) {
            bins[2 * bin] = pair;
        } else {
            links[last + 1] = pair;
        }
        bins[2 * bin + 1] = pair;
    }
}
