package org.bromo.pipeline.abi;

import org.jspecify.annotations.Nullable;

/**
 * What a user has asked of a shader's code, beyond running it.
 *
 * @param robustness the accesses that are no findings, or null if the shader is not checked
 * @param relaxes whether results with {@code RelaxedPrecision} are rounded to half floats
 */
public record Checks(@Nullable Robustness robustness, boolean relaxes) {
    public static final Checks NONE = new Checks(null, false);

    /**
     * Returns this object, or null if it asks for nothing, so that an ordinary shader's key links no generated method
     * in a new JVM.
     */
    public @Nullable Checks key() {
        return robustness == null && !relaxes ? null : this;
    }
}
