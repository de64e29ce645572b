package org.bromo.generator;

import static java.util.Map.entry;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What LWJGL cannot tell about the pointers of commands and structures. A key is a command and its parameter, or a
 * structure and its member. A value is C code, in which a command's parameters have Vulkan's names, {@code self} is the
 * structure, and the functions of {@code ignored.c} and {@code subsets.c} can be called.
 */
final class PointerRules {
    private static final String IS_CHECKED = "call->device->connection->is_checked";
    private static final String SPARSE_COUNT = "*(const uint32_t *)pSparseMemoryRequirementCount";

    private static final String GEOMETRY_COUNT =
            "(uint64_t)((const VkAccelerationStructureBuildGeometryInfoKHR *)pInfos)[i].geometryCount";

    /** For an array of pointers, the bytes behind element {@code i}. The device must follow no pointer in those. */
    static final Map<String, String> TARGETS = Map.of(
            "VkAccelerationStructureBuildGeometryInfoKHR.ppGeometries",
            "sizeof(VkAccelerationStructureGeometryKHR)",
            "vkCmdBuildAccelerationStructuresKHR.ppBuildRangeInfos",
            GEOMETRY_COUNT + " * sizeof(VkAccelerationStructureBuildRangeInfoKHR)",
            "vkCmdBuildAccelerationStructuresIndirectKHR.ppMaxPrimitiveCounts",
            GEOMETRY_COUNT + " * sizeof(uint32_t)");

    /** The number of elements behind a pointer. */
    static final Map<String, String> COUNTS = Map.ofEntries(
            entry(
                    "vkAllocateCommandBuffers.pCommandBuffers",
                    "((const VkCommandBufferAllocateInfo *)pAllocateInfo)->commandBufferCount"),
            entry(
                    "vkAllocateDescriptorSets.pDescriptorSets",
                    "((const VkDescriptorSetAllocateInfo *)pAllocateInfo)->descriptorSetCount"),
            entry("vkCmdDrawMultiIndexedEXT.pVertexOffset", "1"),
            entry("vkCmdSetBlendConstants.blendConstants", "4"),
            entry("vkCmdSetSampleMaskEXT.pSampleMask", "1"),
            entry(
                    "vkGetAccelerationStructureBuildSizesKHR.pMaxPrimitiveCounts",
                    "((const VkAccelerationStructureBuildGeometryInfoKHR *)pBuildInfo)->geometryCount"),
            entry("vkGetCalibratedTimestampsKHR.pMaxDeviation", "1"),
            entry("vkGetDescriptorSetLayoutSizeEXT.pLayoutSizeInBytes", "1"),
            entry("vkGetDeviceGroupPeerMemoryFeatures.pPeerMemoryFeatures", "1"),
            entry("vkGetDeviceMemoryCommitment.pCommittedMemoryInBytes", "1"),
            entry("vkGetDeviceImageSparseMemoryRequirements.pSparseMemoryRequirements", SPARSE_COUNT),
            entry("vkGetImageSparseMemoryRequirements.pSparseMemoryRequirements", SPARSE_COUNT),
            entry("vkGetImageSparseMemoryRequirements2.pSparseMemoryRequirements", SPARSE_COUNT),
            entry("vkGetPipelineCacheData.pData", "*(const uint64_t *)pDataSize"),
            entry("vkGetShaderBinaryDataEXT.pData", "*(const uint64_t *)pDataSize"),
            entry("vkGetSwapchainImagesKHR.pSwapchainImages", "*(const uint32_t *)pSwapchainImageCount"),
            entry("VkAccelerationStructureVersionInfoKHR.pVersionData", "2 * VK_UUID_SIZE"),
            entry("VkBindMemoryStatus.pResult", "1"),
            entry("VkPipelineMultisampleStateCreateInfo.pSampleMask", "1"));

    /** The stride of an array whose elements need not follow each other. They must hold no pointers. */
    static final Map<String, String> STRIDES = Map.of(
            "vkCmdDrawMultiEXT.pVertexInfo", "stride",
            "vkCmdDrawMultiIndexedEXT.pIndexInfo", "stride");

    /** The descriptor update template that describes the data behind a pointer. */
    static final Map<String, String> TEMPLATES = Map.of(
            "vkUpdateDescriptorSetWithTemplate.pData", "descriptorUpdateTemplate",
            "vkCmdPushDescriptorSetWithTemplate.pData", "descriptorUpdateTemplate",
            "VkPushDescriptorSetWithTemplateInfo.pData", "self->descriptorUpdateTemplate");

