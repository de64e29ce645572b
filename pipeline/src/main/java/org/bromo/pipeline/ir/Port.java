package org.bromo.pipeline.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A register through which a routine meets its caller, or the routine that runs after it. Varying ports of different
 * types are different registers, but {@code BOOL} shares {@code I32}'s; uniform ports of all types share one series.
 * No routine both reads and writes one port.
 */
public record Port(String name, Type type, boolean varying, int number) {
    /** Port numbers are below this. */
    public static final int LIMIT = 384;

    /** The lanes that exist. */
    public static final Port ACTIVE = new Port("active", Type.BOOL, true, 0);

    /** Whether the values that follow from {@link Program#steadyPorts} must be computed, as no batch has left them. */
    public static final Port FIRST_BATCH = new Port("firstBatch", Type.BOOL, false, LIMIT - 1);

    public Port {
        Objects.checkIndex(number, LIMIT);
    }

    public static Port varying(String name, Type type, int number) {
        return new Port(name, type, true, number);
    }

    /** Returns varying ports with consecutive numbers. */
    public static List<Port> varyings(String name, Type type, int first, int count) {
        List<Port> ports = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            ports.add(varying(name, type, first + i));
        }
        return ports;
    }

    public static Port uniform(String name, Type type, int number) {
        return new Port(name, type, false, number);
    }

    // A record's generated methods cost tens of milliseconds to link in a new JVM.
    @Override
    public boolean equals(Object other) {
        return other instanceof Port port && port.type == type && port.varying == varying && port.number == number;
    }

    @Override
    public int hashCode() {
        return (number * 8 + type.ordinal()) * 2 + (varying ? 1 : 0);
    }
}
