package org.bromo.tools.bench.scenes;

import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
import static org.lwjgl.vulkan.VK10.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
import static org.lwjgl.vulkan.VK12.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.bromo.tools.bench.scenes.ScenePlan.Buffer;
import org.bromo.tools.bench.scenes.ScenePlan.Descriptors;

/** Adds the steps for acceleration structures to a plan. Each structure is built once when it is made. */
final class Structures {
    private static final int BINDING = 11;
    private static final int FULL_MASK = 0xff << 24;

    private final ScenePlan plan;

    record Structure(int number) {}

    /** An instance of a structure, with its offset into the hit groups and a transform of three rows of four. */
    @SuppressWarnings("ArrayRecordComponent")
    record Instance(Structure of, int hitGroup, double[] transform) {}

    Structures(ScenePlan plan) {
        this.plan = plan;
    }

    /** Makes a buffer that both builds and shaders can read. */
    Buffer input(int[] words) {
        return plan.data(
                ScenePlan.bytes(words),
                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
                        | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT
                        | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
    }

    /** Makes a structure of opaque triangles, whose vertices have so many bytes and begin with their position. */
    Structure triangles(Buffer vertices, int stride, Buffer indices) {
        return new Structure(plan.make("triangles", vertices.number(), stride, indices.number()));
    }

    Structure instances(List<Instance> instances) {
        int[] words = instances.stream()
                .flatMapToInt(each -> IntStream.concat(
                        Arrays.stream(each.transform).mapToInt(TriangleMesh::bits),
                        IntStream.of(FULL_MASK, each.hitGroup, each.of.number, 0)))
                .toArray();
        return new Structure(plan.make("instances", input(words).number()));
    }

    void describe(Descriptors descriptors, Structure structure) {
        plan.make("element", descriptors.number(), BINDING, 0, structure.number);
    }

    /** Records a build and a barrier. */
    void build(Structure structure) {
        plan.command("build", structure.number);
    }
}
