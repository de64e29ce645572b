package org.bromo.device.hazards;

import static org.lwjgl.vulkan.VK10.VK_QUEUE_FAMILY_IGNORED;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_MEMORY_READ_BIT;
import static org.lwjgl.vulkan.VK13.VK_ACCESS_2_MEMORY_WRITE_BIT;

import java.util.List;
import org.bromo.device.resources.Image;
import org.bromo.pipeline.format.Surface;
import org.jspecify.annotations.Nullable;

/**
 * One memory dependency, with the masks of synchronization2.
 *
 * @param spans the first address and the end of each range that the access masks cover, or null for all memory
 * @param transition the layout transition between its two scopes, if there is one
 */
public record Barrier(
        long sourceStages,
        long sourceAccess,
        long targetStages,
        long targetAccess,
        long @Nullable [] spans,
        @Nullable Transition transition,
        int sourceFamily,
        int targetFamily) {
    static final long ANY_ACCESS = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;

    /** A change of some subresources' layout, which discards their contents if it begins with an undefined one. */
    public record Transition(Image image, List<Surface> surfaces, boolean discards) {}

    /** Makes a dependency that covers all memory. */
    public Barrier(long sourceStages, long sourceAccess, long targetStages, long targetAccess) {
        this(sourceStages, sourceAccess, targetStages, targetAccess, null, null, 0, 0);
    }

    public Barrier limitedTo(List<Surface> surfaces) {
        long[] ranges = new long[2 * surfaces.size()];
        for (int i = 0; i < surfaces.size(); i++) {
            ranges[2 * i] = surfaces.get(i).address();
            ranges[2 * i + 1] = ranges[2 * i] + surfaces.get(i).bytes();
        }
        return of(ranges, transition, sourceFamily, targetFamily);
    }

    /** Gives the barrier a render pass's transition, which keeps its order among others but is itself no hazard. */
    public Barrier aroundTransitionOf(Image image) {
        return of(spans, new Transition(image, List.of(), false), sourceFamily, targetFamily);
    }

    Barrier of(long @Nullable [] ranges, @Nullable Transition change, int from, int to) {
        return new Barrier(sourceStages, sourceAccess, targetStages, targetAccess, ranges, change, from, to);
    }

    /**
     * Returns the barrier as a queue of a family runs it. Each half of an ownership transfer ignores the other's masks,
     * and the transition happens once (Vulkan, "Queue Family Ownership Transfer").
     */
    public Barrier onFamily(int family) {
        if (sourceFamily == targetFamily
                || sourceFamily == VK_QUEUE_FAMILY_IGNORED
                || targetFamily == VK_QUEUE_FAMILY_IGNORED) {
            return this;
        }
        return family == sourceFamily
                ? new Barrier(sourceStages, sourceAccess, Stages.ALL, 0, spans, transition, 0, 0)
                : new Barrier(Stages.ALL, 0, targetStages, targetAccess, spans, null, 0, 0);
    }

    /** Returns the end of the range that covers an address, or zero if none does. */
    long coversUntil(long address) {
        for (int i = 0; spans != null && i < spans.length; i += 2) {
            if (spans[i] <= address && address < spans[i + 1]) {
                return spans[i + 1];
            }
        }
        return spans == null ? Long.MAX_VALUE : 0;
    }
}
