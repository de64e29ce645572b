package org.bromo.device.handles;

import org.jspecify.annotations.Nullable;

/** Anything that an application refers to by a handle. */
public abstract class VulkanObject {
    private long handle;
    private @Nullable Name name;

    protected VulkanObject() {}

    /** The debug name that the application has given to the object with that {@code VkObjectType} and handle. */
    public record Name(int type, long handle, String text) {}

    public final @Nullable Name name() {
        return name;
    }

    /** The debug name alone, which is empty if there is none. */
    public final String debugName() {
        Name given = name;
        return given == null ? "" : given.text;
    }

    public final void setName(@Nullable Name newName) {
        name = newName;
    }

    /** Returns the value that the application holds. The first call enters the object in the table. */
    public long handle() {
        if (handle == 0) {
            handle = Handles.add(this);
        }
        return handle;
    }

    /** Whether the application has a handle of the object that it has not destroyed. */
    public final boolean hasHandle() {
        return handle != 0;
    }

    /** Ends the handle's life. Submitted work keeps the Java object, so it may outlive this. */
    public void destroy() {
        if (handle != 0) {
            Handles.remove(handle);
            handle = 0;
        }
    }

    /** Every {@code vkDestroy} command accepts a null handle. */
    public static void destroyIfAny(@Nullable VulkanObject object) {
        if (object != null) {
            object.destroy();
        }
    }
}
