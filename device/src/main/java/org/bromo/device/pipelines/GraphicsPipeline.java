package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.capabilities.Limits;
import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.resources.Formats;
import org.bromo.device.structs.VkGraphicsPipelineCreateInfo;
import org.bromo.device.structs.VkPipelineShaderStageCreateInfo;
import org.bromo.device.structs.VkPipelineVertexInputStateCreateInfo;
import org.bromo.device.structs.VkVertexInputAttributeDescription;
import org.bromo.device.structs.VkVertexInputBindingDescription;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.VertexAttribute;
import org.jspecify.annotations.Nullable;

public final class GraphicsPipeline extends Pipeline {
    private final Shader vertex;
    private final @Nullable Shader fragment;
    private final List<VertexAttribute> attributes;
    private final StaticState fixed;
    private final int bindingCount;

    /** Command buffers on several threads may replace it; any of their entries is right. */
    private volatile @Nullable Snapshot latest;

    private record Snapshot(StateWords words, DrawState state) {}

    public GraphicsPipeline(VkGraphicsPipelineCreateInfo info) {
        PipelineLayout layout = Handles.get(info.layout(), PipelineLayout.class);
        Shader vertexShader = null;
        Shader fragmentShader = null;
        for (int i = 0; i < info.stageCount(); i++) {
            VkPipelineShaderStageCreateInfo stage = info.pStages(i);
            switch (stage.stage()) {
                case VK_SHADER_STAGE_VERTEX_BIT -> vertexShader = ShaderModule.shader(stage, layout);
                case VK_SHADER_STAGE_FRAGMENT_BIT -> fragmentShader = ShaderModule.shader(stage, layout);
                default ->
                    throw new VulkanException(
                            VK_ERROR_FEATURE_NOT_PRESENT,
                            "Bromo draws with vertex and fragment shaders only, not stage 0x"
                                    + Integer.toHexString(stage.stage()));
            }
        }
        if (vertexShader == null) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the pipeline has no vertex shader");
        }
        vertex = vertexShader;
        fragment = fragmentShader;
        fixed = new StaticState(info);
        attributes = attributes(info.pVertexInputState());
        int bindings = 0;
        for (VertexAttribute attribute : attributes) {
            bindings = Math.max(bindings, attribute.binding() + 1);
        }
        bindingCount = bindings;
    }

    private static List<VertexAttribute> attributes(VkPipelineVertexInputStateCreateInfo input) {
        if (input.isNull()) {
            return List.of();
        }
        boolean[] perInstance = new boolean[Limits.VERTEX_BINDINGS];
        for (int i = 0; i < input.vertexBindingDescriptionCount(); i++) {
            VkVertexInputBindingDescription binding = input.pVertexBindingDescriptions(i);
            perInstance[binding.binding()] = binding.inputRate() == VK_VERTEX_INPUT_RATE_INSTANCE;
        }
        List<VertexAttribute> attributes = new ArrayList<>();
        for (int i = 0; i < input.vertexAttributeDescriptionCount(); i++) {
            VkVertexInputAttributeDescription attribute = input.pVertexAttributeDescriptions(i);
            attributes.add(new VertexAttribute(
                    attribute.location(),
                    Formats.require(attribute.format()),
                    attribute.binding(),
                    attribute.offset(),
                    perInstance[attribute.binding()] ? 1 : VertexAttribute.PER_VERTEX));
        }
        return List.copyOf(attributes);
    }

    /** One more than the highest vertex binding that an attribute reads. */
    public int bindingCount() {
        return bindingCount;
    }

    public void copyStaticState(StateWords to) {
        to.copyFrom(fixed.words(), fixed.dynamic());
    }

    /** Returns the same instance while the words stay the same, which lets the rasterizer keep what it derived. */
    public DrawState drawState(StateWords words) {
        Snapshot snapshot = latest;
        if (snapshot == null || !snapshot.words().sameAs(words)) {
            StateWords copy = new StateWords();
            copy.copyFrom(words, 0);
            snapshot = new Snapshot(copy, DrawStates.of(vertex, fragment, attributes, words));
            latest = snapshot;
        }
        return snapshot.state();
    }
}
