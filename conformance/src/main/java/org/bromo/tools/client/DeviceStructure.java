package org.bromo.tools.client;

import static org.lwjgl.vulkan.KHRAccelerationStructure.*;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R32G32B32_SFLOAT;

import java.nio.FloatBuffer;
import java.util.List;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.KHRAccelerationStructure;
import org.lwjgl.vulkan.KHRRayTracingPositionFetch;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkAccelerationStructureBuildGeometryInfoKHR;
import org.lwjgl.vulkan.VkAccelerationStructureBuildRangeInfoKHR;
import org.lwjgl.vulkan.VkAccelerationStructureBuildSizesInfoKHR;
import org.lwjgl.vulkan.VkAccelerationStructureCreateInfoKHR;
import org.lwjgl.vulkan.VkAccelerationStructureDeviceAddressInfoKHR;
import org.lwjgl.vulkan.VkAccelerationStructureGeometryKHR;
import org.lwjgl.vulkan.VkAccelerationStructureInstanceKHR;

/** An acceleration structure that has been built on a device. */
public record DeviceStructure(long handle, long deviceAddress) {
    private static final int INPUT = VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
    private static final int VERTEX_BYTES = 3 * Float.BYTES;

    /** The stack of a build needs this much for each geometry, and a few times that for itself. */
    private static final int STACK_BYTES = 256;

    /** Triangles of three corners, or boxes of two. Each corner has three coordinates. */
    public record Geometry(boolean boxes, int flags, FloatBuffer coordinates) {
        public int coordinatesEach() {
            return boxes ? 6 : 9;
        }

        public int count() {
            return coordinates.limit() / coordinatesEach();
        }
    }

    /** Where and how an instance shows its structure. The transform has three rows of four numbers. */
    public record Placement(FloatBuffer transform, int customIndex, int mask, int recordOffset, int flags) {}

    public record Instance(DeviceStructure structure, Placement placement) {}

    public static DeviceStructure bottom(LogicalDevice device, List<Geometry> geometries) {
        try (MemoryStack stack = stackFor(geometries.size())) {
            int bytes = geometries.stream()
                    .mapToInt(each -> Float.BYTES * each.coordinates.limit())
                    .sum();
            HostBuffer input = HostBuffer.withAddress(device, bytes, INPUT);
            long address = input.deviceAddress(device);
            FloatBuffer coordinates = input.bytes().asFloatBuffer();
            var infos = VkAccelerationStructureGeometryKHR.calloc(geometries.size(), stack);
            for (int i = 0; i < geometries.size(); i++) {
                describe(infos.get(i), geometries.get(i), address + (long) Float.BYTES * coordinates.position());
                coordinates.put(geometries.get(i).coordinates.duplicate());
            }
            int[] counts = geometries.stream().mapToInt(Geometry::count).toArray();
            return build(device, stack, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, infos, counts);
        }
    }

    private static MemoryStack stackFor(int geometries) {
        return MemoryStack.create((geometries + 8) * STACK_BYTES).push();
    }

    private static void describe(VkAccelerationStructureGeometryKHR info, Geometry geometry, long address) {
        info.sType$Default().flags(geometry.flags);
        if (geometry.boxes) {
            info.geometryType(VK_GEOMETRY_TYPE_AABBS_KHR);
            info.geometry()
                    .aabbs()
                    .sType$Default()
                    .stride(2 * VERTEX_BYTES)
                    .data()
                    .deviceAddress(address);
            return;
        }
        info.geometryType(VK_GEOMETRY_TYPE_TRIANGLES_KHR);
        info.geometry()
                .triangles()
                .sType$Default()
                .vertexFormat(VK_FORMAT_R32G32B32_SFLOAT)
                .vertexStride(VERTEX_BYTES)
                .maxVertex(3 * geometry.count() - 1)
                .indexType(VK_INDEX_TYPE_NONE_KHR)
                .vertexData()
                .deviceAddress(address);
    }

    public static DeviceStructure top(LogicalDevice device, List<Instance> instances) {
        int size = VkAccelerationStructureInstanceKHR.SIZEOF;
        HostBuffer input = HostBuffer.withAddress(device, (long) size * instances.size(), INPUT);
        for (int i = 0; i < instances.size(); i++) {
            Placement placement = instances.get(i).placement;
            VkAccelerationStructureInstanceKHR.create(MemoryUtil.memAddress(input.bytes(), i * size))
                    .instanceCustomIndex(placement.customIndex)
                    .mask(placement.mask)
                    .instanceShaderBindingTableRecordOffset(placement.recordOffset)
                    .flags(placement.flags)
                    .accelerationStructureReference(instances.get(i).structure.deviceAddress)
                    .transform()
                    .matrix()
                    .put(placement.transform.duplicate());
        }
        try (MemoryStack stack = stackFor(1)) {
            var info = VkAccelerationStructureGeometryKHR.calloc(1, stack)
                    .sType$Default()
                    .geometryType(VK_GEOMETRY_TYPE_INSTANCES_KHR);
            info.geometry().instances().sType$Default().data().deviceAddress(input.deviceAddress(device));
            return build(
                    device, stack, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, info, new int[] {instances.size()});
        }
    }

    /** Builds a structure, whose vertices shaders may fetch if the device has that extension enabled. */
    private static DeviceStructure build(
            LogicalDevice device,
            MemoryStack stack,
            int type,
            VkAccelerationStructureGeometryKHR.Buffer geometries,
            int[] counts) {
        var info = VkAccelerationStructureBuildGeometryInfoKHR.calloc(1, stack)
                .sType$Default()
                .type(type)
                .geometryCount(counts.length)
                .pGeometries(geometries);
        if (device.handle().getCapabilities().VK_KHR_ray_tracing_position_fetch) {
            info.flags(KHRRayTracingPositionFetch.VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_DATA_ACCESS_BIT_KHR);
        }
        var sizes = VkAccelerationStructureBuildSizesInfoKHR.calloc(stack).sType$Default();
        vkGetAccelerationStructureBuildSizesKHR(
                device.handle(), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, info.get(0), counts, sizes);
        HostBuffer storage = HostBuffer.withAddress(
                device, sizes.accelerationStructureSize(), VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR);
        long handle = device.create(
                KHRAccelerationStructure::vkCreateAccelerationStructureKHR,
                VkAccelerationStructureCreateInfoKHR.calloc(stack)
                        .sType$Default()
                        .buffer(storage.handle())
                        .size(sizes.accelerationStructureSize())
                        .type(type),
                KHRAccelerationStructure::vkDestroyAccelerationStructureKHR);
        HostBuffer scratch =
                HostBuffer.withAddress(device, sizes.buildScratchSize(), VK10.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
        info.dstAccelerationStructure(handle).scratchData().deviceAddress(scratch.deviceAddress(device));
        var ranges = VkAccelerationStructureBuildRangeInfoKHR.calloc(counts.length, stack);
        for (int i = 0; i < counts.length; i++) {
            ranges.get(i).primitiveCount(counts[i]);
        }
        device.run(commands -> vkCmdBuildAccelerationStructuresKHR(commands, info, stack.pointers(ranges)));
        var address = VkAccelerationStructureDeviceAddressInfoKHR.calloc(stack)
                .sType$Default()
                .accelerationStructure(handle);
        return new DeviceStructure(handle, vkGetAccelerationStructureDeviceAddressKHR(device.handle(), address));
    }
}
