package org.bromo.pipeline.sanitizer;

import java.util.Locale;

/** The kinds of finding. */
public enum Category {
    OUT_OF_BOUNDS,
    UNINITIALISED,
    UNDEFINED,
    DIVERGENT,
    RACE;

    /** Returns the word with which a finding's line begins. */
    public String prefix() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
