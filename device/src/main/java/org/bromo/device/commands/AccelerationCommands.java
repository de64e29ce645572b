package org.bromo.device.commands;

import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_ACCELERATION_STRUCTURE_COMPATIBILITY_COMPATIBLE_KHR;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_ACCELERATION_STRUCTURE_COMPATIBILITY_INCOMPATIBLE_KHR;
import static org.lwjgl.vulkan.VK10.VK_ERROR_FEATURE_NOT_PRESENT;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.acceleration.AccelerationStructure;
import org.bromo.device.acceleration.StructureBuild;
import org.bromo.device.acceleration.StructureBuilds;
import org.bromo.device.acceleration.StructureCopies;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.logical.Device;
import org.bromo.device.query.QueryPool;
import org.bromo.device.queue.Note;
import org.bromo.device.recording.CommandBuffer;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkAccelerationStructureBuildGeometryInfoKHR;
import org.bromo.device.structs.VkAccelerationStructureBuildRangeInfoKHR;
import org.bromo.device.structs.VkAccelerationStructureBuildSizesInfoKHR;
import org.bromo.device.structs.VkAccelerationStructureCreateInfoKHR;
import org.bromo.device.structs.VkAccelerationStructureDeviceAddressInfoKHR;
import org.bromo.device.structs.VkAccelerationStructureVersionInfoKHR;
import org.bromo.device.structs.VkCopyAccelerationStructureInfoKHR;
import org.bromo.device.structs.VkCopyAccelerationStructureToMemoryInfoKHR;
import org.bromo.device.structs.VkCopyMemoryToAccelerationStructureInfoKHR;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** The commands for acceleration structures (Vulkan, "Acceleration Structures"). */
@SuppressWarnings("DoNotCallSuggester")
public final class AccelerationCommands {
    private AccelerationCommands() {}

    public static void vkCreateAccelerationStructureKHR(
            Device device, VkAccelerationStructureCreateInfoKHR info, long allocator, long pStructure) {
        Handles.publish(new AccelerationStructure(info), pStructure);
    }

    public static void vkDestroyAccelerationStructureKHR(
            Device device, @Nullable AccelerationStructure structure, long allocator) {
        VulkanObject.destroyIfAny(structure);
    }

    public static long vkGetAccelerationStructureDeviceAddressKHR(
            Device device, VkAccelerationStructureDeviceAddressInfoKHR info) {
        return Handles.get(info.accelerationStructure(), AccelerationStructure.class)
                .deviceAddress();
    }

    public static void vkGetAccelerationStructureBuildSizesKHR(
            Device device,
            int buildType,
            VkAccelerationStructureBuildGeometryInfoKHR info,
            long pMaxPrimitiveCounts,
            VkAccelerationStructureBuildSizesInfoKHR sizes) {
        sizes.accelerationStructureSize(
                StructureBuild.mostBytes(info, Struct.ints(pMaxPrimitiveCounts, info.geometryCount())));
        sizes.buildScratchSize(StructureBuild.SCRATCH_BYTES);
        sizes.updateScratchSize(StructureBuild.SCRATCH_BYTES);
    }

    public static void vkGetDeviceAccelerationStructureCompatibilityKHR(
            Device device, VkAccelerationStructureVersionInfoKHR info, long pCompatibility) {
        Native.putInt(
                pCompatibility,
                StructureCopies.isCompatible(info.pVersionData())
                        ? VK_ACCELERATION_STRUCTURE_COMPATIBILITY_COMPATIBLE_KHR
                        : VK_ACCELERATION_STRUCTURE_COMPATIBILITY_INCOMPATIBLE_KHR);
    }

