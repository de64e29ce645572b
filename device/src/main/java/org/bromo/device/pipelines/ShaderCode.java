package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkPipelineShaderStageCreateInfo;
import org.bromo.device.structs.VkShaderCreateInfoEXT;
import org.bromo.device.structs.VkShaderModuleCreateInfo;
import org.bromo.device.structs.VkSpecializationInfo;
import org.bromo.device.structs.VkSpecializationMapEntry;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.ShaderKey;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;

/** The code of one stage, which is an entry point of a module with the values of its specialization constants. */
record ShaderCode(ShaderModule module, Stage stage, String entryPoint, Specialization specialization) {
    static ShaderCode of(VkPipelineShaderStageCreateInfo info) {
        VkShaderModuleCreateInfo code = info.module() == 0 ? VkShaderModuleCreateInfo.find(info) : null;
        return new ShaderCode(
                code != null ? new ShaderModule(code) : Handles.get(info.module(), ShaderModule.class),
                Stage.ofVulkanBit(info.stage()),
                Struct.string(info.pName()),
                specialization(info.pSpecializationInfo()));
    }

    /** Reads the description of a shader object whose code is SPIR-V. */
    static ShaderCode of(VkShaderCreateInfoEXT info) {
        return new ShaderCode(
                new ShaderModule(info.pCode(), info.codeSize()),
                Stage.ofVulkanBit(info.stage()),
                Struct.string(info.pName()),
                specialization(info.pSpecializationInfo()));
    }

    ShaderKey key(PipelineLayout layout, Shader.Options options) {
        SpirvModule spirv = module.spirv();
        return new ShaderKey(spirv, spirv.entryPoint(stage, entryPoint), specialization, layout.bindings(), options);
    }

    /** Returns a hash of all that this record holds, which is never zero and is the same in every process. */
    long id() {
        long hash = mix(stage.vulkanBit(), entryPoint.hashCode());
        for (int word : module.words()) {
            hash = mix(hash, word);
        }
        for (Map.Entry<Integer, Long> constant : new TreeMap<>(specialization.values()).entrySet()) {
            hash = mix(mix(hash, constant.getKey()), constant.getValue());
        }
        return mix(hash, 0) | Long.MIN_VALUE;
    }

    private static long mix(long hash, long next) {
        long product = (hash * 0x9e3779b97f4a7c15L + next) * 0xbf58476d1ce4e5b9L;
        return product ^ product >>> 29;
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
