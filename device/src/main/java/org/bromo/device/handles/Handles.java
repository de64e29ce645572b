package org.bromo.device.handles;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * The program's table of live objects. A handle is a slot and that slot's generation, so one that outlives its object
 * is recognised, here and in {@code private_data.c}. Look-ups take no lock: an application must already have
 * synchronised with a handle's creation.
 */
public final class Handles {
    private static final int FIRST_CAPACITY = 256;

    private static volatile Table table = new Table(new VulkanObject[FIRST_CAPACITY], new int[FIRST_CAPACITY]);
    private static int[] freeSlots = new int[FIRST_CAPACITY];
    private static int freeCount;
    private static int usedSlots;

    private Handles() {}

    private static final class Table {
        final @Nullable VulkanObject[] objects;
        final int[] generations;

        Table(@Nullable VulkanObject[] objects, int[] generations) {
            this.objects = objects;
            this.generations = generations;
        }
    }

    static synchronized long add(VulkanObject object) {
        Table current = table;
        if (freeCount == 0 && usedSlots == current.objects.length) {
            int capacity = 2 * usedSlots;
            freeSlots = new int[capacity];
            current = new Table(Arrays.copyOf(current.objects, capacity), Arrays.copyOf(current.generations, capacity));
            table = current;
        }
        int slot = freeCount > 0 ? freeSlots[--freeCount] : usedSlots++;
        current.objects[slot] = object;
        return (long) ++current.generations[slot] << 32 | (slot + 1);
    }

    static synchronized void remove(long handle) {
        int slot = (int) handle - 1;
        table.objects[slot] = null;
        freeSlots[freeCount++] = slot;
    }

    /** Returns the object, or null for a handle that is null, stale or of another type. */
    public static <T extends VulkanObject> @Nullable T find(long handle, Class<T> type) {
        Table current = table;
        int slot = (int) handle - 1;
        if (slot < 0 || slot >= current.objects.length || current.generations[slot] != (int) (handle >>> 32)) {
            return null;
        }
        VulkanObject object = current.objects[slot];
        return type.isInstance(object) ? type.cast(object) : null;
    }

    /** Returns the object, or refuses the command if the handle is not that of a live object of this type. */
    public static <T extends VulkanObject> T get(long handle, Class<T> type) {
        T object = find(handle, type);
        if (object == null) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN, "0x" + Long.toHexString(handle) + " is not a live Vk" + type.getSimpleName());
        }
        return object;
    }

    /** Returns null for {@code VK_NULL_HANDLE}. Any other handle must be live. */
    public static <T extends VulkanObject> @Nullable T optional(long handle, Class<T> type) {
        return handle == 0 ? null : get(handle, type);
    }

    /** Returns the object of one element in a C array of handles. */
    public static <T extends VulkanObject> T element(long array, int index, Class<T> type) {
        return get(Native.getLong(array + 8L * index), type);
    }

    /** Returns the live objects of a type. */
    public static synchronized <T extends VulkanObject> List<T> all(Class<T> type) {
        List<T> found = new ArrayList<>();
        for (int slot = 0; slot < usedSlots; slot++) {
            if (type.isInstance(table.objects[slot])) {
                found.add(type.cast(table.objects[slot]));
            }
        }
        return found;
    }

    /** Forgets every object, so that the next program gets the handles that it would get from a new renderer. */
    public static synchronized void clear() {
        table = new Table(new VulkanObject[FIRST_CAPACITY], new int[FIRST_CAPACITY]);
        freeSlots = new int[FIRST_CAPACITY];
        freeCount = 0;
        usedSlots = 0;
    }

    /** Gives a new object to the application through the command's output parameter. */
    public static void publish(VulkanObject object, long pointer) {
        Native.putLong(pointer, object.handle());
    }

    /**
     * Writes the handles of new objects to a C array. It cannot fail halfway if the objects already have their handles.
     */
    public static void publishAll(VulkanObject[] objects, long array) {
        for (int i = 0; i < objects.length; i++) {
            publish(objects[i], array + (long) Long.BYTES * i);
        }
    }
}
