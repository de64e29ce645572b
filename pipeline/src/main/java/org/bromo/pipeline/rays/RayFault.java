package org.bromo.pipeline.rays;

/** The mistakes that a traversal survives, and the sanitizer names. */
public enum RayFault {
    NONE(""),
    NOT_FINITE("a ray's origin or direction is infinite or NaN, so it misses"),
    BAD_INTERVAL("a ray's tMin is above its tMax, or one of them is NaN, so it misses"),
    NEGATIVE_START("a ray's tMin is negative, and is taken as 0"),
    CONFLICTING_FLAGS("a ray has flags that exclude each other"),
    WILD_STRUCTURE("a ray's acceleration structure lies in no live memory, so it misses"),
    NO_TOP_LEVEL("a ray's acceleration structure is no top-level structure that has been built, so it misses"),
    WILD_INSTANCE("a ray meets an instance whose acceleration structure lies in no live memory"),
    NO_BOTTOM_LEVEL("a ray meets an instance that refers to no bottom-level structure that has been built"),
    DAMAGED("a ray meets a part of an acceleration structure that has been overwritten");

    private final String message;

    RayFault(String message) {
        this.message = message;
    }

    /** Whether the fault is in the structures, and not in the ray. */
    public boolean isOfMemory() {
        return compareTo(WILD_STRUCTURE) >= 0;
    }

    public String message() {
        return message;
    }
}
