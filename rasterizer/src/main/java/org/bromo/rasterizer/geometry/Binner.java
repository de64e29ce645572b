package org.bromo.rasterizer.geometry;

import static org.bromo.rasterizer.geometry.Chunk.MASK_SIZE;
import static org.bromo.rasterizer.geometry.Chunk.TILE;
import static org.bromo.rasterizer.geometry.Chunk.TILE_SHIFT;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;

/**
 * Writes a chunk's triangles and links each into the bins of the tiles that it may touch. The counters that change with
 * each triangle are kept here and not in the chunk: neighbouring chunks are on different workers, and a garbage
 * collection can put them in one cache line.
 */
final class Binner {
    /** A triangle over more tiles goes in one list that all tiles read, which bounds the memory of the bins. */
    private static final int MAX_BINS_A_TRIANGLE = 16;

    private static final int RECORD_BLOCK = 4096;

    private Chunk chunk = new Chunk();
    private int columns;
    private int used;
    private int linksUsed;
    private int nextRecord;
    private int recordsEnd;

    static long pair(int low, int high) {
        return Integer.toUnsignedLong(low) | (long) high << 32;
    }

    /** Packs a bounding box as a triangle's {@link Chunk#FIRST_PIXEL} and {@link Chunk#LAST_PIXEL}. */
    static long box(int left, int top, int right, int bottom) {
        return pair(left | top << 16, right | bottom << 16);
    }

    private static int field(long box, int index) {
        return (int) (box >>> (16 * index)) & 0xffff;
    }

    void begin(Chunk next, int tileColumns, int tiles) {
        chunk = next;
        columns = tileColumns;
        next.emptyBins(tiles);
        used = Chunk.RECORD;
        linksUsed = 2;
        nextRecord = 0;
        recordsEnd = 0;
    }

    /** Returns the offset of a new primitive record. */
    int record(int bytes) {
        if (nextRecord + bytes > recordsEnd) {
            nextRecord = chunk.records.take(RECORD_BLOCK);
            recordsEnd = nextRecord + RECORD_BLOCK;
        }
        int record = nextRecord;
        nextRecord += bytes;
        return record;
    }

    /** Returns the offset of room for further vertex records. All records may move. */
    int vertexRecords(int bytes) {
        return chunk.records.take(bytes);
    }

    long address(int record) {
        return chunk.records.address() + record;
    }

    /** Adds a triangle by its corners, each of which is a {@link #pair} of x and y. */
    void add(long first, long second, long third, int record, int context, long box) {
        used += Chunk.RECORD;
        int triangle = append(record, context, box, 0);
        int[] to = chunk.triangles;
        Native.setPair(to, triangle, first);
        Native.setPair(to, triangle + 2L, second);
        Native.setPair(to, triangle + 4L, third);
        int left = field(box, 0) >> TILE_SHIFT;
        int top = field(box, 1) >> TILE_SHIFT;
        int right = field(box, 2) >> TILE_SHIFT;
        int bottom = field(box, 3) >> TILE_SHIFT;
        if ((right - left + 1) * (bottom - top + 1) > MAX_BINS_A_TRIANGLE) {
            link(chunk.largeBin, triangle);
            for (int row = top; row <= bottom; row++) {
                chunk.touched.set(row * columns + left, row * columns + right + 1);
            }
            return;
        }
        for (int row = top; row <= bottom; row++) {
            for (int column = left; column <= right; column++) {
                link(row * columns + column, triangle);
            }
        }
    }

    /** Adds a triangle by its coverage mask, which may reach over several tiles. */
    void addSmall(int record, int context, long box, long mask) {
        if (((int) (box ^ box >>> 32) & ~((TILE - 1) * 0x1_0001)) == 0) {
            addInOneTile(record, context, box, mask);
        } else {
            addParts(record, context, box, mask);
        }
    }

    /** Adds every pixel of a box that fits in a mask. */
    void addBlock(int record, int context, long box) {
        addSmall(record, context, box, part(-1L, 0, 0, field(box, 2) - field(box, 0), field(box, 3) - field(box, 1)));
    }

    private void addInOneTile(int record, int context, long box, long mask) {
        link(
                (field(box, 1) >> TILE_SHIFT) * columns + (field(box, 0) >> TILE_SHIFT),
                append(record, context, box, mask));
    }

    private void addParts(int record, int context, long box, long mask) {
        int left = field(box, 0);
        int top = field(box, 1);
        for (int y = top; y <= field(box, 3); y = (y | (TILE - 1)) + 1) {
            int bottom = Math.min(y | (TILE - 1), field(box, 3));
            for (int x = left; x <= field(box, 2); x = (x | (TILE - 1)) + 1) {
                int right = Math.min(x | (TILE - 1), field(box, 2));
                long kept = part(mask, x - left, y - top, right - left, bottom - top);
                if (kept != 0) {
                    addInOneTile(record, context, box(x, y, right, bottom), kept);
                }
            }
        }
    }

    /** Returns the part of a mask that lies in a box, shifted so that the box's first pixel is bit 0. */
    private static long part(long mask, int left, int top, int right, int bottom) {
        long columns = ((2L << right) - (1L << left)) * 0x0101_0101_0101_0101L;
        long rows = -1L >>> (MASK_SIZE * (MASK_SIZE - 1 - bottom));
        return (mask & columns & rows) >>> (MASK_SIZE * top + left);
    }

    /** Writes what follows a triangle's corners, and returns the index at which those would be. */
    private int append(int record, int context, long box, long mask) {
        int triangle = used - Chunk.RECORD;
        used = triangle + Chunk.TRIANGLE_INTS;
        int[] to = used > chunk.triangles.length ? growTriangles() : chunk.triangles;
        Native.setPair(to, (long) triangle + Chunk.RECORD, pair(record, context));
        Native.setPair(to, (long) triangle + Chunk.FIRST_PIXEL, box);
        Native.setPair(to, (long) triangle + Chunk.MASK, mask);
        return triangle;
    }

    private int[] growTriangles() {
        chunk.triangles = Arrays.copyOf(chunk.triangles, 2 * used);
        return chunk.triangles;
    }

    private void link(int bin, int triangle) {
        int pair = linksUsed;
        linksUsed = pair + 2;
        int[] links = pair == chunk.links.length ? growLinks() : chunk.links;
        int[] bins = chunk.bins;
        Native.setPair(links, pair, triangle);
        int last = bins[2 * bin + 1];
        if (last == 0) {
            bins[2 * bin] = pair;
            chunk.filledBins++;
            chunk.touched.set(bin, bin != chunk.largeBin);
        } else {
            links[last + 1] = pair;
        }
        bins[2 * bin + 1] = pair;
    }

    private int[] growLinks() {
        chunk.links = Arrays.copyOf(chunk.links, Math.max(2 * chunk.links.length, 256));
        return chunk.links;
    }
}
