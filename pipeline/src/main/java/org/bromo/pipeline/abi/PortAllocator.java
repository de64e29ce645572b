package org.bromo.pipeline.abi;

import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;

/** Hands out ports with consecutive numbers, so that no two ports from one allocator share a register. */
public final class PortAllocator {
    private final int varyingLimit;
    private int nextVarying;
    private int nextUniform;

    /** The numbers of varying ports stay below the limit. */
    PortAllocator(int firstVarying, int varyingLimit, int firstUniform) {
        this.varyingLimit = varyingLimit;
        nextVarying = firstVarying;
        nextUniform = firstUniform;
    }

    /** Returns an allocator whose ports avoid all that this one has handed out so far. */
    PortAllocator remainder() {
        return new PortAllocator(nextVarying, varyingLimit, nextUniform);
    }

    public Port varying(String name, Type type) {
        if (nextVarying == varyingLimit) {
            throw new IllegalStateException("no register is left for the port " + name + "; raise Port.LIMIT");
        }
        return Port.varying(name, type, nextVarying++);
    }

    public Port uniform(String name, Type type) {
        return Port.uniform(name, type, nextUniform++);
    }

    /** Sets aside the numbers of an array of uniform ports whose types vary, and returns the first. */
    public int uniformRange(int count) {
        Objects.checkFromIndexSize(nextUniform, count, Port.LIMIT);
        nextUniform += count;
        return nextUniform - count;
    }

    /** Returns a varying port for each component of a vector. */
    public List<Port> varyings(String name, Type type, int components) {
        Port[] ports = new Port[components];
        for (int i = 0; i < components; i++) {
            ports[i] = varying(component(name, i), type);
        }
        return List.of(ports);
    }

    /** Returns a uniform port for each component of a vector. */
    public List<Port> uniforms(String name, Type type, int components) {
        Port[] ports = new Port[components];
        for (int i = 0; i < components; i++) {
            ports[i] = uniform(component(name, i), type);
        }
        return List.of(ports);
    }

    private static String component(String name, int index) {
        return name.concat(".").concat("xyzw".substring(index, index + 1));
    }
}
