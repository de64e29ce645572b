package org.bromo.pipeline.abi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a mesh shader makes, and where it leaves that in each workgroup's shared memory.
 *
 * @param corners 1 for points, 2 for lines and 3 for triangles
 * @param vertexOutputs the place of each word of the {@link VertexRecord} that the shader writes for each vertex
 * @param primitiveOutputs the same for the words that it writes for each primitive
 * @param indices the place of each primitive's first corner, which the others follow, or null if the shader writes none
 * @param culled the place of the flag that drops a primitive, or null
 * @param payloadBytes how much of its task's payload the shader may read
 */
public record MeshLayout(
        int corners,
        int maxVertices,
        int maxPrimitives,
        Map<Integer, OutputPlace> vertexOutputs,
        Map<Integer, OutputPlace> primitiveOutputs,
        @Nullable OutputPlace indices,
        @Nullable OutputPlace culled,
        int payloadBytes) {
    /** The most vertices, and also the most primitives, that a workgroup can make. */
    public static final int MAX_OUTPUTS = 256;

    /** The most workgroups that a draw or a task can start along one axis. */
    public static final int MAX_WORKGROUPS_AN_AXIS = 65535;

    public static final int MAX_WORKGROUPS = 1 << 22;

    /** Returns how many workgroups three unsigned counts start. Counts past a limit start none. */
    public static int workgroups(int x, int y, int z) {
        long all = (long) x * y * z;
        return Integer.compareUnsigned(x | y | z, MAX_WORKGROUPS_AN_AXIS) > 0 || all > MAX_WORKGROUPS ? 0 : (int) all;
    }
}
