package org.bromo.device.indirect;

import static org.lwjgl.vulkan.EXTDeviceGeneratedCommands.*;
import static org.lwjgl.vulkan.VK14.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.pipelines.Pipeline;
import org.bromo.device.pipelines.ShaderObject;
import org.bromo.device.recording.BoundState;
import org.bromo.device.structs.VkIndirectExecutionSetCreateInfoEXT;
import org.bromo.device.structs.VkIndirectExecutionSetPipelineInfoEXT;
import org.bromo.device.structs.VkIndirectExecutionSetShaderInfoEXT;
import org.jspecify.annotations.Nullable;

/**
 * A {@code VkIndirectExecutionSetEXT}: the pipelines or shader objects that a token can choose from (Vulkan, "Indirect
 * Execution Sets"). The queue reads it while commands run, so it sees every update from before their submission.
 */
public final class IndirectExecutionSet extends VulkanObject {
    private final List<VulkanObject> initial;
    private final @Nullable VulkanObject[] members;

    private IndirectExecutionSet(List<VulkanObject> initial, int size) {
        if (size < initial.size() || size > DeviceLimits.EXECUTION_SET_MEMBERS) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    "the set must have room for its initial members, and for at most "
                            + DeviceLimits.EXECUTION_SET_MEMBERS);
        }
        this.initial = initial;
        members = initial.toArray(new VulkanObject[size]);
    }

    public static IndirectExecutionSet of(VkIndirectExecutionSetCreateInfoEXT info) {
        if (info.type() == VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT) {
            VkIndirectExecutionSetPipelineInfoEXT pipelines = info.info().pPipelineInfo();
            return new IndirectExecutionSet(
                    List.of(Handles.get(pipelines.initialPipeline(), Pipeline.class)), pipelines.maxPipelineCount());
        }
        if (info.type() != VK_INDIRECT_EXECUTION_SET_INFO_TYPE_SHADER_OBJECTS_EXT) {
            throw new VulkanException(VK_ERROR_UNKNOWN, info.type() + " is no type of execution set");
        }
        VkIndirectExecutionSetShaderInfoEXT shaders = info.info().pShaderInfo();
        List<VulkanObject> initial = new ArrayList<>();
        for (int i = 0; i < shaders.shaderCount(); i++) {
            initial.add(Handles.element(shaders.pInitialShaders(), i, ShaderObject.class));
        }
        return new IndirectExecutionSet(initial, shaders.maxShaderCount());
    }

    public void write(int index, VulkanObject member) {
        if (!covers(index)) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN,
                    "index " + Integer.toUnsignedString(index) + " lies outside a set of " + members.length);
        }
        members[index] = member;
    }

    /** Returns null for an index that lies outside the set or was never written. */
    @Nullable
    VulkanObject member(int index) {
        return covers(index) ? members[index] : null;
    }

    private boolean covers(int index) {
        return index >= 0 && index < members.length;
    }

    void bindInitial(BoundState bound) {
        for (VulkanObject member : initial) {
            if (member instanceof Pipeline pipeline) {
                bound.bind(pipeline);
            } else {
                bound.bind((ShaderObject) member);
            }
        }
    }
}
