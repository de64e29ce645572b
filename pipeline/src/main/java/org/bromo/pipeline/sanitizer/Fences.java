package org.bromo.pipeline.sanitizer;

import java.util.Arrays;
import org.bromo.pipeline.runtime.RegisterFile;

/**
 * Follows the order that memory barriers gain from relaxed atomics (Vulkan, "Synchronizes-With"). One invocation runs a
 * barrier and then writes an atomic; another reads an atomic and then runs a barrier. What came before the first
 * barrier is then ordered before what follows the second. A barrier alone, or an atomic alone, orders nothing.
 *
 * <p>It keeps one time for each workgroup, and not one for each atomic and invocation. So it can miss a race between
 * the holders of two different locks, but it never causes a false report. Times are those of the {@link AccessHistory}.
 */
final class Fences {
    /** For each lane, the time of its last memory barrier. */
    private final long[] fenced = new long[RegisterFile.MAX_LANES];

    /** For each workgroup, the time of the latest memory barrier that an atomic write has followed. */
    private final long[] released = new long[RegisterFile.MAX_LANES];

    /** For each lane, what its workgroup had released when the lane last read an atomic. */
    private final long[] observed = new long[RegisterFile.MAX_LANES];

    /** Forgets all times, for a clock that starts again. */
    void clear() {
        Arrays.fill(fenced, 0);
        Arrays.fill(released, 0);
        Arrays.fill(observed, 0);
    }

    /** Notes a lane's memory barrier, and returns the time before which everything is now ordered for that lane. */
    long fence(int lane, long now) {
        fenced[lane] = now;
        return observed[lane];
    }

    void atomicWrite(int lane, int workgroup) {
        released[workgroup] = Math.max(released[workgroup], fenced[lane]);
    }

    void atomicRead(int lane, int workgroup) {
        observed[lane] = released[workgroup];
    }
}
