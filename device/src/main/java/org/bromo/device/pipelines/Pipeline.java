package org.bromo.device.pipelines;

import org.bromo.device.handles.VulkanObject;

/**
 * A {@code VkPipeline}, which holds analysed shaders and state. Their bytecode is emitted at the first draw or
 * dispatch, and the whole process shares it.
 */
public abstract sealed class Pipeline extends VulkanObject
        permits ComputePipeline, GraphicsPipeline, PipelineLibrary, RayTracingPipeline {
    Pipeline() {}

    /** Whether any of its shaders may access memory by a device address. */
    public abstract boolean followsDeviceAddresses();
}
