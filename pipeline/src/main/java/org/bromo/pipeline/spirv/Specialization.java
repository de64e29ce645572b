package org.bromo.pipeline.spirv;

import java.util.Map;

/**
 * The values that a pipeline gives to specialisation constants.
 *
 * @param values by constant ID: an entry's 1 to 8 bytes as a little-endian number, zero-extended
 */
public record Specialization(Map<Integer, Long> values) {
    public static final Specialization NONE = new Specialization(Map.of());

    public Specialization {
        values = Map.copyOf(values);
    }
}