    public static void vkCmdBuildAccelerationStructuresKHR(
            CommandBuffer commands, int count, VkAccelerationStructureBuildGeometryInfoKHR infos, long ppRanges) {
        List<StructureBuild> builds = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            long ranges = perGeometry(infos.at(i), ppRanges, i);
            builds.add(StructureBuild.direct(infos.at(i), new VkAccelerationStructureBuildRangeInfoKHR(ranges)));
        }
        begin(commands, "vkCmdBuildAccelerationStructuresKHR");
        commands.add(new StructureBuilds(builds));
    }

    public static void vkCmdBuildAccelerationStructuresIndirectKHR(
            CommandBuffer commands,
            int count,
            VkAccelerationStructureBuildGeometryInfoKHR infos,
            long pAddresses,
            long pStrides,
            long ppMaxPrimitiveCounts) {
        List<StructureBuild> builds = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            builds.add(StructureBuild.indirect(
                    infos.at(i),
                    Native.getLong(pAddresses + (long) Long.BYTES * i),
                    Native.getInt(pStrides + (long) Integer.BYTES * i),
                    Struct.ints(
                            perGeometry(infos.at(i), ppMaxPrimitiveCounts, i),
                            infos.at(i).geometryCount())));
        }
        begin(commands, "vkCmdBuildAccelerationStructuresIndirectKHR");
        commands.add(new StructureBuilds(builds));
    }

    /** Returns one build's array with an element for each geometry, from an array of pointers. */
    private static long perGeometry(VkAccelerationStructureBuildGeometryInfoKHR info, long pointers, int build) {
        long array = pointers == 0 ? 0 : Native.getLong(pointers + (long) Long.BYTES * build);
        if (array == 0 && info.geometryCount() != 0) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the pointer to the ranges of build " + build + " is null");
        }
        return array;
    }

    public static void vkCmdCopyAccelerationStructureKHR(
            CommandBuffer commands, VkCopyAccelerationStructureInfoKHR info) {
        begin(commands, "vkCmdCopyAccelerationStructureKHR");
        commands.add(new StructureCopies.Copy(
                AccelerationStructure.placeOf(info.src()), AccelerationStructure.placeOf(info.dst())));
    }

    public static void vkCmdCopyAccelerationStructureToMemoryKHR(
            CommandBuffer commands, VkCopyAccelerationStructureToMemoryInfoKHR info) {
        begin(commands, "vkCmdCopyAccelerationStructureToMemoryKHR");
        commands.add(new StructureCopies.Serialize(
                AccelerationStructure.placeOf(info.src()), info.dst().deviceAddress()));
    }

    public static void vkCmdCopyMemoryToAccelerationStructureKHR(
            CommandBuffer commands, VkCopyMemoryToAccelerationStructureInfoKHR info) {
        begin(commands, "vkCmdCopyMemoryToAccelerationStructureKHR");
        commands.add(
                new StructureCopies.Deserialize(info.src().deviceAddress(), AccelerationStructure.placeOf(info.dst())));
    }

    public static void vkCmdWriteAccelerationStructuresPropertiesKHR(
            CommandBuffer commands, int count, long pStructures, int queryType, QueryPool pool, int first) {
        begin(commands, "vkCmdWriteAccelerationStructuresPropertiesKHR");
        for (int i = 0; i < count; i++) {
            long structure = Native.getLong(pStructures + (long) Long.BYTES * i);
            commands.add(new StructureCopies.Measure(
                    AccelerationStructure.placeOf(structure), new QueryPool.Range(pool, first + i, 1)));
        }
    }

    private static void begin(CommandBuffer commands, String name) {
        commands.useDeviceAddresses();
        if (Note.ARE_RECORDED) {
            commands.add(new Note.StructureCommand(name));
        }
    }

    public static void vkBuildAccelerationStructuresKHR(
            Device device, long operation, int count, long pInfos, long ppRanges) {
        throw noHostCommands();
    }

    public static void vkCopyAccelerationStructureKHR(Device device, long operation, long pInfo) {
        throw noHostCommands();
    }

    public static void vkCopyAccelerationStructureToMemoryKHR(Device device, long operation, long pInfo) {
        throw noHostCommands();
    }

    public static void vkCopyMemoryToAccelerationStructureKHR(Device device, long operation, long pInfo) {
        throw noHostCommands();
    }

    public static void vkWriteAccelerationStructuresPropertiesKHR(
            Device device, int count, long pStructures, int queryType, long size, long pData, long stride) {
        throw noHostCommands();
    }

    private static VulkanException noHostCommands() {
        return new VulkanException(
                VK_ERROR_FEATURE_NOT_PRESENT, "Bromo does not support accelerationStructureHostCommands");
    }
}
