package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.structs.VkGraphicsPipelineCreateInfo;
import org.bromo.device.structs.VkPipelineShaderStageCreateInfo;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.BoundShaders;

/** The shaders and the static state that a command buffer takes on when it binds a graphics pipeline. */
public final class GraphicsPipeline extends Pipeline {
    private final BoundShaders shaders;
    private final DrawStateCache drawStates;
    private final boolean followsDeviceAddresses;

    /** {@code unrestrictedDepth} says that the device has {@code VK_EXT_depth_range_unrestricted} enabled. */
    public GraphicsPipeline(VkGraphicsPipelineCreateInfo info, ShaderSource source, boolean unrestrictedDepth) {
        shaders = readShaders(info, source);
        boolean follows = false;
        for (Shader shader : shaders) {
            follows |= shader.bindingUsage().readsAllocations();
        }
        followsDeviceAddresses = follows;
        StaticState fixed = new StaticState(info);
        fixed.words().set(State.UNRESTRICTED_DEPTH, unrestrictedDepth);
        drawStates = new DrawStateCache(fixed.words(), fixed.dynamic(), shaders);
    }

    private static BoundShaders readShaders(VkGraphicsPipelineCreateInfo info, ShaderSource source) {
        PipelineLayout layout = Handles.get(info.layout(), PipelineLayout.class);
        BoundShaders shaders = BoundShaders.NONE;
        for (int i = 0; i < info.stageCount(); i++) {
            VkPipelineShaderStageCreateInfo stage = info.pStages(i);
            if (Integer.bitCount(stage.stage()) != 1 || (stage.stage() & DeviceLimits.GRAPHICS_STAGES) == 0) {
                throw new VulkanException(
                        VK_ERROR_FEATURE_NOT_PRESENT,
                        "Bromo draws with vertex, tessellation, geometry and fragment shaders only, not stage 0x"
                                + Integer.toHexString(stage.stage()));
            }
            Shader shader = source.shader(stage, layout);
            shaders = shaders.with(shader.stage(), shader);
        }
        if (!shaders.has(Stage.VERTEX)) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the pipeline has no vertex shader");
        }
        if (shaders.has(Stage.TESSELLATION_CONTROL) != shaders.has(Stage.TESSELLATION_EVALUATION)) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the pipeline has only one of the two tessellation shaders");
        }
        return shaders;
    }

    @Override
    public boolean followsDeviceAddresses() {
        return followsDeviceAddresses;
    }

    public BoundShaders shaders() {
        return shaders;
    }

    /** The pipeline's static state, in the form in which a command buffer makes its draws' states from it. */
    public DrawStateCache drawStates() {
        return drawStates;
    }
}
