package org.bromo.device.recording;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.descriptors.DescriptorSet;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.jdk.Native;

/** Commands that change a bind point's {@link BindingBlock} block. */
public final class ResourceWrites {
    private ResourceWrites() {}

    /** Begins each primary command buffer, so that nothing of an earlier one can be seen. */
    record Unbind() implements Command {
        @Override
        public void execute(Execution execution) {
            execution.unbindResources();
        }
    }

    public record PushConstants(int stages, int offset, byte[] data) implements Command {
        @Override
        public void execute(Execution execution) {
            if ((stages & VK_SHADER_STAGE_ALL_GRAPHICS) != 0) {
                write(execution.resources(VK_PIPELINE_BIND_POINT_GRAPHICS));
            }
            if ((stages & VK_SHADER_STAGE_COMPUTE_BIT) != 0) {
                write(execution.resources(VK_PIPELINE_BIND_POINT_COMPUTE));
            }
        }

        private void write(long resources) {
            Native.write(data, 0, resources + BindingBlock.PUSH_CONSTANTS + offset, data.length);
        }
    }

    public record BindSet(int bindPoint, int index, DescriptorSet set, int firstDynamic, int[] dynamicOffsets)
            implements Command {
        @Override
        public void execute(Execution execution) {
            long resources = execution.resources(bindPoint);
            Range.write(resources + BindingBlock.SETS + (long) index * Range.BYTES, set.address(), set.bytes());
            long offsets = resources + BindingBlock.DYNAMIC_OFFSETS + (long) Integer.BYTES * firstDynamic;
            Native.write(dynamicOffsets, 0, offsets, dynamicOffsets.length);
        }
    }

    record PushSet(int bindPoint, int index, byte[] descriptors) implements Command {
        @Override
        public void execute(Execution execution) {
            long set = execution.pushedSets(bindPoint).add(descriptors, execution);
            Range.write(
                    execution.resources(bindPoint) + BindingBlock.SETS + (long) index * Range.BYTES,
                    set,
                    descriptors.length);
        }
    }
}
