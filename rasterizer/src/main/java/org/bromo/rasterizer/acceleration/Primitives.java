package org.bromo.rasterizer.acceleration;

import java.util.List;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.workers.Workers;

/**
 * The boxes of a build's active primitives, which the build sorts in place. They lie in Java's heap and not in the
 * program's scratch memory, where a stray write could send the build astray.
 */
final class Primitives implements Workers.Task {
    /** Each primitive has a box, and then its number among those of all geometries. */
    static final int WORDS = Box.WORDS + 1;

    private static final int A_TASK = 4096;

    final int[] words;
    private final List<Geometry> geometries;

    /** The number of each geometry's first primitive, and then the number of all. */
    private final int[] starts;

    /** The active primitives that each task has found. They lie together at the start of its part. */
    private final int[] found;

    private int count;

    private Primitives(List<Geometry> geometries) {
        this.geometries = geometries;
        starts = new int[geometries.size() + 1];
        for (int i = 0; i < geometries.size(); i++) {
            starts[i + 1] = Math.addExact(starts[i], geometries.get(i).count);
        }
        words = new int[Math.multiplyExact(WORDS, starts[geometries.size()])];
        found = new int[Math.ceilDiv(starts[geometries.size()], A_TASK)];
    }

    static Primitives of(List<Geometry> geometries) {
        Primitives all = new Primitives(geometries);
        Workers.forEach(all.found.length, all);
        for (int task = 0; task < all.found.length; task++) {
            if (all.count < task * A_TASK) {
                System.arraycopy(
                        all.words, WORDS * task * A_TASK, all.words, WORDS * all.count, WORDS * all.found[task]);
            }
            all.count += all.found[task];
        }
        return all;
    }

    @Override
    public void run(RegisterFile registers, int task) {
        Box box = new Box();
        int first = task * A_TASK;
        int next = first;
        for (int number = first; number < Math.min(first + A_TASK, starts[geometries.size()]); number++) {
            next += fetch(number, box, WORDS * next) ? 1 : 0;
        }
        found[task] = next - first;
    }

    private boolean fetch(int number, Box box, int at) {
        int geometry = geometryOf(number);
        box.clear();
        geometries.get(geometry).fetch(number - starts[geometry], box, 0, 0);
        System.arraycopy(box.words, 0, words, at, Box.WORDS);
        words[at + Box.WORDS] = number;
        return !box.isEmpty();
    }

    int count() {
        return count;
    }

    int number(int primitive) {
        return words[WORDS * primitive + Box.WORDS];
    }

    /** Returns the last geometry that starts at or before a number, which skips those that are empty. */
    int geometryOf(int number) {
        int low = 0;
        for (int high = starts.length - 1; high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (starts[middle] <= number) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    int start(int geometry) {
        return starts[geometry];
    }
}
