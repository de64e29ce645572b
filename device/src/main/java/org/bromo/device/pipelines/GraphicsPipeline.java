package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.handles.VulkanException;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.BoundShaders;

/** The shaders and the static state that a command buffer takes on when it binds a graphics pipeline. */
public final class GraphicsPipeline extends Pipeline {
    private final BoundShaders shaders;
    private final DrawStateCache drawStates;
    private final boolean followsDeviceAddresses;

    /**
     * Takes over the parts, which nothing else may use. {@code unrestrictedDepth} says that the device has {@code
     * VK_EXT_depth_range_unrestricted} enabled.
     */
    public GraphicsPipeline(PipelineLibrary parts, boolean unrestrictedDepth) {
        shaders = parts.shaders();
        if (!shaders.has(Stage.VERTEX) && !shaders.has(Stage.MESH)) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the pipeline has no vertex shader and no mesh shader");
        }
        followsDeviceAddresses = parts.followsDeviceAddresses();
        parts.words().set(State.UNRESTRICTED_DEPTH, unrestrictedDepth);
        drawStates = new DrawStateCache(parts.words(), parts.dynamic(), shaders);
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
