package org.bromo.device.recording;

import org.bromo.device.queue.BindPoint;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkDispatchIndirectCommand;
import org.bromo.device.structs.VkDrawIndexedIndirectCommand;
import org.bromo.device.structs.VkDrawIndirectCommand;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Draw;

/** Draws and dispatches, as commands for the queue. */
public final class Draws {
    private Draws() {}

    public record Direct(Draw draw) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.draw(draw);
        }
    }

    /**
     * Draws whose parameters are in a buffer. A draw whose parameters lie beyond the buffer's end is dropped.
     *
     * @param bound a draw that has the state and the buffers, but no counts
     * @param countAddress the address of the number of draws, or 0 if there are {@code maxCount}
     */
    public record Indirect(Draw bound, BufferRange parameters, long stride, long countAddress, long maxCount)
            implements Command {
        @Override
        public void execute(Execution execution) {
            long count = maxCount;
            if (countAddress != 0) {
                execution.parametersRead(BindPoint.GRAPHICS, countAddress, Integer.BYTES);
                count = Math.min(count, Integer.toUnsignedLong(Native.getInt(countAddress)));
            }
            int size = isOfWorkgroups()
                    ? VkDispatchIndirectCommand.SIZE
                    : bound.indices() != null ? VkDrawIndexedIndirectCommand.SIZE : VkDrawIndirectCommand.SIZE;
            count = parameters.elements(size, stride, count);
            for (long i = 0; i < count; i++) {
                execution.poll(bound.state().shaders().lastBeforeRasterization());
                execution.parametersRead(BindPoint.GRAPHICS, parameters.address() + i * stride, size);
                execution.draw(read(parameters.address() + i * stride, (int) i));
            }
        }

        /** A mesh draw's parameters are laid out as those of a dispatch. */
        private boolean isOfWorkgroups() {
            return bound.state().shaders().has(Stage.MESH);
        }

        private Draw read(long address, int index) {
            if (isOfWorkgroups()) {
                int[] counts = Struct.ints(address, 3);
                return Draw.ofWorkgroups(bound.state(), counts[0], counts[1], counts[2], index);
            }
            if (bound.indices() == null) {
                VkDrawIndirectCommand draw = new VkDrawIndirectCommand(address);
                return with(
                        draw.firstVertex(), draw.vertexCount(), 0, draw.firstInstance(), draw.instanceCount(), index);
            }
            VkDrawIndexedIndirectCommand draw = new VkDrawIndexedIndirectCommand(address);
            return with(
                    draw.firstIndex(),
                    draw.indexCount(),
                    draw.vertexOffset(),
                    draw.firstInstance(),
                    draw.instanceCount(),
                    index);
        }

        private Draw with(int first, int count, int offset, int firstInstance, int instances, int index) {
            return new Draw(
                    bound.state(),
                    bound.buffers(),
                    bound.indices(),
                    first,
                    count,
                    offset,
                    firstInstance,
                    instances,
                    index);
        }
    }

    public record Compute(Shader shader, int[] base, int[] count) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.dispatch(shader, base, count);
        }
    }

    public record IndirectCompute(Shader shader, long address) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.parametersRead(BindPoint.COMPUTE, address, VkDispatchIndirectCommand.SIZE);
            execution.dispatch(shader, new int[3], Struct.ints(address, 3));
        }
    }

    /** Begins conditional rendering. The condition may be read just once, here (Vulkan, "Conditional Rendering"). */
    public record BeginCondition(long address, boolean inverted) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.parametersRead(null, address, Integer.BYTES);
            execution.setSkipping((Native.getInt(address) == 0) != inverted);
        }
    }

    public record EndCondition() implements Command {
        @Override
        public void execute(Execution execution) {
            execution.setSkipping(false);
        }
    }
}
