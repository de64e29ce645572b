package org.bromo.tools.client;

import java.util.EnumMap;
import java.util.Map;

/** The state of a graphics pipeline's fixed functions, or of a sampler. */
public final class StateValues {
    private final Map<StateField, Double> values = new EnumMap<>(StateField.class);

    public StateValues set(StateField setting, double value) {
        values.put(setting, value);
        return this;
    }

    public void setAll(StateValues other) {
        values.putAll(other.values);
    }

    private double get(StateField setting) {
        return values.getOrDefault(setting, (double) setting.initial);
    }

    public int integer(StateField setting) {
        return (int) get(setting);
    }

    public float real(StateField setting) {
        return (float) get(setting);
    }

    public boolean on(StateField setting) {
        return get(setting) != 0;
    }
}
