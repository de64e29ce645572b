package org.bromo.device.sanitizer;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.bromo.device.hazards.Hazards;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.queue.HostObserver;
import org.bromo.device.queue.Queue;
import org.bromo.device.queue.Submission;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageView;
import org.bromo.device.resources.Resource;
import org.bromo.device.sync.Monitor;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.sanitizer.Category;

/** Follows what the host does to memory, and what it waits for. */
final class HostEvents implements HostObserver {
    private final Allocations allocations;
    private final Hazards hazards;
    private final Map<Submission, long[]> clocks = Collections.synchronizedMap(new IdentityHashMap<>());

    HostEvents(Allocations allocations, Hazards hazards) {
        this.allocations = allocations;
        this.hazards = hazards;
    }

    /** Returns what the host had waited for when it made a submission, which now begins. */
    long[] takeClock(Submission submission) {
        return Objects.requireNonNullElseGet(clocks.remove(submission), hazards.clocks::ofHost);
    }

    @Override
    public void allocated(DeviceMemory memory) {
        allocations.add(memory, hazards::forget);
    }

    @Override
    public void bound(Resource resource) {
        if (resource.isBound() && resource.memory().isOwn() && Category.UNINITIALISED.isOnForResources()) {
            allocations.aliases.add(resource);
        }
    }

    @Override
    public void viewCreated(ImageView view) {
        allocations.aliases.add(view);
    }

    @Override
    public void copiedTo(Image image, Surface texels) {
        Rows.forEach(texels, allocations.memory::written);
        allocations.aliases.access(image, texels.address(), texels.bytes(), true);
    }

    @Override
    public void submitted(Submission submission) {
        clocks.put(submission, hazards.clocks.ofHost());
    }

    @Override
    public void saw(Monitor.Condition condition) {
        hazards.clocks.hostSaw(condition);
    }

    @Override
    public void sawEvent() {
        hazards.clocks.hostSawAll();
    }

    @Override
    public void sawIdle(Queue queue) {
        hazards.clocks.hostSawIdle(queue.number());
    }

    @Override
    public void acquired(Image image) {
        hazards.clocks.acquired(image);
    }
}
