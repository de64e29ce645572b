package org.bromo.pipeline.shadow;

import org.jspecify.annotations.Nullable;

/** One thread's hash table from pages to values. It boxes nothing, since probes ask it for nearly every lane. */
final class PageMap<T> {
    private long[] keys = new long[4];
    private @Nullable Object[] values = new Object[4];
    private int size;

    private int slot(long key) {
        int last = keys.length - 1;
        int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> 40) & last;
        while (keys[slot] != key && values[slot] != null) {
            slot = (slot + 1) & last;
        }
        return slot;
    }

    @SuppressWarnings("unchecked")
    @Nullable
    T get(long key) {
        return (T) values[slot(key)];
    }

    /** Adds a key that the table does not have. */
    void put(long key, T value) {
        if (2 * ++size > keys.length) {
            long[] oldKeys = keys;
            @Nullable Object[] oldValues = values;
            keys = new long[2 * oldKeys.length];
            values = new Object[keys.length];
            for (int i = 0; i < oldKeys.length; i++) {
                if (oldValues[i] != null) {
                    enter(oldKeys[i], oldValues[i]);
                }
            }
        }
        enter(key, value);
    }

    private void enter(long key, @Nullable Object value) {
        int slot = slot(key);
        keys[slot] = key;
        values[slot] = value;
    }
}
