package org.bromo.rasterizer.acceleration;

import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.rays.StructureLayout;

/**
 * A bounding box that grows. Its bounds are held as ints that are ordered as the floats, because the minimum of ints is
 * one instruction.
 */
final class Box {
    /** The ints in which an array holds a box: the lower and the upper bound in x, then in y and in z. */
    static final int WORDS = 6;

    private static final int INFINITY = order(Float.POSITIVE_INFINITY);

    /** Padding is about two units in the last place of the largest coordinate, and never nothing. */
    private static final float PADDING = 0x1p-22f;

    private static final float LEAST_PADDING = 0x1p-60f;

    final int[] words = new int[WORDS];

    Box() {
        clear();
    }

    static int order(float value) {
        int bits = Float.floatToRawIntBits(value);
        return bits ^ ((bits >> 31) >>> 1);
    }

    static float value(int order) {
        return Float.intBitsToFloat(order ^ ((order >> 31) >>> 1));
    }

    void clear() {
        clear(words, 0);
    }

    static void clear(int[] boxes, int at) {
        boxes[at] = boxes[at + 2] = boxes[at + 4] = INFINITY;
        boxes[at + 1] = boxes[at + 3] = boxes[at + 5] = ~INFINITY;
    }

    static void merge(int[] from, int at, int[] into, int to) {
        into[to] = Math.min(into[to], from[at]);
        into[to + 1] = Math.max(into[to + 1], from[at + 1]);
        into[to + 2] = Math.min(into[to + 2], from[at + 2]);
        into[to + 3] = Math.max(into[to + 3], from[at + 3]);
        into[to + 4] = Math.min(into[to + 4], from[at + 4]);
        into[to + 5] = Math.max(into[to + 5], from[at + 5]);
    }

    /** Adds a point. An infinite coordinate counts as the largest float. */
    void add(float x, float y, float z) {
        add(0, x);
        add(2, y);
        add(4, z);
    }

    private void add(int axis, float coordinate) {
        int order = Math.max(Math.min(order(coordinate), INFINITY - 1), ~(INFINITY - 1));
        words[axis] = Math.min(words[axis], order);
        words[axis + 1] = Math.max(words[axis + 1], order);
    }

    /** Adds three finite coordinates. */
    void addOnAxis(int axis, float a, float b, float c) {
        words[2 * axis] = Math.min(Math.min(words[2 * axis], order(a)), Math.min(order(b), order(c)));
        words[2 * axis + 1] = Math.max(Math.max(words[2 * axis + 1], order(a)), Math.max(order(b), order(c)));
    }

    boolean isEmpty() {
        return words[0] > words[1];
    }

    /** Returns half of the surface. Doubles hold that of any box. */
    double area() {
        double x = (double) value(words[1]) - value(words[0]);
        double y = (double) value(words[3]) - value(words[2]);
        double z = (double) value(words[5]) - value(words[4]);
        return x * y + y * z + z * x;
    }

    /** Grows a little, so that a ray along a face is inside and rounding cannot move a primitive out. */
    void pad(float times) {
        if (isEmpty()) {
            return;
        }
        int largest = 0;
        for (int word : words) {
            largest = Math.max(largest, word ^ (word >> 31));
        }
        float padding = value(largest) * PADDING * times + LEAST_PADDING;
        add(value(words[0]) - padding, value(words[2]) - padding, value(words[4]) - padding);
        add(value(words[1]) + padding, value(words[3]) + padding, value(words[5]) + padding);
    }

    /** Adds the boxes of all slots of the node at a host address. */
    void addSlots(long node) {
        for (int word = 0; word < WORDS; word += 2) {
            long lows = node + StructureLayout.BOUNDS + (long) word * StructureLayout.ROW_BYTES;
            for (long at = lows; at < lows + StructureLayout.ROW_BYTES; at += Float.BYTES) {
                words[word] = Math.min(words[word], order(Native.getFloat(at)));
                words[word + 1] = Math.max(words[word + 1], order(Native.getFloat(at + StructureLayout.ROW_BYTES)));
            }
        }
    }

    /** Writes the box to the slot that a link names. No ray meets an empty one. */
    void store(long structure, int link) {
        long slot = structure + (link & StructureLayout.OFFSET_BITS) + 4L * (link % StructureLayout.WIDTH);
        for (int word = 0; word < WORDS; word++) {
            Native.putFloat(
                    slot + StructureLayout.BOUNDS + (long) word * StructureLayout.ROW_BYTES, value(words[word]));
        }
    }
}
