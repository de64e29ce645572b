package org.bromo.device.indirect;

import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.queue.BindPoint;
import org.bromo.device.recording.BufferRange;
import org.bromo.device.recording.Draws;
import org.bromo.device.recording.RayTraces;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkDispatchIndirectCommand;
import org.bromo.device.structs.VkDrawIndexedIndirectCommand;
import org.bromo.device.structs.VkDrawIndirectCommand;
import org.bromo.device.structs.VkDrawIndirectCountIndirectCommandEXT;
import org.bromo.device.structs.VkDrawMeshTasksIndirectCommandEXT;
import org.bromo.device.structs.VkTraceRaysIndirectCommand2KHR;
import org.bromo.rasterizer.state.Draw;

/** The tokens that end a sequence, and do its work. */
final class ActionTokens {
    private ActionTokens() {}

    interface Action extends Token {
        BindPoint bindPoint();
    }

    /** Each kind of draw is a token too, whose data are the parameters of one draw. */
    enum SingleDraw implements Action {
        VERTICES(VkDrawIndirectCommand.SIZE),
        INDICES(VkDrawIndexedIndirectCommand.SIZE),
        MESHES(VkDrawMeshTasksIndirectCommandEXT.SIZE);

        private final int bytes;

        SingleDraw(int bytes) {
            this.bytes = bytes;
        }

        @Override
        public BindPoint bindPoint() {
            return BindPoint.GRAPHICS;
        }

        @Override
        public int bytes() {
            return bytes;
        }

        @Override
        public boolean run(Sequencer sequencer, long data) {
            draw(sequencer, new BufferRange(data, bytes), 0, 1);
            return true;
        }

        void draw(Sequencer sequencer, BufferRange parameters, long stride, long count) {
            Draw bound = this == INDICES
                    ? sequencer.graphics().indexedIndirectDraw()
                    : sequencer.graphics().indirectDraw();
            new Draws.Indirect(bound, parameters, stride, 0, count).execute(sequencer.execution());
        }
    }

    /** The data lead to an array of parameters elsewhere. */
    record MultiDraw(SingleDraw each) implements Action {
        @Override
        public BindPoint bindPoint() {
            return BindPoint.GRAPHICS;
        }

        @Override
        public int bytes() {
            return VkDrawIndirectCountIndirectCommandEXT.SIZE;
        }

        @Override
        public boolean run(Sequencer sequencer, long data) {
            var given = new VkDrawIndirectCountIndirectCommandEXT(data);
            long stride = Integer.toUnsignedLong(given.stride());
            long count = Math.min(Integer.toUnsignedLong(given.commandCount()), sequencer.maxDrawCount());
            BufferRange parameters = sequencer.memoryAt(given.bufferAddress());
            long present = parameters.elements(each.bytes(), stride, count);
            if (present < count) {
                sequencer.report(
                        "the draw count token",
                        "the memory at address 0x" + Long.toHexString(given.bufferAddress()) + " holds " + present
                                + " of " + count + " draws");
            }
            each.draw(sequencer, parameters, stride, present);
            return true;
        }
    }

    record TraceRays() implements Action {
        @Override
        public BindPoint bindPoint() {
            return BindPoint.RAY_TRACING;
        }

        @Override
        public int bytes() {
            return VkTraceRaysIndirectCommand2KHR.SIZE;
        }

        @Override
        public boolean run(Sequencer sequencer, long data) {
            RayTraces.Direct.read(sequencer.bound().rayShaders(), data).execute(sequencer.execution());
            return true;
        }
    }

    record Dispatch() implements Action {
        @Override
        public BindPoint bindPoint() {
            return BindPoint.COMPUTE;
        }

        @Override
        public int bytes() {
            return VkDispatchIndirectCommand.SIZE;
        }

        @Override
        public boolean run(Sequencer sequencer, long data) {
            int[] counts = Struct.ints(data, 3);
            for (int count : counts) {
                if (Integer.compareUnsigned(count, DeviceLimits.WORKGROUPS_AN_AXIS) > 0) {
                    sequencer.report(
                            "the dispatch token",
                            "it asks for " + Integer.toUnsignedString(count)
                                    + " workgroups, where maxComputeWorkGroupCount is "
                                    + DeviceLimits.WORKGROUPS_AN_AXIS);
                    return false;
                }
            }
            sequencer.execution().dispatch(sequencer.bound().computeShader(), new int[3], counts);
            return true;
        }
    }
}
