package org.bromo.pipeline.rays;

import static org.bromo.pipeline.rays.StructureLayout.*;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;

/**
 * Takes one ray through the nodes of one structure, and gives the leaves whose boxes it meets. It visits a node's children
 * by their <em>key</em>, which is the distance at which the ray enters them, and then by their slot. That order does not
 * depend on the ray's end, so a walk can resume at any leaf.
 *
 * <p>Distances are compared by their bits, as in Embree: floats that are not negative are ordered as ints, and the minimum
 * of ints is one instruction where that of Java's floats is several.
 */
final class TreeWalk {
    /** A key lies so many floats before the entry, which covers the rounding of the box test and the triangle test. */
    static final int SLACK = 16;

    /** A smaller component of a direction counts as this, so that no product is zero times infinity. */
    private static final float LEAST_COMPONENT = 0x1p-100f;

    private static final int STACK_ENTRIES = MOST_LEVELS * WIDTH;

    /** The host address of the structure. */
    long base;

    float originX;
    float originY;
    float originZ;
    float inverseX;
    float inverseY;
    float inverseZ;

    /** For each axis, the offset in a node of the row of bounds through which the ray enters. */
    int nearX;

    int nearY;
    int nearZ;

    /** The bits of the distance at which the ray begins. */
    int start;

    /** The keys of the node that was tested last. */
    final int[] keys = new int[WIDTH];

    int kind;
    boolean vectors;

    /** Whether the walk has skipped something that no build writes. */
    boolean damaged;

    private int size;
    private int primitiveBytes;

    /** Each entry has a key above a link. The last is visited first. */
    private long[] stack = new long[2 * WIDTH];

    private int top;

    /** After {@link #resume}, the link whose later siblings come next once the stack is empty. */
    private int pending;

    /** Returns whether the bytes at a host address hold a structure, and makes it the one to walk. */
    boolean open(long address, long bytes) {
        base = address;
        size = sizeAt(address, bytes);
        kind = size == 0 ? -1 : Native.getInt(address + KIND);
        primitiveBytes = primitiveBytes(kind);
        return kind >= TRIANGLES && kind <= INSTANCES;
    }

    /** Whether the open structure's bytes are still live, at a device address. */
    boolean liesAt(Traversal traversal, long address) {
        return traversal.bytesFrom(address) >= size && traversal.hostAddress(address) == base;
    }

    /** Starts at the root, with a ray whose numbers are finite. */
    void begin(float x, float y, float z, float directionX, float directionY, float directionZ, float tMin) {
        originX = x;
        originY = y;
        originZ = z;
        inverseX = inverse(directionX);
        inverseY = inverse(directionY);
        inverseZ = inverse(directionZ);
        nearX = BOUNDS + nearRow(inverseX);
        nearY = BOUNDS + 2 * ROW_BYTES + nearRow(inverseY);
        nearZ = BOUNDS + 4 * ROW_BYTES + nearRow(inverseZ);
        start = Float.floatToRawIntBits(tMin);
        stack[0] = 0;
        top = 1;
        pending = 0;
    }

    private static float inverse(float component) {
        return 1 / (Math.abs(component) < LEAST_COMPONENT ? LEAST_COMPONENT : component);
    }

    private static int nearRow(float inverse) {
        return (Float.floatToRawIntBits(inverse) >> 31) & ROW_BYTES;
    }

    /** Lets a walk that has just begun go on after a leaf. Returns that leaf's reference, or zero if there is none. */
    int resume(int leaf) {
        top = 0;
        int link = leaf >= ROOT && leaf <= size - ROWS ? Native.getInt(base + leaf) : 0;
        int reference = link >= ROOT && link <= size - NODE_BYTES ? child(base, link) : 0;
        if (reference >= 0 || (reference & OFFSET_BITS) != leaf || !isLeaf(reference, link)) {
            damaged = true;
            return 0;
        }
        pending = link;
        return reference;
    }

    private boolean isLeaf(int reference, int link) {
        int offset = reference & OFFSET_BITS;
        return offset <= size - TAIL_BYTES - ROWS - count(reference) * primitiveBytes
                && Native.getInt(base + offset) == link;
    }

    /**
     * Returns the reference of the next leaf, or zero at the end.
     *
     * @param end the bits of the distance at which the ray ends by now
     */
    int nextLeaf(int end) {
        while (top > 0 || climb(end)) {
            long entry = stack[--top];
            if ((int) (entry >> Integer.SIZE) <= end) {
                int leaf = descend((int) entry, end);
                if (leaf != 0) {
                    return leaf;
                }
            }
        }
        return 0;
    }

