package org.bromo.pipeline.emit;

import java.util.IdentityHashMap;
import java.util.List;
import org.bromo.pipeline.schedule.Step;

/**
 * Numbers the places at which a split of a batch can be suspended and resumed: the loops that may wait, and the
 * workgroup barriers. The numbers start at 1, and those within one step are consecutive.
 */
final class ResumePoints {
    /**
     * The points from {@code first} to {@code last}, inclusive. A loop's or a barrier's own point is the first of its
     * range.
     */
    record Range(int first, int last) {
        boolean isEmpty() {
            return last < first;
        }
    }

    static final Range NONE = new Range(1, 0);

    private final IdentityHashMap<Step, Range> ranges = new IdentityHashMap<>();
    private int count;

    ResumePoints(List<Step> steps) {
        number(steps);
    }

    Range within(Step step) {
        return ranges.getOrDefault(step, NONE);
    }

    private void number(List<Step> steps) {
        for (Step step : steps) {
            int first = count + 1;
            if (step instanceof Step.Branch branch) {
                number(branch.body());
            } else if (step instanceof Step.Repeat repeat) {
                count += repeat.mayWait() == null ? 0 : 1;
                number(repeat.head());
                number(repeat.tail());
            } else if (step instanceof Step.Single single && single.value().isWorkgroupBarrier()) {
                count++;
            } else if (!(step instanceof Step.Leaf)) {
                throw Step.unhandled(step);
            }
            if (count >= first) {
                ranges.put(step, new Range(first, count));
            }
        }
    }
}
