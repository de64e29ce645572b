package org.bromo.pipeline.analysis;

import java.util.StringJoiner;

/**
 * The set of properties that an entry point has, over all functions that it reaches and for every specialisation.
 *
 * @param bits one bit for each {@link ShaderProperty}, which only this package interprets
 */
public record ShaderProperties(long bits) {
    static final ShaderProperties NONE = new ShaderProperties(0);

    public boolean has(ShaderProperty property) {
        return (bits & property.bit()) != 0;
    }

    /** Whether the shader or one that it calls may write memory, which it must do even for fragments that then fail the depth test. */
    public boolean hasSideEffects() {
        return has(ShaderProperty.WRITES_IMAGES)
                || has(ShaderProperty.WRITES_BUFFERS)
                || has(ShaderProperty.CALLS_SHADERS);
    }

    ShaderProperties with(ShaderProperty property) {
        return has(property) ? this : new ShaderProperties(bits | property.bit());
    }

    /** Returns the labels of the properties that hold, separated by blanks. */
    @Override
    public String toString() {
        StringJoiner labels = new StringJoiner(" ");
        for (ShaderProperty property : ShaderProperty.values()) {
            if (has(property)) {
                labels.add(property.label());
            }
        }
        return labels.toString();
    }
}
