package org.bromo.pipeline.abi;

import java.util.List;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;

/** The ports of ray tracing shaders, apart from each lane's {@link RayInput}s. */
public final class RayPorts {
    /** The size of a shader group's handle, which begins each record of a shader binding table. */
    public static final int HANDLE_BYTES = 32;

    // These are the values of VERDICT, and the results of a report.
    public static final int IGNORED = 0;
    public static final int ACCEPTED = 1;
    public static final int TERMINATED = 2;

    private static final int ROW_BITS = 20;
    private static final PortAllocator PORTS = Ports.spare();

    public static final List<Port> LAUNCH_SIZE = PORTS.uniforms("launchSize", Type.I32, 3);

    /** The address of the worker's call stack, which holds all payloads, callable data and hit attributes. */
    public static final Port STACK = PORTS.uniform("stack", Type.I64);

    public static final Port STACK_BYTES = PORTS.uniform("stackBytes", Type.I32);

    /** The offset in the stack of the batch's frames, which lie side by side in the order of the lanes. */
    public static final Port FRAMES = PORTS.uniform("frames", Type.I32);

    /** The address of the shader binding table of the shader's stage. */
    public static final Port TABLE = PORTS.uniform("table", Type.I64);

    public static final Port TABLE_BYTES = PORTS.uniform("tableBytes", Type.I32);

    /** The output in which an any-hit shader judges its hit. A shader without it accepts every hit. */
    public static final Port VERDICT = PORTS.varying("verdict", Type.I32);

    private RayPorts() {}

    /** Returns the value of {@link RayInput#LAUNCH_ROW}. */
    public static int row(int y, int z) {
        return z << ROW_BITS | y;
    }

    /** Names an invocation in a message, given its row in the upper half of the key and its x in the lower. */
    public static String launchName(long key) {
        long row = key >>> Integer.SIZE;
        return "launch (" + (int) key + ", " + row % (1 << ROW_BITS) + ", " + (row >>> ROW_BITS) + ")";
    }
}
