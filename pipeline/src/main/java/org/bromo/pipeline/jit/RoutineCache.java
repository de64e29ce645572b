package org.bromo.pipeline.jit;

import java.util.LinkedHashMap;
import org.bromo.pipeline.runtime.JitTarget;

/** The process's fixed-function routines, shared by all devices, so that they are warm for each new pipeline. */
public final class RoutineCache {
    private static final int CAPACITY = 4096;

    /**
     * The routines, with the least recently used first. An evicted routine lives on while something holds it, and its
     * classes are unloaded with it.
     */
    private static final LinkedHashMap<RoutineKey, Routine> CACHE = new LinkedHashMap<>(64, 0.75f, true);

    private RoutineCache() {}

    public static Routine get(RoutineKey key) {
        return get(key, JitTarget.current());
    }

    /** A key that is used with a target other than the process's own must include that target in its equality. */
    static Routine get(RoutineKey key, JitTarget target) {
        synchronized (CACHE) {
            Routine known = CACHE.get(key);
            if (known != null) {
                return known;
            }
        }
        Routine built = Routine.compile(key.build(), target);
        synchronized (CACHE) {
            Routine rival = CACHE.putIfAbsent(key, built);
            if (CACHE.size() > CAPACITY) {
                CACHE.pollFirstEntry();
            }
            return rival == null ? built : rival;
        }
    }
}
