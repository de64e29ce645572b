package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.KHRPipelineLibrary.VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
import static org.lwjgl.vulkan.VK11.VK_PIPELINE_CREATE_VIEW_INDEX_FROM_DEVICE_INDEX_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_COMPILE_REQUIRED;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;

import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.sanitizer.RobustFeatures;
import org.bromo.device.structs.VkPipelineShaderStageCreateInfo;
import org.bromo.pipeline.abi.Checks;
import org.bromo.pipeline.abi.Robustness;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.ShaderKey;
import org.jspecify.annotations.Nullable;

/** Gives one new pipeline or shader object its shaders, from the application's cache or else from the compiler. */
public final class ShaderSource {
    private final @Nullable PipelineCache cache;
    private final long flags;
    private final int subgroupSize;
    private final @Nullable Robustness robustness;
    private boolean missed;

    /** The flags and the robustness are the pipeline's. The robustness is null if the sanitizer is off. */
    public ShaderSource(@Nullable PipelineCache cache, long flags, int subgroupSize, @Nullable Robustness robustness) {
        this.robustness = robustness;
        this.cache = cache;
        this.flags = flags;
        this.subgroupSize = subgroupSize;
    }

    /**
     * Returns a stage's shader, or fails with {@code VK_PIPELINE_COMPILE_REQUIRED} if the shader is not cached and the
     * flags forbid compiling it.
     */
    Shader shader(VkPipelineShaderStageCreateInfo stage, PipelineLayout layout) {
        return shader(ShaderCode.of(stage), stage, layout);
    }

    Shader shader(ShaderCode code, VkPipelineShaderStageCreateInfo stage, PipelineLayout layout) {
        return shader(code, layout, robustness == null ? null : RobustFeatures.within(robustness, stage));
    }

    Shader shader(ShaderCode code, PipelineLayout layout) {
        return shader(code, layout, robustness);
    }

    private Shader shader(ShaderCode code, PipelineLayout layout, @Nullable Robustness ofStage) {
        Checks checks = new Checks(ofStage, Settings.current().relaxed());
        boolean viewIsDevice = (flags & VK_PIPELINE_CREATE_VIEW_INDEX_FROM_DEVICE_INDEX_BIT) != 0;
        ShaderKey key = code.key(layout, new Shader.Options(subgroupSize, viewIsDevice, checks));
        Shader shader = cache == null ? null : cache.shaders.get(key);
        if (shader != null) {
            return shader;
        }
        if ((flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT) != 0) {
            throw new VulkanException(VK_PIPELINE_COMPILE_REQUIRED, "the pipeline cache lacks a shader");
        }
        missed = true;
        shader = key.shader();
        if (cache != null) {
            cache.shaders.put(key, shader);
        }
        return shader;
    }

    /** Whether vertex input is robust. The vertex shader decides if it comes with the same description. */
    boolean hasRobustInput(@Nullable Shader vertex) {
        Robustness deciding = vertex == null ? robustness : vertex.checks().robustness();
        return deciding != null && deciding.has(Robustness.Kind.VERTEX_INPUTS);
    }

    /** Whether the pipeline is created with a {@code VkPipelineCreateFlagBits}. */
    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    /** Whether the pipeline is a library, which is linked into others and never bound. */
    public boolean makesLibrary() {
        return (flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0;
    }

    /** Whether there is a cache, and it has had every shader so far. */
    public boolean allCached() {
        return cache != null && !missed;
    }
}
