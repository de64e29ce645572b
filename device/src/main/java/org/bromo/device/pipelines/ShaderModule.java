package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.NVGLSLShader.VK_ERROR_INVALID_SHADER_NV;

import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkShaderModuleCreateInfo;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.SpirvModule;
import org.jspecify.annotations.Nullable;

/** A {@code VkShaderModule}, whose SPIR-V is parsed once for all the pipelines that use it. */
public final class ShaderModule extends VulkanObject {
    private final int[] words;
    private final @Nullable SpirvModule parsed;

    public ShaderModule(VkShaderModuleCreateInfo info) {
        this(info.pCode(), info.codeSize());
    }

    ShaderModule(long pCode, long bytes) {
        this(read(pCode, bytes));
    }

    ShaderModule(int[] words) {
        this.words = words;
        parsed = parseIfSupported(words);
    }

    private static int[] read(long pCode, long bytes) {
        if (bytes % Integer.BYTES != 0 || bytes != (int) bytes || bytes < 0) {
            throw new VulkanException(
                    VK_ERROR_INVALID_SHADER_NV,
                    "SPIR-V is whole 32-bit words, below 2 GiB, but codeSize is " + Long.toUnsignedString(bytes));
        }
        return Struct.ints(pCode, (int) bytes / Integer.BYTES);
    }

    /**
     * Returns null for a module that Bromo does not support. Programs load modules that they use only where a feature
     * exists, so it is the pipeline that gets the refusal.
     */
    private static @Nullable SpirvModule parseIfSupported(int[] words) {
        try {
            return SpirvModule.parse(words, Settings.current().check());
        } catch (SpirvException e) {
            if (e.isUnsupported()) {
                return null;
            }
            throw e;
        }
    }

    /** Returns the parsed module, or throws the {@link SpirvException} that says what Bromo lacks. */
    SpirvModule spirv() {
        return parsed != null ? parsed : SpirvModule.parse(words);
    }

    int[] words() {
        return words;
    }
}
