package org.bromo.device.hazards;

import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.AccessType;

/**
 * Commands that follow each other on one queue and cannot be hazards to each other, such as the draws of a subpass that
 * write only attachments.
 *
 * @param serial its place among all that the device has run
 * @param position how many entries the {@link OrderLog} had when it ran. Transitions belong to the last of those.
 * @param subpass a number that the stretches of one subpass share, and otherwise zero
 * @param awaited for each queue, the last serial number that the host had waited for before this work could begin
 */
record Stretch(int queue, long serial, long position, long subpass, long[] awaited) {
    /** One site's accesses in a stretch. */
    record Access(AccessSite site, Stretch stretch) {
        boolean isTransition() {
            return site.type() == AccessType.LAYOUT_TRANSITION;
        }
    }

    boolean hasAwaited(Stretch earlier) {
        return earlier.serial <= awaited[earlier.queue];
    }
}
