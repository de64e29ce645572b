package org.bromo.tools.bench;

import java.util.List;

/** A quantity that the player measures. Less is better in each. */
enum Measure {
    STEADY("steady frame", "ms", "steady_ms", "steadyMs"),
    FIRST_PICTURE("first picture", "ms", "first_ms", "firstPictureMs"),
    PEAK_MEMORY("peak memory", "MiB", "peak_mib", "peakMemoryMiB"),
    OPEN_DEVICE("CPU time", "ms", "device_cpu_ms", "openDeviceCpuMs");

    static final List<Measure> OF_SCENES = List.of(STEADY, FIRST_PICTURE, PEAK_MEMORY);

    final String title;
    final String unit;
    final String playerName;
    final String jsonName;

    Measure(String title, String unit, String playerName, String jsonName) {
        this.title = title;
        this.unit = unit;
        this.playerName = playerName;
        this.jsonName = jsonName;
    }
}