    /** The condition under which a pointer is valid and needed. Otherwise the device sees null. */
    static final Map<String, String> CONDITIONS = Map.ofEntries(
            entry("vkCmdPipelineBarrier.pMemoryBarriers", IS_CHECKED),
            entry("vkCmdPipelineBarrier.pBufferMemoryBarriers", IS_CHECKED),
            entry("vkCmdPipelineBarrier.pImageMemoryBarriers", IS_CHECKED),
            entry("vkCmdWaitEvents.pMemoryBarriers", IS_CHECKED),
            entry("vkCmdWaitEvents.pBufferMemoryBarriers", IS_CHECKED),
            entry("vkCmdWaitEvents.pImageMemoryBarriers", IS_CHECKED),
            entry("vkCmdPipelineBarrier2.pDependencyInfo", IS_CHECKED),
            entry("vkCmdWaitEvents2.pDependencyInfos", IS_CHECKED),
            entry("VkWriteDescriptorSet.pImageInfo", "takes_image_infos(self->descriptorType)"),
            entry("VkWriteDescriptorSet.pBufferInfo", "takes_buffer_infos(self->descriptorType)"),
            entry("VkWriteDescriptorSet.pTexelBufferView", "takes_texel_buffers(self->descriptorType)"),
            entry(
                    "VkDescriptorSetLayoutBinding.pImmutableSamplers",
                    "self->descriptorType <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER"),
            entry("VkFramebufferCreateInfo.pAttachments", "!(self->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT)"),
            entry("VkGraphicsPipelineCreateInfo.pStages", "describes(call, PRE_RASTERIZATION | FRAGMENT_SHADER)"),
            entry("VkGraphicsPipelineCreateInfo.pInputAssemblyState", "takes_vertices(call)"),
            entry("VkGraphicsPipelineCreateInfo.pRasterizationState", "describes(call, PRE_RASTERIZATION)"),
            entry(
                    "VkGraphicsPipelineCreateInfo.pVertexInputState",
                    "takes_vertices(call) && !is_dynamic(call, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT)"),
            entry(
                    "VkGraphicsPipelineCreateInfo.pTessellationState",
                    "describes(call, PRE_RASTERIZATION) && has_stage(call, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)"),
            entry(
                    "VkGraphicsPipelineCreateInfo.pViewportState",
                    "describes(call, PRE_RASTERIZATION) && rasterizes(call)"),
            entry(
                    "VkGraphicsPipelineCreateInfo.pMultisampleState",
                    "describes(call, FRAGMENT_SHADER | FRAGMENT_OUTPUT) && rasterizes(call)"),
            entry(
                    "VkGraphicsPipelineCreateInfo.pDepthStencilState",
                    "describes(call, FRAGMENT_SHADER) && draws_depth_or_stencil(call)"),
            entry(
                    "VkGraphicsPipelineCreateInfo.pColorBlendState",
                    "describes(call, FRAGMENT_OUTPUT) && draws_color(call)"),
            entry(
                    "VkPipelineViewportStateCreateInfo.pViewports",
                    "!is_dynamic(call, VK_DYNAMIC_STATE_VIEWPORT)"
                            + " && !is_dynamic(call, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT)"),
            entry(
                    "VkPipelineViewportStateCreateInfo.pScissors",
                    "!is_dynamic(call, VK_DYNAMIC_STATE_SCISSOR)"
                            + " && !is_dynamic(call, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT)"),
            entry(
                    "VkPipelineMultisampleStateCreateInfo.pSampleMask",
                    "!is_dynamic(call, VK_DYNAMIC_STATE_SAMPLE_MASK_EXT)"),
            entry(
                    "VkPipelineRenderingCreateInfo.pColorAttachmentFormats",
                    "describes(call, FRAGMENT_OUTPUT) && !((const VkGraphicsPipelineCreateInfo *)call->root)->renderPass"),
            entry("VkSampleLocationsInfoEXT.pSampleLocations", "takes_sample_locations(call)"),
            entry(
                    "VkPipelineColorBlendStateCreateInfo.pAttachments",
                    "!is_dynamic(call, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT)"
                            + " || !is_dynamic(call, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT)"
                            + " || !is_dynamic(call, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT)"),
            entry(
                    "VkPipelineColorWriteCreateInfoEXT.pColorWriteEnables",
                    "!is_dynamic(call, VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT)"));

    /**
     * For a pointer in a union, the values that select it. They are those of the member {@code type} of the structure
     * around the union.
     */
    static final Map<String, List<String>> SELECTORS = Map.ofEntries(
            selected(
                    "VkIndirectCommandsTokenDataEXT.pPushConstant",
                    "VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_EXT",
                    "VK_INDIRECT_COMMANDS_TOKEN_TYPE_SEQUENCE_INDEX_EXT"),
            selected(
                    "VkIndirectCommandsTokenDataEXT.pVertexBuffer",
                    "VK_INDIRECT_COMMANDS_TOKEN_TYPE_VERTEX_BUFFER_EXT"),
            selected("VkIndirectCommandsTokenDataEXT.pIndexBuffer", "VK_INDIRECT_COMMANDS_TOKEN_TYPE_INDEX_BUFFER_EXT"),
            selected(
                    "VkIndirectCommandsTokenDataEXT.pExecutionSet",
                    "VK_INDIRECT_COMMANDS_TOKEN_TYPE_EXECUTION_SET_EXT"),
            selected(
                    "VkIndirectExecutionSetInfoEXT.pPipelineInfo", "VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT"),
            selected(
                    "VkIndirectExecutionSetInfoEXT.pShaderInfo",
                    "VK_INDIRECT_EXECUTION_SET_INFO_TYPE_SHADER_OBJECTS_EXT"));

    /** The pointers that the device never follows, but gives back to the library or only examines. */
    static final Set<String> OPAQUE =
            Set.of("VkImportMemoryHostPointerInfoEXT.pHostPointer", "vkGetMemoryHostPointerPropertiesEXT.pHostPointer");

    /**
     * What the device does not read, but another driver needs when {@code bromo compare} replays a program. A
     * structure in a {@code pNext} chain is named with {@code find}.
     */
    static final Set<String> REPLAYED = Set.of(
            "VkBufferUsageFlags2CreateInfo.find",
            "VkImageStencilUsageCreateInfo.find",
            "VkImageViewUsageCreateInfo.find",
            "VkPipelineLayoutCreateInfo.pPushConstantRanges",
            "VkPipelineRenderingCreateInfo.pColorAttachmentFormats",
            "VkPipelineShaderStageRequiredSubgroupSizeCreateInfo.find",
            "VkShaderCreateInfoEXT.pPushConstantRanges");

    private PointerRules() {}

    private static Map.Entry<String, List<String>> selected(String key, String... types) {
        return entry(key, List.of(types));
    }
}
