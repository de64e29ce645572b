package org.bromo.device.acceleration;

import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_GEOMETRY_OPAQUE_BIT_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_GEOMETRY_TYPE_AABBS_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_GEOMETRY_TYPE_INSTANCES_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_GEOMETRY_TYPE_TRIANGLES_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_INDEX_TYPE_NONE_KHR;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;
import static org.lwjgl.vulkan.VK10.VK_INDEX_TYPE_UINT16;
import static org.lwjgl.vulkan.VK10.VK_INDEX_TYPE_UINT32;

import org.bromo.device.handles.VulkanException;
import org.bromo.device.structs.VkAccelerationStructureBuildRangeInfoKHR;
import org.bromo.device.structs.VkAccelerationStructureGeometryDataKHR;
import org.bromo.device.structs.VkAccelerationStructureGeometryKHR;
import org.bromo.device.structs.VkAccelerationStructureGeometryTrianglesDataKHR;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.FormatFeatures;
import org.bromo.pipeline.rays.StructureLayout;
import org.bromo.rasterizer.acceleration.BoxGeometry;
import org.bromo.rasterizer.acceleration.DeviceBytes;
import org.bromo.rasterizer.acceleration.Geometry;
import org.bromo.rasterizer.acceleration.InstanceGeometry;
import org.bromo.rasterizer.acceleration.TriangleGeometry;

/** A recorded {@code VkAccelerationStructureGeometryKHR}. Its device addresses are looked up when the build runs. */
sealed interface GeometryInput {
    /** The last argument is that of {@link DeviceBytes#at}. */
    Geometry resolve(Part part, long bindings);

    /** A {@code VkAccelerationStructureBuildRangeInfoKHR}. */
    record Part(long count, long offset, long firstVertex, long transformOffset) {
        static Part of(VkAccelerationStructureBuildRangeInfoKHR range) {
            return new Part(
                    Integer.toUnsignedLong(range.primitiveCount()),
                    Integer.toUnsignedLong(range.primitiveOffset()),
                    Integer.toUnsignedLong(range.firstVertex()),
                    Integer.toUnsignedLong(range.transformOffset()));
        }
    }

    /** Returns the {@link StructureLayout#KIND} of a structure with such a geometry. */
    static int kindOf(VkAccelerationStructureGeometryKHR geometry) {
        return switch (geometry.geometryType()) {
            case VK_GEOMETRY_TYPE_TRIANGLES_KHR -> StructureLayout.TRIANGLES;
            case VK_GEOMETRY_TYPE_AABBS_KHR -> StructureLayout.BOXES;
            case VK_GEOMETRY_TYPE_INSTANCES_KHR -> StructureLayout.INSTANCES;
            default -> throw refusal("geometry type " + geometry.geometryType());
        };
    }

    static GeometryInput of(VkAccelerationStructureGeometryKHR geometry) {
        boolean opaque = (geometry.flags() & VK_GEOMETRY_OPAQUE_BIT_KHR) != 0;
        VkAccelerationStructureGeometryDataKHR data = geometry.geometry();
        return switch (kindOf(geometry)) {
            case StructureLayout.TRIANGLES -> Triangles.of(opaque, data.triangles());
            case StructureLayout.BOXES ->
                new Boxes(
                        opaque,
                        data.aabbs().data().deviceAddress(),
                        data.aabbs().stride() & 0xffffffffL);
            default ->
                new Instances(
                        data.instances().data().deviceAddress(),
                        data.instances().arrayOfPointers());
        };
    }

    private static VulkanException refusal(String what) {
        return new VulkanException(VK_ERROR_UNKNOWN, "Bromo cannot build an acceleration structure from " + what);
    }

    /** A geometry without indices has an {@code indexBytes} of zero. */
    record Triangles(
            boolean opaque,
            Format format,
            long vertices,
            long stride,
            long maxVertex,
            long indices,
            int indexBytes,
            long transform)
            implements GeometryInput {
        static Triangles of(boolean opaque, VkAccelerationStructureGeometryTrianglesDataKHR data) {
            Format format = Format.of(data.vertexFormat());
            if (format == null || !FormatFeatures.isPosition(format)) {
                throw refusal("vertices of format " + (format == null ? data.vertexFormat() : format));
            }
            int indexBytes =
                    switch (data.indexType()) {
                        case VK_INDEX_TYPE_NONE_KHR -> 0;
                        case VK_INDEX_TYPE_UINT16 -> Short.BYTES;
                        case VK_INDEX_TYPE_UINT32 -> Integer.BYTES;
                        default -> throw refusal("indices of type " + data.indexType());
                    };
            return new Triangles(
                    opaque,
                    format,
                    data.vertexData().deviceAddress(),
                    data.vertexStride() & 0xffffffffL,
                    Integer.toUnsignedLong(data.maxVertex()),
                    data.indexData().deviceAddress(),
                    indexBytes,
                    data.transformData().deviceAddress());
        }

        @Override
        public Geometry resolve(Part part, long bindings) {
            boolean indexed = indexBytes != 0;
            DeviceBytes positions = DeviceBytes.at(bindings, indexed ? vertices : vertices + part.offset);
            return new TriangleGeometry(
                    (int) part.count,
                    opaque,
                    new TriangleGeometry.Vertices(positions, format, stride, part.firstVertex, maxVertex),
                    indexed
                            ? new TriangleGeometry.Indices(DeviceBytes.at(bindings, indices + part.offset), indexBytes)
                            : null,
                    transform == 0 ? null : DeviceBytes.at(bindings, transform + part.transformOffset));
        }
    }

    record Boxes(boolean opaque, long boxes, long stride) implements GeometryInput {
        @Override
        public Geometry resolve(Part part, long bindings) {
            return new BoxGeometry((int) part.count, opaque, DeviceBytes.at(bindings, boxes + part.offset), stride);
        }
    }

    record Instances(long instances, boolean ofPointers) implements GeometryInput {
        @Override
        public Geometry resolve(Part part, long bindings) {
            DeviceBytes bytes = DeviceBytes.at(bindings, instances + part.offset);
            return new InstanceGeometry((int) part.count, bytes, ofPointers, bindings);
        }
    }
}
