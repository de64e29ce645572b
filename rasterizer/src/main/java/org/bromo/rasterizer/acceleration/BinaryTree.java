package org.bromo.rasterizer.acceleration;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.rays.StructureLayout;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.Watchdog;
import org.bromo.rasterizer.workers.Workers;

/**
 * The binary tree of a build's splits. A node is named by the place at which it splits its range of primitives, which no
 * other node shares. So workers need not agree on numbers, and the tree does not depend on how many there are.
 */
final class BinaryTree implements Workers.Task {
    /** This stands for a range that is not split. */
    static final int LEAF = 0;

    /** A worker takes a range of at most so many primitives down to its leaves. A longer one it splits once. */
    private static final int SUBTREE = 4096;

    /** Below this depth ranges are halved, which ends any tree within {@link StructureLayout#MOST_LEVELS}. */
    private static final int DEEPEST_SEARCH = StructureLayout.MOST_LEVELS - 28;

    private final Primitives primitives;
    private final int leafSize;
    private final Watchdog watchdog;

    /** Each node's two children, side by side. The root is the first child of node 0, which splits nothing. */
    private final int[] children;

    private final float[] areas;
    private List<Range> round = new ArrayList<>();

    /** A range that is still to be split, and the place in {@link #children} for its node. */
    private record Range(int first, int end, int depth, int place, double area) {}

    /** The parts of the round's ranges that were split only once, two for each. */
    private Range[] parts = {};

    BinaryTree(Primitives primitives, int leafSize, Watchdog watchdog) {
        this.primitives = primitives;
        this.leafSize = leafSize;
        this.watchdog = watchdog;
        children = new int[2 * primitives.count() + 1];
        areas = new float[primitives.count()];
        round.add(new Range(0, primitives.count(), 0, 0, 0));
        while (!round.isEmpty()) {
            parts = new Range[2 * round.size()];
            Workers.forEach(round.size(), this);
            round = new ArrayList<>();
            for (Range part : parts) {
                if (part != null) {
                    round.add(part);
                }
            }
        }
    }

    @Override
    public void run(RegisterFile registers, int index) {
        watchdog.pollIn("the build of an acceleration structure");
        Range range = round.get(index);
        if (range.end - range.first > leafSize) {
            split(new SahSplitter(primitives, leafSize), range, range.end - range.first > SUBTREE ? 2 * index : -1);
        }
    }

    /** Splits a range. Its two parts go to the next round at an index, or are split at once if that is negative. */
    private void split(SahSplitter splitter, Range range, int next) {
        if (range.end - range.first <= leafSize) {
            return;
        }
        int node = range.depth < DEEPEST_SEARCH
                ? splitter.split(range.first, range.end)
                : splitter.halve(range.first, range.end);
        children[range.place] = node;
        areas[node] = (float) range.area;
        Range left = new Range(range.first, node, range.depth + 1, 2 * node, splitter.leftArea);
        Range right = new Range(node, range.end, range.depth + 1, 2 * node + 1, splitter.rightArea);
        if (next >= 0) {
            parts[next] = left;
            parts[next + 1] = right;
        } else {
            split(splitter, left, next);
            split(splitter, right, next);
        }
    }

    int root() {
        return children[0];
    }

    int left(int node) {
        return children[2 * node];
    }

    int right(int node) {
        return children[2 * node + 1];
    }

    float area(int node) {
        return areas[node];
    }
}
