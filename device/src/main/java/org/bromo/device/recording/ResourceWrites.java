package org.bromo.device.recording;

import static org.lwjgl.vulkan.VK10.*;
import static org.lwjgl.vulkan.VK14.*;

import org.bromo.device.descriptors.DescriptorSet;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.queue.BindPoint;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.jdk.Native;

/** The commands that write descriptor sets and push constants to a bind point's {@link BindingBlock}. */
public final class ResourceWrites {
    private ResourceWrites() {}

    /** Refuses the command unless the range lies inside the push constants. */
    public static void checkPushRange(int offset, int size) {
        if (offset < 0 || size < 0 || offset > BindingBlock.MAX_PUSH_CONSTANT_BYTES - size) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN, "maxPushConstantsSize is " + BindingBlock.MAX_PUSH_CONSTANT_BYTES);
        }
    }

    /**
     * Clears all bindings at the start of each primary command buffer, so that nothing of an earlier one can be seen.
     */
    record Unbind() implements Command {
        @Override
        public void execute(Execution execution) {
            execution.unbindResources();
        }
    }

    public record PushConstants(int stages, int offset, byte[] data) implements Command {
        @Override
        public void execute(Execution execution) {
            for (int i = 0; i < BindPoint.COUNT; i++) {
                BindPoint bindPoint = BindPoint.at(i);
                if (bindPoint.hasAnyOf(stages)) {
                    long constants = execution.bindingBlock(bindPoint) + BindingBlock.PUSH_CONSTANTS;
                    Native.write(data, 0, constants + offset, data.length);
                }
            }
        }
    }

    public record BindSet(BindPoint bindPoint, int index, DescriptorSet set, int[] dynamicOffsets) implements Command {
        @Override
        public void execute(Execution execution) {
            long bindings = execution.bindingBlock(bindPoint);
            Range.write(bindings + BindingBlock.SETS + (long) index * Range.BYTES, set.address(), set.bytes());
            Native.write(dynamicOffsets, 0, bindings + BindingBlock.dynamicOffsets(index), dynamicOffsets.length);
        }
    }

    /** Shaders check the device address as they would any other, so the command holds no memory. */
    record BindSetInBuffer(BindPoint bindPoint, int index, long deviceAddress) implements Command {
        @Override
        public void execute(Execution execution) {
            Range.write(
                    execution.bindingBlock(bindPoint) + BindingBlock.SETS + (long) index * Range.BYTES,
                    deviceAddress,
                    0);
        }
    }

    record PushSet(BindPoint bindPoint, int index, byte[] descriptors) implements Command {
        @Override
        public void execute(Execution execution) {
            long set = execution.pushedSets(bindPoint).add(descriptors, execution);
            Range.write(
                    execution.bindingBlock(bindPoint) + BindingBlock.SETS + (long) index * Range.BYTES,
                    set,
                    descriptors.length);
        }
    }
}
