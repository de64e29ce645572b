package org.bromo.device.recording;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bromo.device.capabilities.Limits;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.pipelines.GraphicsPipeline;
import org.bromo.device.pipelines.State;
import org.bromo.device.pipelines.StateWords;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Indices;
import org.bromo.rasterizer.state.VertexBuffer;
import org.jspecify.annotations.Nullable;

/** What a command buffer has bound and set so far. Draws share its snapshots until something changes. */
public final class GraphicsState {
    private final StateWords words = new StateWords();
    private final BufferRange[] vertexRanges = new BufferRange[Limits.VERTEX_BINDINGS];
    private @Nullable GraphicsPipeline pipeline;
    private Indices indices = new Indices(0, 0, Integer.BYTES);
    private @Nullable DrawState state;
    private @Nullable List<VertexBuffer> buffers;

    GraphicsState() {
        Arrays.fill(vertexRanges, BufferRange.NONE);
    }

    void bind(GraphicsPipeline newPipeline) {
        pipeline = newPipeline;
        newPipeline.copyStaticState(change());
        buffers = null;
    }

    /** The state, for the caller to change. */
    public StateWords change() {
        state = null;
        return words;
    }

    public void bindIndices(BufferRange range, int type) {
        int width =
                switch (type) {
                    case VK_INDEX_TYPE_UINT16 -> Short.BYTES;
                    case VK_INDEX_TYPE_UINT32 -> Integer.BYTES;
                    default -> Byte.BYTES;
                };
        indices = new Indices(range.address(), range.size(), width);
    }

    public void bindVertices(int binding, BufferRange range) {
        if (binding < 0 || binding >= vertexRanges.length) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "maxVertexInputBindings is " + vertexRanges.length);
        }
        vertexRanges[binding] = range;
        buffers = null;
    }

    public void setStride(int binding, int stride) {
        change().setElement(State.STRIDE, binding, stride);
        buffers = null;
    }

    public Draw draw(boolean indexed, int first, int count, int vertexOffset, int firstInstance, int instanceCount) {
        if (pipeline == null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "no graphics pipeline is bound");
        }
        if (state == null) {
            state = pipeline.drawState(words);
        }
        if (buffers == null) {
            buffers = vertexBuffers(pipeline.bindingCount());
        }
        return new Draw(
                state, buffers, indexed ? indices : null, first, count, vertexOffset, firstInstance, instanceCount, 0);
    }

    private List<VertexBuffer> vertexBuffers(int count) {
        List<VertexBuffer> list = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            BufferRange range = vertexRanges[i];
            list.add(new VertexBuffer(range.address(), range.size(), words.get(State.STRIDE, i, 0)));
        }
        return list;
    }
}
