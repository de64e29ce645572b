package org.bromo.pipeline.abi;

import org.jspecify.annotations.Nullable;

/**
 * What a user has asked of a shader's code, beyond running it.
 *
 * @param robustness null unless the shader is checked
 * @param relaxes whether results with {@code RelaxedPrecision} are rounded to half floats
 */
public record Checks(@Nullable Robustness robustness, boolean relaxes) {
    public static final Checks NONE = new Checks(null, false);

    /** Null for none, so that a key that holds it links no generated method in a new JVM. */
    public @Nullable Checks key() {
        return robustness == null && !relaxes ? null : this;
    }
}
