package org.bromo.tools.client;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.system.MemoryUtil.memAlloc;
import static org.lwjgl.system.MemoryUtil.memFree;

import java.nio.ByteBuffer;
import java.util.Map;
import org.bromo.tools.shaderc.SourceStage;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkPipelineShaderStageCreateInfo;
import org.lwjgl.vulkan.VkPipelineShaderStageRequiredSubgroupSizeCreateInfo;
import org.lwjgl.vulkan.VkShaderModuleCreateInfo;
import org.lwjgl.vulkan.VkSpecializationInfo;
import org.lwjgl.vulkan.VkSpecializationMapEntry;

/**
 * One stage of a pipeline.
 *
 * @param constants the 32 bits of each specialisation constant, by its id
 * @param flags {@code VkPipelineShaderStageCreateFlags}
 * @param subgroupSize the required subgroup size, or zero for any
 */
public record ShaderStage(
        SourceStage stage,
        long module,
        String entryPoint,
        Map<Integer, Integer> constants,
        int flags,
        int subgroupSize) {
    public static ShaderStage plain(LogicalDevice device, SourceStage stage, int[] words) {
        return new ShaderStage(stage, module(device, words), "main", Map.of(), 0, 0);
    }

    public static long module(LogicalDevice device, int[] words) {
        ByteBuffer code = memAlloc(4 * words.length);
        try (MemoryStack stack = stackPush()) {
            code.asIntBuffer().put(words);
            var info = VkShaderModuleCreateInfo.calloc(stack).sType$Default().pCode(code);
            return device.create(VK10::vkCreateShaderModule, info, VK10::vkDestroyShaderModule);
        } finally {
            memFree(code);
        }
    }

    void describe(VkPipelineShaderStageCreateInfo info, MemoryStack stack) {
        info.sType$Default()
                .flags(flags)
                .stage(stage.vulkanBit())
                .module(module)
                .pName(stack.UTF8(entryPoint));
        if (subgroupSize != 0) {
            info.pNext(VkPipelineShaderStageRequiredSubgroupSizeCreateInfo.calloc(stack)
                    .sType$Default()
                    .requiredSubgroupSize(subgroupSize));
        }
        if (!constants.isEmpty()) {
            var entries = VkSpecializationMapEntry.calloc(constants.size(), stack);
            ByteBuffer data = stack.malloc(4 * constants.size());
            constants.forEach((id, bits) -> {
                entries.get(data.position() / 4).set(id, data.position(), 4);
                data.putInt(bits);
            });
            info.pSpecializationInfo(VkSpecializationInfo.calloc(stack).set(entries, data.flip()));
        }
    }
}
