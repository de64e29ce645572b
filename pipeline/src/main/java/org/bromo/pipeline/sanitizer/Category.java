package org.bromo.pipeline.sanitizer;

import java.util.Locale;
import org.bromo.pipeline.host.Settings;

/** The kinds of finding. */
public enum Category {
    OUT_OF_BOUNDS,
    UNINITIALISED,
    UNDEFINED,
    DIVERGENT,
    RACE,
    HAZARD,
    NOT_FINITE;

    /** Returns the word with which a finding's line begins. */
    public String prefix() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether {@code BROMO_CHECK_SKIP} leaves the kind on. */
    public boolean isOn() {
        return !Settings.skippedChecks().contains(prefix());
    }

    /** Whether the kind is also looked for in buffers and images, which can be switched off by itself. */
    public boolean isOnForResources() {
        return isOn() && !Settings.skippedChecks().contains("resource-" + prefix());
    }
}