    /** Follows the nearest children from a link down to a leaf, and puts the others on the stack. */
    private int descend(int first, int end) {
        int link = first;
        while (true) {
            int child = child(base, link);
            if (child < 0) {
                return isLeaf(child, link) ? child : skip();
            }
            int node = child & OFFSET_BITS;
            if (node > size - NODE_BYTES || Native.getInt(base + node) != link) {
                return skip();
            }
            int hits = test(node, end);
            if (hits == 0) {
                return 0;
            }
            if ((hits & (hits - 1)) == 0) {
                link = node | Integer.numberOfTrailingZeros(hits);
            } else if (top > stack.length - WIDTH && !grow()) {
                return skip();
            } else {
                link = (int) pushAllButNearest(node, hits);
            }
        }
    }

    /** Each ray that waits at a candidate has a stack, so stacks begin small. Only garbage fills the largest. */
    private boolean grow() {
        if (stack.length == STACK_ENTRIES) {
            return false;
        }
        stack = Arrays.copyOf(stack, 2 * stack.length);
        return true;
    }

    private int skip() {
        damaged = true;
        return 0;
    }

    private long entry(int node, int hits) {
        int slot = Integer.numberOfTrailingZeros(hits) & (WIDTH - 1);
        return (long) keys[slot] << Integer.SIZE | node | slot;
    }

    /** Sorts the children onto the stack, and returns the entry of the nearest. Minimum and maximum need no branch. */
    private long pushAllButNearest(int node, int hits) {
        int floor = top;
        int count = floor;
        long nearest = entry(node, hits);
        for (int rest = hits & (hits - 1); rest != 0; rest &= rest - 1) {
            long next = entry(node, rest);
            long carried = Math.max(nearest, next);
            nearest = Math.min(nearest, next);
            for (int i = floor; i != count; i++) {
                long held = stack[i];
                stack[i] = Math.max(held, carried);
                carried = Math.min(held, carried);
            }
            stack[count++] = carried;
        }
        top = count;
        return nearest;
    }

    /** Goes up from where the walk resumed, to the first node with children that are still to come. */
    private boolean climb(int end) {
        while (pending != 0 && top == 0) {
            int node = pending & OFFSET_BITS;
            int hits = test(node, end);
            long visited = entry(node, 1 << (pending & (WIDTH - 1)));
            int later = 0;
            for (int rest = hits; rest != 0; rest &= rest - 1) {
                later |= entry(node, rest) > visited ? rest & -rest : 0;
            }
            if (later != 0) {
                long nearest = pushAllButNearest(node, later);
                stack[top++] = nearest;
            }
            int link = Native.getInt(base + node);
            pending = link >= 0 && link < node ? link : skip();
        }
        return top > 0;
    }

    /** Fills {@link #keys} for all slots of a node, and returns a bit for each whose box the ray meets. */
    private int test(int node, int end) {
        return vectors ? SimdRayTests.boxes(this, base + node, end) : testEach(base + node, end);
    }

    int testEach(long node, int end) {
        int hits = 0;
        for (int slot = 0; slot < WIDTH; slot++) {
            long at = node + 4L * slot;
            int nearestX = Float.floatToRawIntBits((Native.getFloat(at + nearX) - originX) * inverseX);
            int nearestY = Float.floatToRawIntBits((Native.getFloat(at + nearY) - originY) * inverseY);
            int nearestZ = Float.floatToRawIntBits((Native.getFloat(at + nearZ) - originZ) * inverseZ);
            int farthestX = Float.floatToRawIntBits((Native.getFloat(at + (nearX ^ ROW_BYTES)) - originX) * inverseX);
            int farthestY = Float.floatToRawIntBits((Native.getFloat(at + (nearY ^ ROW_BYTES)) - originY) * inverseY);
            int farthestZ = Float.floatToRawIntBits((Native.getFloat(at + (nearZ ^ ROW_BYTES)) - originZ) * inverseZ);
            int key = Math.max(Math.max(nearestX, nearestY), Math.max(nearestZ, start)) - SLACK;
            keys[slot] = key;
            hits |= (key <= Math.min(Math.min(farthestX, farthestY), Math.min(farthestZ, end)) ? 1 : 0) << slot;
        }
        return hits;
    }
}
