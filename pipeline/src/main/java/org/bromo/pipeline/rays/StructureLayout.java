package org.bromo.pipeline.rays;

import org.bromo.pipeline.jdk.Native;

/**
 * The bytes of an acceleration structure: a header, then the nodes of a tree that is eight wide, then its leaves. All
 * places are offsets from the header, so a structure can be copied as it is.
 *
 * <p>Every node and leaf begins with its <em>link</em>, which is its parent's offset plus its slot there. A reader that
 * checks each link on the way down has a tree, whatever the memory holds, and so visits nothing twice. The links also let
 * a traversal go on from its last candidate without a stack.
 */
public final class StructureLayout {
    /** Serialised structures carry this number. It must grow whenever the layout changes. */
    public static final int VERSION = 1;

    /** The header begins with this long. Its lower half is negative, so it is no link. */
    public static final long MAGIC = 0x3848_5642_8f6d_7242L;

    /** The header's int with the size of the whole structure. */
    public static final int SIZE = 8;

    /** The header's int that is {@link #TRIANGLES}, {@link #BOXES} or {@link #INSTANCES}. */
    public static final int KIND = 12;

    public static final int NODE_COUNT = 16;

    /** The header's int with the number of primitives in all leaves. */
    public static final int PRIMITIVE_COUNT = 20;

    /** The root follows the header, which counts as its parent and names it in slot 0. */
    public static final int ROOT = 64;

    public static final int TRIANGLES = 0;
    public static final int BOXES = 1;
    public static final int INSTANCES = 2;

    /** The slots of a node, and the most triangles in a leaf. A box or an instance has a leaf to itself. */
    public static final int WIDTH = 8;

    /** A builder makes no tree deeper than this. */
    public static final int MOST_LEVELS = 64;

    /** A node's int for each slot. It is zero, or a node's offset, or what {@link #leafReference} returns. */
    public static final int CHILDREN = 32;

    /** A node's six rows of a float for each slot: the lower and the upper bound in x, then in y and in z. */
    public static final int BOUNDS = 64;

    public static final int ROW_BYTES = WIDTH * Float.BYTES;
    public static final int NODE_BYTES = BOUNDS + 6 * ROW_BYTES;

    /** The bits of a link, a child or a primitive's position that are an offset. The lowest three are an index. */
    public static final int OFFSET_BITS = Integer.MAX_VALUE & -WIDTH;

    /** A leaf's int with the number of its primitives. */
    public static final int COUNT = 4;

    /** A leaf's rows begin here. Each has a word for each primitive. */
    public static final int ROWS = 8;

    /** The row of each primitive's index within its geometry, which for an instance is its ID. */
    public static final int INDEX_ROW = 0;

    /** The row of each primitive's geometry index, with the sign bit set if the geometry is opaque. */
    public static final int GEOMETRY_ROW = 1;

    /** The first of the nine rows of triangles' coordinates, vertex by vertex. */
    public static final int VERTEX_ROWS = 2;

    /** An instance's leaf holds its {@code VkAccelerationStructureInstanceKHR} from here on. */
    public static final int TRANSFORM = 16;

    public static final int CUSTOM_INDEX_AND_MASK = TRANSFORM + 48;
    public static final int TABLE_OFFSET_AND_FLAGS = TRANSFORM + 52;
    public static final int REFERENCE = TRANSFORM + 56;

    /** The bits of the custom index and of the binding table offset. The mask and the flags lie above them. */
    public static final int FIELD_BITS = 24;

    /** The inverse of an instance's transform, which also has three rows of four floats. */
    public static final int INVERSE = TRANSFORM + 64;

    /** A vector load of a short row reads past its leaf, so a structure ends with this many spare bytes. */
    public static final int TAIL_BYTES = 32;

    public static final int EMPTY_BYTES = ROOT + NODE_BYTES + TAIL_BYTES;

    private StructureLayout() {}

    /** Returns the bytes that each primitive adds to a leaf. */
    public static int primitiveBytes(int kind) {
        return kind == TRIANGLES ? (VERTEX_ROWS + 9) * 4 : kind == BOXES ? VERTEX_ROWS * 4 : INVERSE + 48 - ROWS;
    }

    public static int leafBytes(int kind, int count) {
        return (ROWS + count * primitiveBytes(kind) + WIDTH - 1) & -WIDTH;
    }

    public static int leafReference(int offset, int count) {
        return Integer.MIN_VALUE | offset | (count - 1);
    }

    public static int count(int leafReference) {
        return (leafReference & (WIDTH - 1)) + 1;
    }

    /** Returns the offset of the first primitive's word in a row of a leaf. */
    public static int row(int leafReference, int row) {
        return (leafReference & OFFSET_BITS) + ROWS + 4 * row * count(leafReference);
    }

    /** Returns the child that a link names, in the structure at a host address. */
    public static int child(long structure, int link) {
        return Native.getInt(structure + (link & OFFSET_BITS) + CHILDREN + 4L * (link & (WIDTH - 1)));
    }

    /** Returns the size of the structure at a host address, or zero if those bytes hold none. */
    public static int sizeAt(long address, long bytes) {
        if (bytes < EMPTY_BYTES || Native.getLong(address) != MAGIC) {
            return 0;
        }
        int size = Native.getInt(address + SIZE);
        return size >= EMPTY_BYTES && size <= bytes ? size : 0;
    }
}
