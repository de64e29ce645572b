package org.bromo.device.acceleration;

import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.acceleration.GeometryInput.Part;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.queue.BindPoint;
import org.bromo.device.queue.Execution;
import org.bromo.device.structs.VkAccelerationStructureBuildGeometryInfoKHR;
import org.bromo.device.structs.VkAccelerationStructureBuildRangeInfoKHR;
import org.bromo.device.structs.VkAccelerationStructureGeometryKHR;
import org.bromo.pipeline.rays.StructureLayout;
import org.bromo.rasterizer.acceleration.DeviceBytes;
import org.bromo.rasterizer.acceleration.Geometry;
import org.bromo.rasterizer.acceleration.StructureBuilder;
import org.jspecify.annotations.Nullable;

/** A recorded {@code VkAccelerationStructureBuildGeometryInfoKHR}, with its ranges. */
public final class StructureBuild {
    /** A build keeps its scratch in the renderer. It asks for some all the same, since no buffer may be empty. */
    public static final int SCRATCH_BYTES = 256;

    final int kind;
    final StructurePlace destination;

    /** The structure to update, or null for a new one. */
    final @Nullable StructurePlace source;

    private final List<GeometryInput> inputs = new ArrayList<>();

    /** The range of each geometry. In an indirect build it only has the most primitives that there may be. */
    private final List<Part> parts = new ArrayList<>();

    private final @Nullable IndirectRanges indirect;

    /** The place in device memory of an indirect build's ranges. */
    private record IndirectRanges(long address, long stride) {}

    private StructureBuild(VkAccelerationStructureBuildGeometryInfoKHR info, @Nullable IndirectRanges indirect) {
        this.indirect = indirect;
        kind = kindOf(info);
        destination = AccelerationStructure.placeOf(info.dstAccelerationStructure());
        source = info.mode() == VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR
                ? AccelerationStructure.placeOf(info.srcAccelerationStructure())
                : null;
        for (int i = 0; i < info.geometryCount(); i++) {
            inputs.add(GeometryInput.of(geometry(info, i)));
        }
    }

    public static StructureBuild direct(
            VkAccelerationStructureBuildGeometryInfoKHR info, VkAccelerationStructureBuildRangeInfoKHR ranges) {
        StructureBuild build = new StructureBuild(info, null);
        for (int i = 0; i < info.geometryCount(); i++) {
            build.parts.add(Part.of(ranges.at(i)));
        }
        return build.checked();
    }

    public static StructureBuild indirect(
            VkAccelerationStructureBuildGeometryInfoKHR info, long address, int stride, int[] mostPrimitives) {
        StructureBuild build = new StructureBuild(info, new IndirectRanges(address, Integer.toUnsignedLong(stride)));
        for (int i = 0; i < info.geometryCount(); i++) {
            build.parts.add(new Part(Integer.toUnsignedLong(mostPrimitives[i]), 0, 0, 0));
        }
        return build.checked();
    }

    private StructureBuild checked() {
        requireRoom(source == null);
        return this;
    }

    /** Refuses far too many primitives. An update may have more than its compacted destination has bytes. */
    void requireRoom(boolean isNew) {
        long count = 0;
        for (Part part : parts) {
            count += part.count();
        }
        // An inactive primitive takes no room, but a new tree needs time and scratch for it.
        if (count > DeviceLimits.STRUCTURE_PRIMITIVES || (isNew && count > destination.size())) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    "an acceleration structure has " + destination.size() + " bytes, and " + count + " primitives need "
                            + StructureBuilder.mostBytes(kind, count));
        }
    }

    /** Returns the size of a structure that is enough for geometries with so many primitives each. */
    public static long mostBytes(VkAccelerationStructureBuildGeometryInfoKHR info, int[] mostPrimitives) {
        long count = 0;
        for (int most : mostPrimitives) {
            count += Integer.toUnsignedLong(most);
        }
        return StructureBuilder.mostBytes(kindOf(info), count);
    }

    private static int kindOf(VkAccelerationStructureBuildGeometryInfoKHR info) {
        if (info.geometryCount() == 0) {
            boolean top = info.type() == VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR;
            return top ? StructureLayout.INSTANCES : StructureLayout.TRIANGLES;
        }
        int kind = GeometryInput.kindOf(geometry(info, 0));
        for (int i = 1; i < info.geometryCount(); i++) {
            if (GeometryInput.kindOf(geometry(info, i)) != kind) {
                throw new VulkanException(VK_ERROR_UNKNOWN, "the geometries of one structure must have one type");
            }
        }
        return kind;
    }

    private static VkAccelerationStructureGeometryKHR geometry(
            VkAccelerationStructureBuildGeometryInfoKHR info, int index) {
        if (!info.pGeometries().isNull()) {
            return info.pGeometries(index);
        }
        if (info.ppGeometries() == 0 || info.ppGeometries(index) == 0) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the pointer to geometry " + index + " is null");
        }
        return new VkAccelerationStructureGeometryKHR(info.ppGeometries(index));
    }

    /** Finds the geometries in memory as it is now. */
    List<Geometry> resolve(Execution execution) {
        List<Geometry> geometries = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            Part part = indirect == null ? parts.get(i) : readPart(execution, indirect, i);
            geometries.add(inputs.get(i).resolve(part, execution.bindingBlock(BindPoint.COMPUTE)));
        }
        return geometries;
    }

    private Part readPart(Execution execution, IndirectRanges ranges, int index) {
        DeviceBytes bytes = StructurePlace.bytesAt(execution, ranges.address + index * ranges.stride);
        if (bytes.size() < VkAccelerationStructureBuildRangeInfoKHR.SIZE) {
            execution.observer().structureFault("the range of geometry " + index + " lies in no live allocation");
            return new Part(0, 0, 0, 0);
        }
        Part part = Part.of(new VkAccelerationStructureBuildRangeInfoKHR(bytes.address()));
        long most = parts.get(index).count();
        if (part.count() > most) {
            execution
                    .observer()
                    .structureFault(
                            "geometry " + index + " has " + part.count() + " of at most " + most + " primitives");
        }
        return new Part(Math.min(part.count(), most), part.offset(), part.firstVertex(), part.transformOffset());
    }
}
