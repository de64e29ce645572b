package org.bromo.tools.bench;

import java.util.List;

/** A measured quantity. Less is better in each. One that the player does not print has no name there. */
enum Measure {
    STEADY("steady frame", "ms", "steady_ms", "steadyMs"),
    FIRST_PICTURE("first picture", "ms", "first_ms", "firstPictureMs"),
    WARM_FIRST_PICTURE("warm first picture", "ms", "", "warmFirstPictureMs"),
    PEAK_MEMORY("peak memory", "MiB", "peak_mib", "peakMemoryMiB"),
    OPEN_DEVICE("CPU time", "ms", "device_cpu_ms", "openDeviceCpuMs"),
    WARM_OPEN_DEVICE("warm, from the start", "ms", "device_ms", "warmOpenDeviceMs"),
    SUITE("test suite", "ms", "", "suiteMs");

    static final List<Measure> OF_SCENES = List.of(STEADY, FIRST_PICTURE, WARM_FIRST_PICTURE, PEAK_MEMORY);
    static final List<Measure> OF_OPENING = List.of(OPEN_DEVICE, WARM_OPEN_DEVICE);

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
