package org.bromo.pipeline.shadow;

import org.jspecify.annotations.Nullable;

/**
 * Where an infinity or a NaN was first made.
 *
 * @param place a source line, or an instruction
 * @param text what happened there
 * @param command the name of the command that ran that line, or null while the value is still within that command
 * @param isUndefined whether an undefined operation of the running command made it, and so has a finding of its own
 */
public record Provenance(
        String place, String text, @Nullable String command, boolean isUndefined) {
    public Provenance(String place, String text) {
        this(place, text, null, false);
    }

    /** Returns the provenance of the value once a command has left it in memory. */
    public Provenance leftBy(Actor actor) {
        return command != null ? this : new Provenance(place, text, actor.name(), false);
    }
}
