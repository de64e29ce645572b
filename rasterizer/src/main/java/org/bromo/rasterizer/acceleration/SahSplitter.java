package org.bromo.rasterizer.acceleration;

import static org.bromo.rasterizer.acceleration.Primitives.WORDS;

/**
 * Splits a range of primitives in two by the surface-area heuristic, after Wald's binned build. A long range is judged by
 * a sample, so the upper levels of a tree only move their primitives, and the time of a build grows almost linearly.
 */
final class SahSplitter {
    private static final int MOST_BINS = 16;
    private static final int MOST_SAMPLES = 256;

    /** Half of the surface of each part of the last split. */
    double leftArea;

    double rightArea;

    private final int[] words;

    /** A leaf costs the same for up to two to this power primitives. */
    private final int leafShift;

    private final int[] sample = new int[WORDS * MOST_SAMPLES];

    /** For each bin of an axis, a box and the number of primitives whose centres are there. */
    private final int[] bins = new int[MOST_BINS * WORDS];

    private final float[] lowest = new float[3];
    private final float[] extents = new float[3];
    private final double[] rightAreas = new double[MOST_BINS];
    private final Box box = new Box();
    private int binCount;
    private double bestCost;
    private int bestAxis;
    private int bestBin;

    SahSplitter(Primitives primitives, int leafSize) {
        words = primitives.words;
        leafShift = Integer.numberOfTrailingZeros(leafSize);
    }

    /** Reorders at least two primitives, and returns where the second part begins. Neither part is empty. */
    int split(int first, int end) {
        int count = Math.min(end - first, MOST_SAMPLES);
        binCount = Math.min(4 + count / 4, MOST_BINS);
        bestCost = Double.POSITIVE_INFINITY;
        if (end - first > MOST_SAMPLES) {
            takeSample(first, end);
            search(sample, 0, count);
        } else {
            search(words, first, count);
        }
        return bestCost < Double.POSITIVE_INFINITY ? partition(first, end) : halve(first, end);
    }

    /** Splits a range in the middle, without regard to where its primitives lie. */
    int halve(int first, int end) {
        box.clear();
        Box.merge(words, WORDS * first, box.words, 0);
        Box.merge(words, WORDS * (end - 1), box.words, 0);
        leftArea = rightArea = box.area();
        return (first + end) >>> 1;
    }

    /** Takes one primitive from each stretch, at a place that a hash chooses, so that the rows of a grid do not alias. */
    private void takeSample(int first, int end) {
        for (int i = 0; i < MOST_SAMPLES; i++) {
            long fraction = ((long) i << 16) + ((i * 0x9e3779b9) >>> 16);
            int chosen = first + (int) ((fraction * (end - first) / MOST_SAMPLES) >>> 16);
            System.arraycopy(words, WORDS * chosen, sample, WORDS * i, WORDS);
        }
    }

    private static float centre(int[] boxes, int at) {
        return 0.25f * Box.value(boxes[at]) + 0.25f * Box.value(boxes[at + 1]);
    }

    /** Finds the best split of some boxes. An axis on which they are spread less than half as widely as on another seldom has it. */
    private void search(int[] boxes, int first, int count) {
        int from = WORDS * first;
        int to = WORDS * (first + count);
        measure(boxes, from, to);
        float widest = Math.max(extents[0], Math.max(extents[1], extents[2]));
        for (int axis = 0; axis < 3; axis++) {
            if (extents[axis] >= widest / 2 && Float.isFinite(scale(axis))) {
                fillBins(boxes, from, to, axis);
                sweep(axis, count);
            }
        }
    }

    /** Finds the bounds of the boxes' centres. */
    private void measure(int[] boxes, int from, int to) {
        int lowX = Integer.MAX_VALUE;
        int lowY = Integer.MAX_VALUE;
        int lowZ = Integer.MAX_VALUE;
        int highX = Integer.MIN_VALUE;
        int highY = Integer.MIN_VALUE;
        int highZ = Integer.MIN_VALUE;
        for (int at = from; at < to; at += WORDS) {
            int x = Box.order(centre(boxes, at));
            int y = Box.order(centre(boxes, at + 2));
            int z = Box.order(centre(boxes, at + 4));
            lowX = Math.min(lowX, x);
            lowY = Math.min(lowY, y);
            lowZ = Math.min(lowZ, z);
            highX = Math.max(highX, x);
            highY = Math.max(highY, y);
            highZ = Math.max(highZ, z);
        }
        setAxis(0, lowX, highX);
        setAxis(1, lowY, highY);
        setAxis(2, lowZ, highZ);
    }

    private void setAxis(int axis, int low, int high) {
        lowest[axis] = Box.value(low);
        extents[axis] = Box.value(high) - Box.value(low);
    }

    private float scale(int axis) {
        return binCount / extents[axis];
    }

    private void fillBins(int[] boxes, int from, int to, int axis) {
        for (int bin = 0; bin < binCount * WORDS; bin += WORDS) {
            Box.clear(bins, bin);
            bins[bin + Box.WORDS] = 0;
        }
        float low = lowest[axis];
        float scale = scale(axis);
        for (int at = from; at < to; at += WORDS) {
            int bin = WORDS * Math.min((int) ((centre(boxes, at + 2 * axis) - low) * scale), binCount - 1);
            Box.merge(boxes, at, bins, bin);
            bins[bin + Box.WORDS]++;
        }
    }

    /** Tries each border between the bins of an axis. */
    private void sweep(int axis, int count) {
        box.clear();
        for (int bin = binCount - 1; bin > 0; bin--) {
            Box.merge(bins, bin * WORDS, box.words, 0);
            rightAreas[bin] = box.area();
        }
        box.clear();
        int left = 0;
        for (int bin = 1; bin < binCount; bin++) {
            Box.merge(bins, (bin - 1) * WORDS, box.words, 0);
            left += bins[(bin - 1) * WORDS + Box.WORDS];
            double area = box.area();
            // Primitives on one line have no area, and then the more even split wins.
            double cost = area * leaves(left) + rightAreas[bin] * leaves(count - left);
            cost += Double.MIN_NORMAL * Math.abs(count - 2 * left);
            if (cost < bestCost && left > 0 && left < count) {
                bestCost = cost;
                bestAxis = axis;
                bestBin = bin;
                leftArea = area;
                rightArea = rightAreas[bin];
            }
        }
    }

    private int leaves(int count) {
        return -(-count >> leafShift);
    }

    private int partition(int first, int end) {
        float low = lowest[bestAxis];
        float scale = scale(bestAxis);
        float border = bestBin;
        int axis = 2 * bestAxis;
        int left = WORDS * first;
        int right = WORDS * (end - 1);
        while (left <= right) {
            if ((centre(words, left + axis) - low) * scale < border) {
                left += WORDS;
            } else if ((centre(words, right + axis) - low) * scale < border) {
                swap(left, right);
                left += WORDS;
                right -= WORDS;
            } else {
                right -= WORDS;
            }
        }
        return left / WORDS;
    }

    private void swap(int one, int other) {
        for (int i = 0; i < WORDS; i++) {
            int word = words[one + i];
            words[one + i] = words[other + i];
            words[other + i] = word;
        }
    }
}
