package org.bromo.pipeline.run;

import java.util.LinkedHashMap;

/** The process's fixed-function routines, shared by all devices, so that they are warm for each new pipeline. */
public final class Routines {
    private static final int CAPACITY = 4096;

    /** In order of use. An evicted routine lives on while something holds it, and its classes go with it. */
    private static final LinkedHashMap<Recipe, Routine> CACHE = new LinkedHashMap<>(64, 0.75f, true);

    private Routines() {}

    public static Routine get(Recipe recipe) {
        return get(recipe, Target.current());
    }

    /** A recipe for another target than the process's must include that in its equality. */
    static Routine get(Recipe recipe, Target target) {
        synchronized (CACHE) {
            Routine known = CACHE.get(recipe);
            if (known != null) {
                return known;
            }
        }
        Routine built = Routine.compile(recipe.build(), target);
        synchronized (CACHE) {
            Routine rival = CACHE.putIfAbsent(recipe, built);
            if (CACHE.size() > CAPACITY) {
                CACHE.pollFirstEntry();
            }
            return rival == null ? built : rival;
        }
    }
}
