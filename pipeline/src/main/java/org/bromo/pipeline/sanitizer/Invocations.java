package org.bromo.pipeline.sanitizer;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.spirv.Stage;

/** How the invocations of a stage are told apart, ordered and named. */
final class Invocations {
    /** The values that identify one. */
    static final int VALUES = 4;

    private final Stage stage;
    private final List<Integer> workgroup;

    Invocations(Stage stage, List<Integer> workgroup) {
        this.stage = stage;
        this.workgroup = workgroup;
    }

    /** The most significant comes first, and spare ones are zero. */
    List<Value> values(Builder b) {
        List<Port> ports =
                switch (stage) {
                    case VERTEX -> List.of(Ports.INSTANCE_INDEX, Ports.VERTEX_INDEX);
                    case GEOMETRY -> List.of(Ports.PRIMITIVE_ID, Ports.INVOCATION_ID);
                    case FRAGMENT -> List.of(Ports.PIXEL);
                    default ->
                        List.of(
                                Ports.WORKGROUP_ID.get(2),
                                Ports.WORKGROUP_ID.get(1),
                                Ports.WORKGROUP_ID.get(0),
                                Ports.LOCAL_INDEX);
                };
        List<Value> values = new ArrayList<>();
        for (int i = 0; i < VALUES; i++) {
            values.add(i < ports.size() ? b.input(ports.get(i)) : b.i32(0));
        }
        return values;
    }

    /** A number that holds all of the values, which begin at index 0. */
    long key(Probe.View values, int lane) {
        long first = Integer.toUnsignedLong(values.ints(0)[lane]);
        long second = Integer.toUnsignedLong(values.ints(1)[lane]);
        return stage == Stage.COMPUTE
                ? first << 48 | second << 32 | (long) values.ints(2)[lane] << 16 | values.ints(3)[lane]
                : first << 32 | second;
    }

    String name(long key) {
        return switch (stage) {
            case VERTEX -> "vertex " + (int) key + " of instance " + (key >>> 32);
            case GEOMETRY -> "invocation " + (int) key + " of primitive " + (key >>> 32);
            case FRAGMENT -> "pixel (" + (key >>> 32 & 0xffff) + ", " + (key >>> 48) + ")";
            default ->
                local((int) key & 0xffff) + " of workgroup (" + (key >>> 16 & 0xffff) + ", " + (key >>> 32 & 0xffff)
                        + ", " + (key >>> 48) + ")";
        };
    }

    /** Names a compute shader's invocation within its workgroup. */
    String local(int index) {
        int width = workgroup.get(0);
        int height = workgroup.get(1);
        return "invocation (" + index % width + ", " + index / width % height + ", " + index / width / height + ")";
    }
}
