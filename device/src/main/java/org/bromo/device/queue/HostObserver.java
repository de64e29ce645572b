package org.bromo.device.queue;

import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.ImageView;
import org.bromo.device.resources.Resource;
import org.bromo.device.sync.Monitor;
import org.bromo.pipeline.format.Surface;

/** A tool that follows what the host does beside the queues. The host's threads call it at any time. */
public interface HostObserver {
    /** A device has this one at default settings. */
    final class None implements HostObserver {}

    /** Memory has been allocated that no other device or process can write. */
    default void allocated(DeviceMemory memory) {}

    default void bound(Resource resource) {}

    default void viewCreated(ImageView view) {}

    /** The host has copied texels to an image. */
    default void copiedTo(Image image, Surface texels) {}

    /** A submission is about to be handed to its queue. */
    default void submitted(Submission submission) {}

    /** The host has learnt that a condition holds, such as a fence's signal or a query's end. */
    default void saw(Monitor.Condition condition) {}

    /** The host has learnt that an event is set. */
    default void sawEvent() {}

    default void sawIdle(Queue queue) {}

    default void acquired(Image image) {}
}
