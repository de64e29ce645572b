package org.bromo.rasterizer.geometry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bromo.rasterizer.workers.Arena;

/**
 * Consecutive pieces that one worker takes through the front end, and what that leaves for the tiles: records, and
 * triangles sorted into bins. Points and lines arrive as two triangles each.
 */
public final class Chunk {
    public static final int MAX_PRIMITIVES = 2048;
    public static final int MAX_PIECES = 128;

    public static final int TILE_SHIFT = 6;
    public static final int TILE = 1 << TILE_SHIFT;

    /** A triangle's ints: x and y of three corners in 1/256 pixels, clockwise on the screen, and then these. */
    public static final int RECORD = 6;

    /** The piece, the viewport and the layer. Fragments share a batch only where this is equal. */
    public static final int CONTEXT = 7;

    /** The first and the last pixel that it may cover, each as x and, above that, y. */
    public static final int FIRST_PIXEL = 8;

    public static final int LAST_PIXEL = 9;

    /** Ends a list of triangles. */
    public static final int NONE = Integer.MAX_VALUE;

    private static final int TRIANGLE_INTS = 10;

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

    public static int context(int piece, int viewport, int layer) {
        return piece | viewport << 8 | layer << 12;
    }

    public static int viewport(int context) {
        return context >> 8 & 15;
    }

    public static int layer(int context) {
        return context >>> 12;
    }

    public Piece piece(int context) {
        return pieces.get(context & 0xff);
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

    /** Returns the index of a new triangle, whose corners, record and context the caller fills in. */
    int addTriangle(int left, int top, int right, int bottom) {
        int triangle = used;
        used += TRIANGLE_INTS;
        if (used > triangles.length) {
            triangles = Arrays.copyOf(triangles, 2 * triangles.length);
        }
        triangles[triangle + FIRST_PIXEL] = left | top << 16;
        triangles[triangle + LAST_PIXEL] = right | bottom << 16;
        if (((left ^ right) | (top ^ bottom)) < TILE) {
            link((top >> TILE_SHIFT) * columns + (left >> TILE_SHIFT), triangle);
        } else {
            linkAll(triangle, left >> TILE_SHIFT, top >> TILE_SHIFT, right >> TILE_SHIFT, bottom >> TILE_SHIFT);
        }
        return triangle;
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
