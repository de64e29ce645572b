package org.bromo.device.indirect;

import static org.lwjgl.vulkan.EXTDeviceGeneratedCommands.*;
import static org.lwjgl.vulkan.EXTMeshShader.*;
import static org.lwjgl.vulkan.KHRRayTracingMaintenance1.VK_INDIRECT_COMMANDS_TOKEN_TYPE_TRACE_RAYS2_EXT;
import static org.lwjgl.vulkan.VK14.*;

import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.indirect.ActionTokens.Action;
import org.bromo.device.indirect.ActionTokens.Dispatch;
import org.bromo.device.indirect.ActionTokens.MultiDraw;
import org.bromo.device.indirect.ActionTokens.SingleDraw;
import org.bromo.device.pipelines.VertexInput;
import org.bromo.device.queue.BindPoint;
import org.bromo.device.recording.ResourceWrites;
import org.bromo.device.structs.VkIndirectCommandsExecutionSetTokenEXT;
import org.bromo.device.structs.VkIndirectCommandsLayoutCreateInfoEXT;
import org.bromo.device.structs.VkIndirectCommandsLayoutTokenEXT;
import org.bromo.device.structs.VkIndirectCommandsTokenDataEXT;
import org.bromo.device.structs.VkPushConstantRange;

/**
 * A {@code VkIndirectCommandsLayoutEXT}: the tokens of one sequence, and where their data lie (Vulkan, "Indirect Commands
 * Layout"). Push constants have the same place in every pipeline layout, so it needs none.
 */
public final class IndirectCommandsLayout extends VulkanObject {
    private final Token[] tokens;
    private final long[] offsets;
    private final long stride;
    private final long bytes;
    private final BindPoint bindPoint;

    public IndirectCommandsLayout(VkIndirectCommandsLayoutCreateInfoEXT info) {
        int count = info.tokenCount();
        if (count < 1 || count > DeviceLimits.INDIRECT_TOKENS) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    "a layout needs a token, and maxIndirectCommandsTokenCount is " + DeviceLimits.INDIRECT_TOKENS);
        }
        tokens = new Token[count];
        offsets = new long[count];
        long end = 0;
        for (int i = 0; i < count; i++) {
            tokens[i] = token(info.pTokens(i));
            offsets[i] = Integer.toUnsignedLong(info.pTokens(i).offset());
            end = Math.max(end, offsets[i] + tokens[i].bytes());
        }
        if (!(tokens[count - 1] instanceof Action action)) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the last token must be a draw, a dispatch or a trace");
        }
        stride = Integer.toUnsignedLong(info.indirectStride());
        bytes = end;
        bindPoint = action.bindPoint();
    }

    private static Token token(VkIndirectCommandsLayoutTokenEXT info) {
        VkIndirectCommandsTokenDataEXT data = info.data();
        return switch (info.type()) {
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_EXECUTION_SET_EXT -> executionSet(data.pExecutionSet());
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_EXT -> {
                VkPushConstantRange range = data.pPushConstant().updateRange();
                ResourceWrites.checkPushRange(range.offset(), range.size());
                yield new StateTokens.PushConstants(range.offset(), range.size());
            }
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_SEQUENCE_INDEX_EXT -> {
                int offset = data.pPushConstant().updateRange().offset();
                ResourceWrites.checkPushRange(offset, Integer.BYTES);
                yield new StateTokens.PushSequenceIndex(offset);
            }
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_INDEX_BUFFER_EXT ->
                new StateTokens.BindIndices(
                        data.pIndexBuffer().mode() == VK_INDIRECT_COMMANDS_INPUT_MODE_DXGI_INDEX_BUFFER_EXT);
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_VERTEX_BUFFER_EXT ->
                new StateTokens.BindVertices(
                        VertexInput.checked(data.pVertexBuffer().vertexBindingUnit()));
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_EXT -> SingleDraw.VERTICES;
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_INDEXED_EXT -> SingleDraw.INDICES;
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_MESH_TASKS_EXT -> SingleDraw.MESHES;
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_COUNT_EXT -> new MultiDraw(SingleDraw.VERTICES);
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_INDEXED_COUNT_EXT -> new MultiDraw(SingleDraw.INDICES);
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_MESH_TASKS_COUNT_EXT -> new MultiDraw(SingleDraw.MESHES);
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_DISPATCH_EXT -> new Dispatch();
            case VK_INDIRECT_COMMANDS_TOKEN_TYPE_TRACE_RAYS2_EXT -> new ActionTokens.TraceRays();
            default ->
                throw new VulkanException(
                        VK_ERROR_FEATURE_NOT_PRESENT, "Bromo does not support token type " + info.type());
        };
    }

    private static Token executionSet(VkIndirectCommandsExecutionSetTokenEXT info) {
        return info.type() == VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT
                ? new StateTokens.BindPipeline()
                : new StateTokens.BindShaders(info.shaderStages());
    }

    long stride() {
        return stride;
    }

    /** The bytes from a sequence's start to the end of its last data. */
    long bytes() {
        return bytes;
    }

    BindPoint bindPoint() {
        return bindPoint;
    }

    /** Runs the sequence at that host address, up to its first token that fails. */
    void run(Sequencer sequencer, long sequence) {
        for (int i = 0; i < tokens.length; i++) {
            if (!tokens[i].run(sequencer, sequence + offsets[i])) {
                return;
            }
        }
    }
}
