package org.bromo.rasterizer.geometry;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.tessellation.Tessellator;
import org.bromo.rasterizer.workers.Arena;

/**
 * The primitives of a vertex batch, and the distinct vertices that their corners name. A stage that makes primitives,
 * such as a geometry shader, replaces them with its own.
 */
final class PrimitiveList {
    private static final int CAPACITY = ShadedVertices.CAPACITY;

    /** The size of the table that finds repeated indices. It must be a power of two. */
    private static final int PLACES = 8192;

    /** For each corner of each primitive, the number of its vertex. */
    final int[] corners = new int[CAPACITY];

    // These have an element for each primitive.
    final int[] ids = new int[Chunk.MAX_PRIMITIVES];
    final int[] contexts = new int[Chunk.MAX_PRIMITIVES];

    // These have an element for each vertex.
    final int[] vertexIndices = new int[CAPACITY];
    final int[] instanceIndices = new int[CAPACITY];
    final int[] constants = new int[CAPACITY];

    int primitives;
    int vertices;

    /** The table from a vertex index, or from its low bits, to the number of the vertex. */
    private final int[] places = new int[PLACES];

    void clear() {
        primitives = 0;
        vertices = 0;
    }

    /** Adds a slice's primitives, and returns how many vertices that adds. */
    int add(DrawSlice slice, int context) {
        int size = slice.plan().assembledCorners;
        int count = slice.primitives();
        int first = size * primitives;
        int start = vertices;
        slice.assembly().corners(slice.firstPrimitive(), count, size, corners, first);
        int distinct = number(first, first + size * count);
        int instance = slice.instance();
        describe(slice, context, instance, distinct);
        for (int copy = 1; copy < slice.instances(); copy++) {
            int to = size * primitives;
            for (int i = 0; i < size * count; i++) {
                corners[to + i] = corners[first + i] + copy * distinct;
            }
            System.arraycopy(vertexIndices, start, vertexIndices, vertices, distinct);
            describe(slice, context, instance + copy, distinct);
        }
        return vertices - start;
    }

    /**
     * Adds a range of the primitives that a tessellator has made, and returns how many vertices that adds. Their indices are
     * their numbers in the patch.
     *
     * @param whole whether the range is all of the patch
     */
    int add(Tessellator patch, int size, int firstPrimitive, int count, boolean whole, int id, int context) {
        int first = size * primitives;
        System.arraycopy(patch.corners, size * firstPrimitive, corners, first, size * count);
        int distinct = whole ? patch.vertices() : number(first, first + size * count);
        if (whole) {
            shift(first, first + size * count, vertices);
            PrimitiveAssembly.ascend(vertexIndices, vertices, distinct, 0);
        }
        Arrays.fill(ids, primitives, primitives + count, id);
        Arrays.fill(contexts, primitives, primitives + count, context);
        primitives += count;
        vertices += distinct;
        return distinct;
    }

    /**
     * Appends the offsets of each primitive's vertices to a shader's inputs, and returns the offset of the first. If the
     * primitives have fewer corners than the shader wants, the last is repeated.
     */
    int appendCorners(Arena inputs, int size, int wanted, int vertexBytes) {
        int first = inputs.take(4 * wanted * primitives);
        long address = inputs.address() + first;
        for (int primitive = 0; primitive < primitives; primitive++) {
            for (int corner = 0; corner < wanted; corner++, address += 4) {
                Native.putInt(address, vertexBytes * corners[size * primitive + Math.min(corner, size - 1)]);
            }
        }
        return first;
    }

    private void describe(DrawSlice slice, int context, int instance, int distinct) {
        int end = primitives + slice.primitives();
        PrimitiveAssembly.ascend(ids, primitives, slice.primitives(), (int) slice.firstPrimitive());
        Arrays.fill(contexts, primitives, end, context);
        Arrays.fill(instanceIndices, vertices, vertices + distinct, instance);
        Arrays.fill(constants, vertices, vertices + distinct, slice.constants());
        primitives = end;
        vertices += distinct;
    }

    /** Replaces some corners' vertex indices with the numbers of new vertices, and returns how many those are. */
    private int number(int first, int end) {
        int least = least(first, end);
        long range = (long) greatest(first, end) - least + 1;
        if (range > Math.min(PLACES, 4L * (end - first))) {
            return numberScattered(first, end);
        }
        // Indices that lie close together need no search, and their vertices are then fetched in order.
        Arrays.fill(places, 0, (int) range, 0);
        mark(first, end, least);
        int distinct = listMarked(least, (int) range);
        if (distinct == range) {
            shift(first, end, vertices - least);
        } else {
            replace(first, end, least);
        }
        return distinct;
    }

    private int least(int first, int end) {
        int least = Integer.MAX_VALUE;
        for (int i = first; i < end; i++) {
            least = Math.min(least, corners[i]);
        }
        return least;
    }

    private int greatest(int first, int end) {
        int greatest = Integer.MIN_VALUE;
        for (int i = first; i < end; i++) {
            greatest = Math.max(greatest, corners[i]);
        }
        return greatest;
    }

    private void mark(int first, int end, int least) {
        for (int i = first; i < end; i++) {
            places[corners[i] - least] = 1;
        }
    }

    /**
     * Numbers the marked indices, and returns how many there are. The last of the range is marked, so no index is
     * written past those that are kept.
     */
    private int listMarked(int least, int range) {
        int next = vertices;
        for (int i = 0; i < range; i++) {
            int marked = places[i];
            places[i] = next;
            vertexIndices[next] = least + i;
            next += marked;
        }
        return next - vertices;
    }

    private void shift(int first, int end, int by) {
        for (int i = first; i < end; i++) {
            corners[i] += by;
        }
    }

    private void replace(int first, int end, int least) {
        for (int i = first; i < end; i++) {
            corners[i] = places[corners[i] - least];
        }
    }

    /**
     * Numbers indices through a direct-mapped cache. An entry counts only if this slice put that index there, so what
     * earlier slices left in the table changes nothing.
     */
    private int numberScattered(int first, int end) {
        for (int i = first; i < end; i++) {
            places[corners[i] & (PLACES - 1)] = -1;
        }
        int next = vertices;
        for (int i = first; i < end; i++) {
            int index = corners[i];
            int place = places[index & (PLACES - 1)];
            if (place < 0 || vertexIndices[place] != index) {
                place = next++;
                places[index & (PLACES - 1)] = place;
                vertexIndices[place] = index;
            }
            corners[i] = place;
        }
        return next - vertices;
    }
}
