package org.bromo.device.pipelines;

import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.structs.VkComputePipelineCreateInfo;
import org.bromo.pipeline.shader.Shader;

/** A compute pipeline, which is one shader. */
public final class ComputePipeline extends Pipeline {
    private final Shader shader;

    public ComputePipeline(VkComputePipelineCreateInfo info, ShaderSource source) {
        shader = source.shader(info.stage(), Handles.get(info.layout(), PipelineLayout.class));
    }

    @Override
    public boolean followsDeviceAddresses() {
        return shader.bindingUsage().readsAllocations();
    }

    public Shader shader() {
        return shader;
    }
}
