package org.bromo.device.recording;

import static org.lwjgl.vulkan.VK14.*;

import java.util.Arrays;
import java.util.List;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.pipelines.DrawStateCache;
import org.bromo.device.pipelines.GraphicsPipeline;
import org.bromo.device.pipelines.ShaderObject;
import org.bromo.device.pipelines.State;
import org.bromo.device.pipelines.StateWords;
import org.bromo.device.pipelines.VertexInput;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.BoundShaders;
import org.bromo.rasterizer.state.Draw;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Indices;
import org.bromo.rasterizer.state.VertexAttribute;
import org.bromo.rasterizer.state.VertexBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The shaders, state and buffers that a command buffer has bound and set for drawing. Successive draws share one {@link
 * DrawState} and one list of vertex buffers until something changes.
 */
public final class GraphicsState {
    private final StateWords words;
    private final BufferRange[] vertexRanges;
    private final BufferRange[] feedbackRanges;
    private BoundShaders shaders = BoundShaders.NONE;

    /** Whether the shaders are those of a pipeline, and not shader objects. */
    private boolean hasPipeline;

    private @Nullable ShaderObject vertexObject;
    private @Nullable ShaderObject meshObject;

    /** The cache for the pipeline or the shader objects that are bound, or null if a draw has yet to look it up. */
    private @Nullable DrawStateCache drawStates;

    private Indices indices = new Indices(0, 0, Integer.BYTES);
    private @Nullable DrawState state;
    private @Nullable List<VertexBuffer> buffers;

    GraphicsState() {
        words = new StateWords();
        vertexRanges = new BufferRange[DeviceLimits.VERTEX_BINDINGS];
        feedbackRanges = new BufferRange[FeedbackLayout.BUFFERS];
        Arrays.fill(vertexRanges, BufferRange.NONE);
        Arrays.fill(feedbackRanges, BufferRange.NONE);
    }

    GraphicsState(GraphicsState original) {
        words = original.words.copy();
        vertexRanges = original.vertexRanges.clone();
        feedbackRanges = original.feedbackRanges.clone();
        shaders = original.shaders;
        hasPipeline = original.hasPipeline;
        vertexObject = original.vertexObject;
        meshObject = original.meshObject;
        drawStates = original.drawStates;
        indices = original.indices;
        state = original.state;
        buffers = original.buffers;
    }

    void bind(GraphicsPipeline pipeline) {
        hasPipeline = true;
        vertexObject = null;
        meshObject = null;
        shaders = pipeline.shaders();
        drawStates = pipeline.drawStates();
        state = null;
        buffers = null;
    }

    /** A shader object unbinds the whole of a pipeline (Vulkan, "Interaction With Pipelines"). */
    void bind(Stage stage, @Nullable ShaderObject object) {
        shaders = (hasPipeline ? BoundShaders.NONE : shaders).with(stage, object == null ? null : object.shader());
        hasPipeline = false;
        vertexObject = stage == Stage.VERTEX ? object : vertexObject;
        meshObject = stage == Stage.MESH ? object : meshObject;
        drawStates = null;
        state = null;
        buffers = null;
    }

    /** Returns the dynamic state for the caller to change, and so makes the next draw look up its state again. */
    public StateWords change() {
        state = null;
        return words;
    }

    /** Does the same as {@link #change}, for the state that says how vertex buffers are read. */
    public StateWords changeVertexInput() {
        buffers = null;
        return change();
    }

    public void bindIndices(BufferRange range, int type) {
        int width =
                switch (type) {
                    case VK_INDEX_TYPE_UINT8 -> Byte.BYTES;
                    case VK_INDEX_TYPE_UINT16 -> Short.BYTES;
                    case VK_INDEX_TYPE_UINT32 -> Integer.BYTES;
                    default -> throw new VulkanException(VK_ERROR_UNKNOWN, type + " is no type of index");
                };
        indices = new Indices(range.address(), range.size(), width);
    }

    public void bindVertices(int binding, BufferRange range) {
        vertexRanges[VertexInput.checked(binding)] = range;
        buffers = null;
    }

    public void bindFeedback(int binding, BufferRange range) {
        feedbackRanges[binding] = range;
    }

    public List<BufferRange> feedbackBuffers() {
        return List.of(feedbackRanges);
    }

    public void setStride(int binding, int stride) {
        changeVertexInput().setElement(State.STRIDE, binding, stride);
    }

    public Draw draw(int firstVertex, int count, int firstInstance, int instances, int drawIndex) {
        return draw(null, firstVertex, count, 0, firstInstance, instances, drawIndex);
    }

    public Draw drawIndexed(
            int firstIndex, int count, int vertexOffset, int firstInstance, int instances, int drawIndex) {
        return draw(indices, firstIndex, count, vertexOffset, firstInstance, instances, drawIndex);
    }

    /** Returns a draw with all that is bound but no counts, for a command that reads its counts when it runs. */
    public Draw indirectDraw() {
        return draw(0, 0, 0, 0, 0);
    }

    /** Does the same as {@link #indirectDraw} for an indexed draw. */
    public Draw indexedIndirectDraw() {
        return drawIndexed(0, 0, 0, 0, 0, 0);
    }

    private Draw draw(
            @Nullable Indices indexBuffer,
            int first,
            int count,
            int vertexOffset,
            int firstInstance,
            int instances,
            int drawIndex) {
        if (drawStates == null) {
            ShaderObject leading = meshObject != null ? meshObject : vertexObject;
            if (leading == null) {
                throw new VulkanException(
                        VK_ERROR_UNKNOWN, "no graphics pipeline or vertex shader is bound, and no mesh shader");
            }
            drawStates = leading.drawStates(shaders);
        }
        if (state == null) {
            state = drawStates.get(shaders, words);
        }
        if (buffers == null) {
            buffers = vertexBuffers(drawStates, state.attributes());
        }
        return new Draw(state, buffers, indexBuffer, first, count, vertexOffset, firstInstance, instances, drawIndex);
    }

    /** Returns the vertex buffers of all bindings up to the last that an attribute reads. */
    private List<VertexBuffer> vertexBuffers(DrawStateCache bound, List<VertexAttribute> attributes) {
        int count = 0;
        for (int i = 0; i < attributes.size(); i++) {
            count = Math.max(count, attributes.get(i).binding() + 1);
        }
        VertexBuffer[] list = new VertexBuffer[count];
        for (int i = 0; i < count; i++) {
            list[i] = new VertexBuffer(vertexRanges[i].address(), vertexRanges[i].size(), bound.stride(words, i));
        }
        return Arrays.asList(list);
    }
}
