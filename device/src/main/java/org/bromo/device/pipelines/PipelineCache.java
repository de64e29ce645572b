package org.bromo.device.pipelines;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bromo.device.handles.VulkanObject;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.ShaderKey;

/**
 * A {@code VkPipelineCache}. It keeps shaders, and so their warm code, after the process's own bounded cache has
 * dropped them. None of it can be saved, because what makes the code fast is the JVM's own compilation.
 */
public final class PipelineCache extends VulkanObject {
    final Map<ShaderKey, Shader> shaders = new ConcurrentHashMap<>();

    public void merge(PipelineCache other) {
        shaders.putAll(other.shaders);
    }
}
