package org.bromo.conformance.client;

import java.util.EnumMap;
import java.util.Map;

/** The state of a graphics pipeline's fixed functions, or of a sampler. */
public final class Settings {
    private final Map<Setting, Double> values = new EnumMap<>(Setting.class);

    public Settings set(Setting setting, double value) {
        values.put(setting, value);
        return this;
    }

    public void setAll(Settings other) {
        values.putAll(other.values);
    }

    private double get(Setting setting) {
        return values.getOrDefault(setting, (double) setting.initial);
    }

    public int integer(Setting setting) {
        return (int) get(setting);
    }

    public float real(Setting setting) {
        return (float) get(setting);
    }

    public boolean on(Setting setting) {
        return get(setting) != 0;
    }
}
