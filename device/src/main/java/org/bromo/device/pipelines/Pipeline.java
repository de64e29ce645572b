package org.bromo.device.pipelines;

import org.bromo.device.handles.VulkanObject;

/** Holds analysed shaders and state. Bytecode is emitted at the first draw or dispatch, and shared by the process. */
public abstract sealed class Pipeline extends VulkanObject permits ComputePipeline, GraphicsPipeline {
    Pipeline() {}

    /** Whether any of its shaders may access memory by a device address. */
    public abstract boolean followsDeviceAddresses();
}
