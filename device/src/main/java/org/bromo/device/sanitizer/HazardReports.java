package org.bromo.device.sanitizer;

import org.bromo.device.hazards.Hazards;
import org.bromo.device.hazards.Stages;
import org.bromo.pipeline.sanitizer.Category;
import org.bromo.pipeline.sanitizer.FaultSite;
import org.bromo.pipeline.sanitizer.Findings;
import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.AccessType;

/** Words a hazard, with the masks that would order its two accesses. */
final class HazardReports implements Hazards.Witness {
    @Override
    public void hazard(Hazards.Party earlier, Hazards.Party later, long address) {
        AccessSite first = earlier.site();
        AccessSite second = later.site();
        Work before = (Work) earlier.actor();
        Work now = (Work) later.actor();
        if (first.type() == AccessType.INDIRECT_COMMAND_READ && before.isSameCommand(now)) {
            return;
        }
        String identity = "hazard " + first.identity() + " " + second.identity();
        if (first.module() == 0 || second.module() == 0) {
            identity += " " + ResourceNames.named(address);
        }
        Findings.add(
                now.serial,
                new FaultSite(Category.HAZARD, second.place(), identity),
                0,
                1,
                () -> second.text() + " touches " + ResourceNames.place(address) + ", and nothing orders it after "
                        + first.text() + (first.module() == 0 ? "" : " at " + first.place()) + " in " + before.name()
                        + before.debugNames(0) + "; " + remedy(first, second, earlier.queue() != later.queue())
                        + "; in the whole");
    }

    /** A write after a read needs only an execution dependency. */
    private static String remedy(AccessSite first, AccessSite second, boolean betweenQueues) {
        boolean writes = first.type().writes();
        String source = "srcStageMask " + Stages.name(first.stages()) + ", srcAccessMask "
                + (!writes
                        ? "NONE"
                        : first.type().reads() ? "SHADER_WRITE" : first.type().flagName());
        String target = "dstStageMask " + Stages.name(second.stages()) + ", dstAccessMask "
                + (writes ? second.type().flagName() : "NONE");
        String masks = second.type() == AccessType.LAYOUT_TRANSITION
                ? source
                : first.type() == AccessType.LAYOUT_TRANSITION ? target : source + ", " + target;
        return (betweenQueues ? "that is on another queue, so it needs a semaphore for " : "it needs ") + masks;
    }
}
