package org.bromo.device.sync;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.memory.ExternalFile;
import org.jspecify.annotations.Nullable;

/**
 * An object with a {@link Payload}. An import replaces the payload for good, or only until the object's next use
 * (Vulkan, "Importing Fence Payloads").
 */
public abstract class Timeline extends VulkanObject {
    private volatile Payload current;
    private Payload permanent;
    private List<SharedPayload> spent = List.of();

    Timeline(Monitor monitor, long value, boolean exportable) {
        permanent = exportable ? SharedPayload.create(monitor, value) : new Payload(monitor, value);
        current = permanent;
    }

    final Payload payload() {
        return current;
    }

    public final long value() {
        return current.value();
    }

    public final void set(long newValue) {
        current.set(newValue);
    }

    public final TimePoint at(long point) {
        return new TimePoint(current, point);
    }

    /** The file of the present payload, or null if it cannot be exported. */
    public final @Nullable ExternalFile file() {
        return current instanceof SharedPayload shared ? shared.file() : null;
    }

    public final void importPayload(int hostDescriptor, boolean temporary) {
        Payload imported = SharedPayload.open(current.monitor, hostDescriptor);
        restorePayload();
        if (!temporary) {
            spend(permanent);
            permanent = imported;
        }
        current = imported;
    }

    /** Ends a temporary import, if there is one. */
    @SuppressWarnings("ReferenceEquality")
    final void restorePayload() {
        if (current != permanent) {
            spend(current);
            current = permanent;
        }
    }

    private void spend(Payload payload) {
        if (payload instanceof SharedPayload shared) {
            spent = new ArrayList<>(spent);
            spent.add(shared);
        }
    }

    /** Returns the shared payloads that this object has let go of since the last call. The caller must release them. */
    public final List<SharedPayload> takeSpentPayloads() {
        List<SharedPayload> taken = spent;
        spent = List.of();
        return taken;
    }

    @Override
    public void destroy() {
        restorePayload();
        spend(permanent);
        super.destroy();
    }
}
