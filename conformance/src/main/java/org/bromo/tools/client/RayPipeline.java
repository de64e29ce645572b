package org.bromo.tools.client;

import static org.bromo.tools.client.VulkanResults.check;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.KHRRayTracingPipeline.*;

import java.util.List;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.KHRPipelineLibrary;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkPhysicalDeviceRayTracingPipelinePropertiesKHR;
import org.lwjgl.vulkan.VkPipelineLibraryCreateInfoKHR;
import org.lwjgl.vulkan.VkPipelineShaderStageCreateInfo;
import org.lwjgl.vulkan.VkRayTracingPipelineCreateInfoKHR;
import org.lwjgl.vulkan.VkRayTracingPipelineInterfaceCreateInfoKHR;
import org.lwjgl.vulkan.VkRayTracingShaderGroupCreateInfoKHR;
import org.lwjgl.vulkan.VkStridedDeviceAddressRegionKHR;

/** A ray tracing pipeline or library on a device, which makes its own shader binding tables. */
public final class RayPipeline {
    /** The room on the stack for a stage, a group or a library, and for each specialisation constant. */
    private static final int STACK_BYTES = 256;

    /**
     * What a pipeline is besides its shaders.
     *
     * @param flags {@code VkPipelineCreateFlags}
     */
    public record Options(int flags, int recursionDepth, int payloadBytes, int attributeBytes) {}

    /** A shader binding table in a buffer. */
    public record Table(long deviceAddress, long stride, long size) {
        public static final Table NONE = new Table(0, 0, 0);

        private VkStridedDeviceAddressRegionKHR describe(MemoryStack stack) {
            return VkStridedDeviceAddressRegionKHR.calloc(stack).set(deviceAddress, stride, size);
        }
    }

    private final LogicalDevice device;
    private final VkPhysicalDeviceRayTracingPipelinePropertiesKHR properties;
    private final long handle;

    /** Each group lists its shaders by their places among the stages. */
    public RayPipeline(
            LogicalDevice device,
            VkPhysicalDeviceRayTracingPipelinePropertiesKHR properties,
            List<ShaderStage> stages,
            List<List<Integer>> groups,
            List<RayPipeline> libraries,
            DescriptorSets bindings,
            Options options) {
        this.device = device;
        this.properties = properties;
        int room = stages.stream()
                .mapToInt(each -> STACK_BYTES * (1 + each.constants().size())
                        + 4 * each.entryPoint().length())
                .sum();
        try (MemoryStack stack = MemoryStack.create(room + STACK_BYTES * (groups.size() + libraries.size() + 4))
                .push()) {
            var stageInfos = VkPipelineShaderStageCreateInfo.calloc(stages.size(), stack);
            for (int i = 0; i < stages.size(); i++) {
                stages.get(i).describe(stageInfos.get(i), stack);
            }
            var groupInfos = VkRayTracingShaderGroupCreateInfoKHR.calloc(groups.size(), stack);
            for (int i = 0; i < groups.size(); i++) {
                describe(groupInfos.get(i), groups.get(i), stages);
            }
            var info = VkRayTracingPipelineCreateInfoKHR.calloc(1, stack)
                    .sType$Default()
                    .flags(options.flags)
                    .pStages(stageInfos)
                    .pGroups(groupInfos)
                    .maxPipelineRayRecursionDepth(options.recursionDepth)
                    .layout(bindings.layout());
            if (!libraries.isEmpty()) {
                info.pLibraryInfo(VkPipelineLibraryCreateInfoKHR.calloc(stack)
                        .sType$Default()
                        .pLibraries(stack.longs(libraries.stream()
                                .mapToLong(RayPipeline::handle)
                                .toArray())));
            }
            if (!libraries.isEmpty() || (options.flags & KHRPipelineLibrary.VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0) {
                info.pLibraryInterface(VkRayTracingPipelineInterfaceCreateInfoKHR.calloc(stack)
                        .sType$Default()
                        .maxPipelineRayPayloadSize(options.payloadBytes)
                        .maxPipelineRayHitAttributeSize(options.attributeBytes));
            }
            handle = device.create(
                    (on, infos, allocator, result) ->
                            vkCreateRayTracingPipelinesKHR(on, 0, 0, infos, allocator, result),
                    info,
                    VK10::vkDestroyPipeline);
        }
    }

    private static void describe(
            VkRayTracingShaderGroupCreateInfoKHR info, List<Integer> group, List<ShaderStage> stages) {
        int unused = VK_SHADER_UNUSED_KHR;
        info.sType$Default()
                .type(VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR)
                .generalShader(unused)
                .closestHitShader(unused)
                .anyHitShader(unused)
                .intersectionShader(unused);
        for (int index : group) {
            switch (stages.get(index).stage()) {
                case CLOSEST_HIT -> info.closestHitShader(index);
                case ANY_HIT -> info.anyHitShader(index);
                case INTERSECTION ->
                    info.intersectionShader(index).type(VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR);
                default -> info.generalShader(index).type(VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR);
            }
        }
    }

    public long handle() {
        return handle;
    }

    /** Makes a table with a record for each of these groups, which are numbered on through the libraries. */
    public Table table(List<Integer> groups) {
        int size = properties.shaderGroupHandleSize();
        int stride =
                Math.ceilDiv(size, properties.shaderGroupHandleAlignment()) * properties.shaderGroupHandleAlignment();
        long bytes = (long) stride * groups.size();
        HostBuffer buffer = HostBuffer.withAddress(device, bytes, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
        for (int i = 0; i < groups.size(); i++) {
            check(
                    vkGetRayTracingShaderGroupHandlesKHR(
                            device.handle(),
                            handle,
                            groups.get(i),
                            1,
                            buffer.bytes().slice(i * stride, size)),
                    "vkGetRayTracingShaderGroupHandlesKHR");
        }
        return new Table(buffer.deviceAddress(device), stride, bytes);
    }

    /** Records a trace with the tables for ray generation, misses, hits and callables. The first gives only one record. */
    public static void trace(VkCommandBuffer commands, List<Table> tables, int width, int height, int depth) {
        try (MemoryStack stack = stackPush()) {
            vkCmdTraceRaysKHR(
                    commands,
                    tables.get(0).describe(stack).size(tables.get(0).stride),
                    tables.get(1).describe(stack),
                    tables.get(2).describe(stack),
                    tables.get(3).describe(stack),
                    width,
                    height,
                    depth);
        }
    }
}
