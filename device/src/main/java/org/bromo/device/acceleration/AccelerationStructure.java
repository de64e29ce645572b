package org.bromo.device.acceleration;

import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR;

import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.resources.Buffer;
import org.bromo.device.structs.VkAccelerationStructureCreateInfoKHR;

/**
 * A {@code VkAccelerationStructureKHR}, which only names a part of a buffer. All that a build makes lies in those bytes, so
 * commands and descriptors hold their device address, and check it when they use it.
 */
public final class AccelerationStructure extends VulkanObject {
    /** Vulkan promises this alignment of a structure's device address, and asks it only of the offset in the buffer. */
    public static final int ALIGNMENT = 256;

    private final Buffer buffer;
    private final long offset;
    private final long size;
    private final boolean topLevel;

    public AccelerationStructure(VkAccelerationStructureCreateInfoKHR info) {
        buffer = Handles.get(info.buffer(), Buffer.class);
        offset = info.offset();
        size = buffer.clamp(offset, info.size());
        topLevel = info.type() == VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR;
    }

    public long deviceAddress() {
        return buffer.deviceAddress() + (size == 0 ? 0 : offset);
    }

    /** Returns the place of the structure with a handle, as a command keeps it. */
    public static StructurePlace placeOf(long handle) {
        AccelerationStructure structure = Handles.get(handle, AccelerationStructure.class);
        return new StructurePlace(structure.deviceAddress(), structure.size, structure.topLevel);
    }
}
