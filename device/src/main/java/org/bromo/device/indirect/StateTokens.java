package org.bromo.device.indirect;

import static org.lwjgl.vulkan.VK14.*;

import org.bromo.device.pipelines.Pipeline;
import org.bromo.device.pipelines.ShaderObject;
import org.bromo.device.recording.BufferRange;
import org.bromo.device.structs.VkBindIndexBufferIndirectCommandEXT;
import org.bromo.device.structs.VkBindVertexBufferIndirectCommandEXT;
import org.bromo.pipeline.jdk.Native;

/** The tokens that bind something for the action at the end of their sequence. */
final class StateTokens {
    private static final String EXECUTION_SET = "the execution set token";

    private StateTokens() {}

    record BindPipeline() implements Token {
        @Override
        public int bytes() {
            return Integer.BYTES;
        }

        @Override
        public boolean run(Sequencer sequencer, long data) {
            int index = Native.getInt(data);
            if (sequencer.member(index) instanceof Pipeline pipeline) {
                sequencer.bound().bind(pipeline);
                return true;
            }
            sequencer.report(EXECUTION_SET, "the set has no pipeline at index " + Integer.toUnsignedString(index));
            return false;
        }
    }

    /** The data hold an index for each of the {@code VkShaderStageFlags}, from the lowest bit up. */
    record BindShaders(int stages) implements Token {
        @Override
        public int bytes() {
            return Integer.BYTES * Integer.bitCount(stages);
        }

        @Override
        public boolean run(Sequencer sequencer, long data) {
            long next = data;
            for (int rest = stages; rest != 0; rest &= rest - 1, next += Integer.BYTES) {
                int index = Native.getInt(next);
                int stage = Integer.lowestOneBit(rest);
                if (!(sequencer.member(index) instanceof ShaderObject object
                        && object.shader().stage().vulkanBit() == stage)) {
                    sequencer.report(
                            EXECUTION_SET,
                            "the set has no shader for stage 0x" + Integer.toHexString(stage) + " at index "
                                    + Integer.toUnsignedString(index));
                    return false;
                }
                sequencer.bound().bind(object);
            }
            return true;
        }
    }

    record PushConstants(int offset, int bytes) implements Token {
        @Override
        public boolean run(Sequencer sequencer, long data) {
            Native.copy(data, sequencer.pushConstants() + offset, bytes);
            return true;
        }
    }

    record PushSequenceIndex(int offset) implements Token {
        @Override
        public int bytes() {
            return 0;
        }

        @Override
        public boolean run(Sequencer sequencer, long data) {
            Native.putInt(sequencer.pushConstants() + offset, (int) sequencer.index());
            return true;
        }
    }

    /** With {@code dxgi}, the data are a {@code D3D12_INDEX_BUFFER_VIEW}, which differs only in how it names a type. */
    record BindIndices(boolean dxgi) implements Token {
        private static final String PLACE = "the index buffer token";
        private static final int DXGI_FORMAT_R32_UINT = 42;
        private static final int DXGI_FORMAT_R16_UINT = 57;
        private static final int DXGI_FORMAT_R8_UINT = 62;
        private static final int NO_TYPE = -1;

        @Override
        public int bytes() {
            return VkBindIndexBufferIndirectCommandEXT.SIZE;
        }

        @Override
        public boolean run(Sequencer sequencer, long data) {
            var given = new VkBindIndexBufferIndirectCommandEXT(data);
            int type = dxgi ? ofDxgi(given.indexType()) : given.indexType();
            if (type == VK_INDEX_TYPE_UINT8 || type == VK_INDEX_TYPE_UINT16 || type == VK_INDEX_TYPE_UINT32) {
                sequencer.graphics().bindIndices(sequencer.buffer(PLACE, given.bufferAddress(), given.size()), type);
                return true;
            }
            // Direct3D leaves the format of a null view unknown.
            if (given.bufferAddress() != 0) {
                sequencer.report(PLACE, Integer.toUnsignedString(given.indexType()) + " is no type of index");
            }
            sequencer.graphics().bindIndices(BufferRange.NONE, VK_INDEX_TYPE_UINT32);
            return true;
        }

        private static int ofDxgi(int format) {
            return switch (format) {
                case DXGI_FORMAT_R8_UINT -> VK_INDEX_TYPE_UINT8;
                case DXGI_FORMAT_R16_UINT -> VK_INDEX_TYPE_UINT16;
                case DXGI_FORMAT_R32_UINT -> VK_INDEX_TYPE_UINT32;
                default -> NO_TYPE;
            };
        }
    }

    record BindVertices(int binding) implements Token {
        @Override
        public int bytes() {
            return VkBindVertexBufferIndirectCommandEXT.SIZE;
        }

        @Override
        public boolean run(Sequencer sequencer, long data) {
            var given = new VkBindVertexBufferIndirectCommandEXT(data);
            BufferRange range = sequencer.buffer("the vertex buffer token", given.bufferAddress(), given.size());
            sequencer.graphics().bindVertices(binding, range);
            sequencer.graphics().setStride(binding, given.stride());
            return true;
        }
    }
}
