package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.structs.VkGraphicsPipelineCreateInfo;
import org.bromo.device.structs.VkPipelineShaderStageCreateInfo;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.DrawState;

public final class GraphicsPipeline extends Pipeline {
    private final long dynamic;
    private final boolean followsDeviceAddresses;

    /** Command buffers on several threads may replace it; any of their entries is right. */
    private volatile Snapshot latest;

    /** The static words, with the dynamic ones of the latest draw, and what they came to. */
    private record Snapshot(StateWords words, DrawState state) {}

    /** {@code unrestrictedDepth} says that the device has {@code VK_EXT_depth_range_unrestricted} enabled. */
    public GraphicsPipeline(VkGraphicsPipelineCreateInfo info, ShaderSource source, boolean unrestrictedDepth) {
        PipelineLayout layout = Handles.get(info.layout(), PipelineLayout.class);
        Shader vertex = null;
        Shader geometry = null;
        Shader fragment = null;
        for (int i = 0; i < info.stageCount(); i++) {
            VkPipelineShaderStageCreateInfo stage = info.pStages(i);
            switch (stage.stage()) {
                case VK_SHADER_STAGE_VERTEX_BIT -> vertex = source.shader(stage, layout);
                case VK_SHADER_STAGE_GEOMETRY_BIT -> geometry = source.shader(stage, layout);
                case VK_SHADER_STAGE_FRAGMENT_BIT -> fragment = source.shader(stage, layout);
                default ->
                    throw new VulkanException(
                            VK_ERROR_FEATURE_NOT_PRESENT,
                            "Bromo draws with vertex, geometry and fragment shaders only, not stage 0x"
                                    + Integer.toHexString(stage.stage()));
            }
        }
        if (vertex == null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the pipeline has no vertex shader");
        }
        followsDeviceAddresses = vertex.footprint().readsAllocations()
                || (geometry != null && geometry.footprint().readsAllocations())
                || (fragment != null && fragment.footprint().readsAllocations());
        StaticState fixed = new StaticState(info);
        StateWords words = fixed.words();
        words.set(State.UNRESTRICTED_DEPTH, unrestrictedDepth);
        dynamic = fixed.dynamic();
        latest = new Snapshot(words, DrawStateBuilder.of(vertex, geometry, fragment, words));
    }

    @Override
    public boolean followsDeviceAddresses() {
        return followsDeviceAddresses;
    }

    /** The stride of a vertex binding, given what a command buffer has set. */
    public int stride(StateWords set, int binding) {
        return ((dynamic & State.STRIDE.bit()) != 0 ? set : latest.words()).get(State.STRIDE, binding, 0);
    }

    /**
     * The state of a draw, given what a command buffer has set. The result, and each part of it, is the same instance
     * as last time unless its words differ, which lets the rasterizer keep what it derived.
     */
    public DrawState drawState(StateWords set) {
        Snapshot snapshot = latest;
        long changed = snapshot.words().differences(set, dynamic & ~State.STRIDE.bit());
        if (changed != 0) {
            StateWords words = new StateWords(snapshot.words(), set, changed);
            snapshot = new Snapshot(words, DrawStateBuilder.update(snapshot.state(), words, changed));
            latest = snapshot;
        }
        return snapshot.state();
    }
}
