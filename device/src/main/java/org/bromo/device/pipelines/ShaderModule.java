package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.NVGLSLShader.VK_ERROR_INVALID_SHADER_NV;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.HashMap;
import java.util.Map;
import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkPipelineShaderStageCreateInfo;
import org.bromo.device.structs.VkShaderModuleCreateInfo;
import org.bromo.device.structs.VkSpecializationInfo;
import org.bromo.device.structs.VkSpecializationMapEntry;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.ShaderKey;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/** A {@code VkShaderModule}, whose SPIR-V is parsed once for all the pipelines that use it. */
public final class ShaderModule extends VulkanObject {
    private final int[] words;
    private final @Nullable SpirvModule parsed;

    public ShaderModule(VkShaderModuleCreateInfo info) {
        long bytes = info.codeSize();
        if (bytes % Integer.BYTES != 0 || bytes != (int) bytes || bytes < 0) {
            throw new VulkanException(
                    VK_ERROR_INVALID_SHADER_NV,
                    "SPIR-V is whole 32-bit words, below 2 GiB, but codeSize is " + Long.toUnsignedString(bytes));
        }
        words = Struct.ints(info.pCode(), (int) bytes / Integer.BYTES);
        parsed = parseIfSupported(words);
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

    static ShaderKey key(VkPipelineShaderStageCreateInfo stage, PipelineLayout layout, Shader.Options options) {
        VkShaderModuleCreateInfo code = stage.module() == 0 ? VkShaderModuleCreateInfo.find(stage) : null;
        ShaderModule module = code != null ? new ShaderModule(code) : Handles.get(stage.module(), ShaderModule.class);
        SpirvModule spirv = module.parsed != null ? module.parsed : SpirvModule.parse(module.words);
        return new ShaderKey(
                spirv,
                spirv.entryPoint(Stage.ofVulkanBit(stage.stage()), Struct.string(stage.pName())),
                specialization(stage.pSpecializationInfo()),
                layout.bindings(),
                options);
    }

    private static Specialization specialization(VkSpecializationInfo info) {
        if (info.isNull()) {
            return Specialization.NONE;
        }
        Map<Integer, Long> values = new HashMap<>();
        for (int i = 0; i < info.mapEntryCount(); i++) {
            VkSpecializationMapEntry entry = info.pMapEntries(i);
            int size = Math.clamp(entry.size(), 0, Long.BYTES);
            if (Integer.toUnsignedLong(entry.offset()) + size > info.dataSize()) {
                throw new VulkanException(
                        VK_ERROR_UNKNOWN, "specialization constant " + entry.constantID() + " lies outside its data");
            }
            long value = 0;
            for (int at = 0; at < size; at++) {
                value |= Byte.toUnsignedLong(info.pData(entry.offset() + at)) << (Byte.SIZE * at);
            }
            values.put(entry.constantID(), value);
        }
        return new Specialization(values);
    }
}
