package org.bromo.rasterizer.acceleration;

import static org.bromo.pipeline.rays.StructureLayout.*;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;

/**
 * Collapses a binary tree into nodes of eight, and writes all of a structure but its boxes and its primitives' positions.
 * Each node opens its largest child until it is full, so one that is not full has only leaves.
 */
final class WideTree {
    /** Each slot has its first primitive, the end of its primitives, and its wide node's number or zero for a leaf. */
    private static final int SLOT_WORDS = 3;

    private final BinaryTree tree;
    private final Primitives primitives;
    private final int kind;
    private int[] slots = new int[WIDTH * SLOT_WORDS];
    private int nodes;
    private long leafBytes;

    WideTree(BinaryTree tree, Primitives primitives, int kind) {
        this.tree = tree;
        this.primitives = primitives;
        this.kind = kind;
        collapse(tree.root(), 0, primitives.count());
    }

    /** Returns the most bytes that a structure of so many primitives can have. */
    static long mostBytes(int kind, long count, int leafSize) {
        // A node that is not full has more primitives than a leaf holds, and each full one adds seven leaves.
        long partial = count / (leafSize + 1);
        long nodes = 1 + partial + (count - partial) / (WIDTH - 1);
        return ROOT + nodes * NODE_BYTES + count * leafBytes(kind, 1) + TAIL_BYTES;
    }

    int nodes() {
        return nodes;
    }

    long bytes() {
        return ROOT + (long) nodes * NODE_BYTES + leafBytes + TAIL_BYTES;
    }

    /** Makes the wide node of a binary one, and then those below it. Returns its number. */
    private int collapse(int binary, int first, int end) {
        int node = nodes++;
        int start = node * WIDTH * SLOT_WORDS;
        if (start == slots.length) {
            slots = Arrays.copyOf(slots, 2 * slots.length);
        }
        set(start, first, end, binary);
        int used = start + SLOT_WORDS;
        for (int at = largest(start, used); at >= 0 && used < start + WIDTH * SLOT_WORDS; at = largest(start, used)) {
            int opened = slots[at + 2];
            set(used, opened, slots[at + 1], tree.right(opened));
            set(at, slots[at], opened, tree.left(opened));
            used += SLOT_WORDS;
        }
        for (int at = start; at < used; at += SLOT_WORDS) {
            if (slots[at + 2] != BinaryTree.LEAF) {
                int child = collapse(slots[at + 2], slots[at], slots[at + 1]);
                slots[at + 2] = child;
            } else if (slots[at + 1] > slots[at]) {
                leafBytes += leafBytes(kind, slots[at + 1] - slots[at]);
            }
        }
        return node;
    }

    private void set(int at, int first, int end, int binary) {
        slots[at] = first;
        slots[at + 1] = end;
        slots[at + 2] = binary;
    }

    /** Returns the place of the largest slot that can be opened, or -1. */
    private int largest(int start, int used) {
        int best = -1;
        for (int at = start; at < used; at += SLOT_WORDS) {
            int binary = slots[at + 2];
            if (binary != BinaryTree.LEAF && (best < 0 || tree.area(binary) > tree.area(slots[best + 2]))) {
                best = at;
            }
        }
        return best;
    }

    /** Writes to a host address with room for {@link #bytes}. Unused bytes are zero, so equal builds give equal bytes. */
    void write(long structure) {
        Native.fill(structure, bytes(), (byte) 0);
        Native.putLong(structure, MAGIC);
        Native.putInt(structure + SIZE, (int) bytes());
        Native.putInt(structure + KIND, kind);
        Native.putInt(structure + NODE_COUNT, nodes);
        Native.putInt(structure + PRIMITIVE_COUNT, primitives.count());
        Native.putInt(structure + CHILDREN, ROOT);
        int leaf = ROOT + nodes * NODE_BYTES;
        for (int slot = 0; slot < nodes * WIDTH; slot++) {
            leaf += writeSlot(structure, slot, leaf);
        }
    }

    /** Returns the bytes of the leaf that it has written at an offset, if any. */
    private int writeSlot(long structure, int slot, int leaf) {
        int link = BuiltStructure.link(slot);
        int first = slots[slot * SLOT_WORDS];
        int count = slots[slot * SLOT_WORDS + 1] - first;
        int inner = slots[slot * SLOT_WORDS + 2];
        if (count == 0) {
            return 0;
        }
        int offset = inner == 0 ? leaf : ROOT + inner * NODE_BYTES;
        int reference = inner == 0 ? leafReference(leaf, count) : offset;
        Native.putInt(structure + (link & OFFSET_BITS) + CHILDREN + 4L * (slot % WIDTH), reference);
        Native.putInt(structure + offset, link);
        if (inner != 0) {
            return 0;
        }
        Native.putInt(structure + leaf + COUNT, count);
        for (int i = 0; i < count; i++) {
            int number = primitives.number(first + i);
            int geometry = primitives.geometryOf(number);
            Native.putInt(structure + row(reference, INDEX_ROW) + 4L * i, number - primitives.start(geometry));
            Native.putInt(structure + row(reference, GEOMETRY_ROW) + 4L * i, geometry);
        }
        return leafBytes(kind, count);
    }
}
