package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.EXTShaderObject.VK_SHADER_CODE_TYPE_BINARY_EXT;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.structs.VkShaderCreateInfoEXT;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.state.BoundShaders;
import org.jspecify.annotations.Nullable;

/**
 * A {@code VkShaderEXT} (Vulkan, "Shader Objects"). A pipeline's stages are compiled alone too, so linking and the
 * next stage change nothing, and both kinds share their code.
 */
public final class ShaderObject extends VulkanObject {
    /** No command sets these states. Samples are shaded only if the fragment shader asks for it. */
    private static final long STATIC = State.MIN_SAMPLE_SHADING.bit()
            | State.UNRESTRICTED_DEPTH.bit()
            | State.COLOR_COUNT.bit()
            | State.ROBUST_INPUT.bit();

    /** The bound on {@link #drawStates}, whose keys would otherwise keep destroyed shaders for ever. */
    private static final int MAX_COMBINATIONS = 256;

    private final ShaderCode code;
    private final Shader shader;
    private final boolean unrestrictedDepth;
    private final boolean robustInput;
    private final Map<BoundShaders, DrawStateCache> drawStates = new ConcurrentHashMap<>();

    private ShaderObject(ShaderCode code, Shader shader, boolean unrestrictedDepth, boolean robustInput) {
        this.code = code;
        this.shader = shader;
        this.unrestrictedDepth = unrestrictedDepth;
        this.robustInput = robustInput;
    }

    /** Compiles a shader, or returns null if its code is a binary that Bromo cannot use. */
    public static @Nullable ShaderObject of(
            VkShaderCreateInfoEXT info, ShaderSource source, boolean unrestrictedDepth) {
        ShaderCode code = info.codeType() == VK_SHADER_CODE_TYPE_BINARY_EXT
                ? ShaderBinary.read(info.pCode(), info.codeSize())
                : ShaderCode.of(info);
        if (code == null || code.stage().vulkanBit() != info.stage()) {
            return null;
        }
        PipelineLayout layout = new PipelineLayout(info.setLayoutCount(), info.pSetLayouts());
        return new ShaderObject(code, source.shader(code, layout), unrestrictedDepth, source.hasRobustInput(null));
    }

    public Shader shader() {
        return shader;
    }

    public byte[] binary() {
        return ShaderBinary.write(code);
    }

    /**
     * Returns the cache for draws whose shaders begin with this one. It does for that combination what a pipeline's
     * does, with all state dynamic.
     */
    public DrawStateCache drawStates(BoundShaders shaders) {
        DrawStateCache cache = drawStates.get(shaders);
        if (cache == null) {
            StateWords words = new StateWords();
            words.set(State.UNRESTRICTED_DEPTH, unrestrictedDepth);
            words.set(State.ROBUST_INPUT, robustInput);
            words.set(State.COLOR_COUNT, DeviceLimits.COLOR_ATTACHMENTS);
            cache = new DrawStateCache(words, State.EVERY & ~STATIC, shaders);
            if (drawStates.size() >= MAX_COMBINATIONS) {
                drawStates.clear();
            }
            drawStates.put(shaders, cache);
        }
        return cache;
    }
}
