package org.bromo.device.acceleration;

import static org.lwjgl.vulkan.VK10.VK_ERROR_DEVICE_LOST;

import org.bromo.device.handles.VulkanException;
import org.bromo.device.queue.BindPoint;
import org.bromo.device.queue.Execution;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.rays.StructureLayout;
import org.bromo.rasterizer.acceleration.BuiltStructure;
import org.bromo.rasterizer.acceleration.DeviceBytes;
import org.bromo.rasterizer.acceleration.StructureBuilder;
import org.jspecify.annotations.Nullable;

/** The bytes of an {@link AccelerationStructure}, by their device address. */
public record StructurePlace(long deviceAddress, long size, boolean topLevel) {
    /** Returns the bytes from any device address to the end of its allocation. */
    static DeviceBytes bytesAt(Execution execution, long deviceAddress) {
        return DeviceBytes.at(execution.bindingBlock(BindPoint.COMPUTE), deviceAddress);
    }

    DeviceBytes bytes(Execution execution) {
        return bytesAt(execution, deviceAddress).first(size);
    }

    /** Returns the structure that lies here. If there is none, it tells the sanitizer and returns null. */
    @Nullable
    BuiltStructure built(Execution execution) {
        BuiltStructure structure = BuiltStructure.at(bytes(execution));
        if (structure == null) {
            execution.observer().structureFault("the source holds no acceleration structure that has been built");
        }
        return structure;
    }

    /** Loses the device if a structure of some size does not fit here, as no later ray could be right. */
    void requireRoom(Execution execution, long needed) {
        long room = bytes(execution).size();
        if (needed > room) {
            throw new VulkanException(
                    VK_ERROR_DEVICE_LOST,
                    room == 0 && size > 0
                            ? "the memory of an acceleration structure has been freed"
                            : "an acceleration structure has " + room + " bytes, and needs " + needed);
        }
    }

    /** Copies a structure here, and returns the copy. Without a structure it leaves an empty one, and returns null. */
    @Nullable
    BuiltStructure receive(Execution execution, @Nullable BuiltStructure source) {
        DeviceBytes to = bytes(execution);
        if (source == null) {
            StructureBuilder.clear(topLevel ? StructureLayout.INSTANCES : StructureLayout.TRIANGLES, to);
            return null;
        }
        requireRoom(execution, source.size());
        if (to.address() != source.address()) {
            Native.copy(source.address(), to.address(), source.size());
        }
        return new BuiltStructure(to.address(), source.size(), source.kind(), source.nodes());
    }
}
