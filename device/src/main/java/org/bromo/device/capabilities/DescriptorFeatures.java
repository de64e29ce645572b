package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.DeviceLimits.*;
import static org.bromo.device.capabilities.FeatureSet.core;
import static org.bromo.device.capabilities.FeatureSet.extension;
import static org.lwjgl.vulkan.VK14.*;

import java.util.List;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.BufferedDescriptor;

/** The rows of the capability table for descriptors, and for what an access outside one does. */
final class DescriptorFeatures {
    private static final int INLINE_BLOCKS = 32;

    private DescriptorFeatures() {}

    static List<FeatureSet> rows() {
        return List.of(
                core().features("Features", """
                        robustBufferAccess shaderUniformBufferArrayDynamicIndexing
                        shaderSampledImageArrayDynamicIndexing shaderStorageBufferArrayDynamicIndexing
                        shaderStorageImageArrayDynamicIndexing
                        """),
                descriptorBuffer(),
                descriptorIndexing(),
                extension("EXT_image_robustness", 1).features("ImageRobustnessFeatures", "robustImageAccess"),
                extension("EXT_inline_uniform_block", 1)
                        .features("InlineUniformBlockFeatures", """
                                inlineUniformBlock descriptorBindingInlineUniformBlockUpdateAfterBind
                                """)
                        .properties("InlineUniformBlockProperties")
                        .with("maxInlineUniformBlockSize", INLINE_BLOCK_BYTES)
                        .with("""
                                maxPerStageDescriptorInlineUniformBlocks maxDescriptorSetInlineUniformBlocks
                                maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks
                                maxDescriptorSetUpdateAfterBindInlineUniformBlocks
                                """, INLINE_BLOCKS)
                        .properties("Vulkan13Properties")
                        .with("maxInlineUniformTotalSize", INLINE_BLOCKS * INLINE_BLOCK_BYTES),
                extension("EXT_mutable_descriptor_type", 1)
                        .alias("VALVE_mutable_descriptor_type", 1)
                        .features("MutableDescriptorTypeFeaturesEXT", "mutableDescriptorType"),
                // Every access is checked whatever the application asks for, so the strictest behaviour is the only
                // one.
                extension("EXT_pipeline_robustness", 1)
                        .features("PipelineRobustnessFeaturesEXT", "pipelineRobustness")
                        .properties("PipelineRobustnessPropertiesEXT")
                        .with("""
                                defaultRobustnessStorageBuffers defaultRobustnessUniformBuffers
                                defaultRobustnessVertexInputs
                                """, VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2)
                        .with("defaultRobustnessImages", VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_ROBUST_IMAGE_ACCESS_2),
                extension("EXT_robustness2", 1)
                        .features("Robustness2FeaturesEXT", "robustBufferAccess2 robustImageAccess2 nullDescriptor")
                        .properties("Robustness2PropertiesEXT")
                        .with("robustStorageBufferAccessSizeAlignment robustUniformBufferAccessSizeAlignment", 1),
                extension("KHR_descriptor_update_template", 1),
                extension("KHR_push_descriptor", 2)
                        .features("Vulkan14Features", "pushDescriptor")
                        .properties("PushDescriptorPropertiesKHR")
                        .with("maxPushDescriptors", PUSH_DESCRIPTORS));
    }

    private static FeatureSet descriptorBuffer() {
        return extension("EXT_descriptor_buffer", 1)
                .features("DescriptorBufferFeaturesEXT", """
                        descriptorBuffer descriptorBufferImageLayoutIgnored descriptorBufferPushDescriptors
                        """)
                .properties("DescriptorBufferPropertiesEXT")
                .with("""
                        combinedImageSamplerDescriptorSingleArray bufferlessPushDescriptors
                        allowSamplerImageViewPostSubmitCreation
                        """, true)
                .with("descriptorBufferOffsetAlignment", Integer.BYTES)
                .with("""
                        maxDescriptorBufferBindings maxResourceDescriptorBufferBindings
                        maxSamplerDescriptorBufferBindings
                        """, DeviceLimits.DESCRIPTOR_BUFFERS)
                .with("maxEmbeddedImmutableSamplerBindings", BindingBlock.MAX_SETS)
                .with("maxEmbeddedImmutableSamplers", DeviceLimits.EMBEDDED_SAMPLERS)
                .with("""
                        samplerDescriptorSize combinedImageSamplerDescriptorSize sampledImageDescriptorSize
                        storageImageDescriptorSize uniformTexelBufferDescriptorSize robustUniformTexelBufferDescriptorSize
                        storageTexelBufferDescriptorSize robustStorageTexelBufferDescriptorSize uniformBufferDescriptorSize
                        robustUniformBufferDescriptorSize storageBufferDescriptorSize robustStorageBufferDescriptorSize
                        inputAttachmentDescriptorSize accelerationStructureDescriptorSize
                        """, BufferedDescriptor.BYTES)
                .with("maxSamplerDescriptorBufferRange maxResourceDescriptorBufferRange", DeviceLimits.ALLOCATION_BYTES)
                .with("""
                        samplerDescriptorBufferAddressSpaceSize resourceDescriptorBufferAddressSpaceSize
                        descriptorBufferAddressSpaceSize
                        """, DeviceLimits.HEAP_BYTES);
    }

    private static FeatureSet descriptorIndexing() {
        return extension("EXT_descriptor_indexing", 2)
                .features("Vulkan12Features", "descriptorIndexing")
                .features("DescriptorIndexingFeatures", """
                        shaderInputAttachmentArrayDynamicIndexing shaderUniformTexelBufferArrayDynamicIndexing
                        shaderStorageTexelBufferArrayDynamicIndexing shaderUniformBufferArrayNonUniformIndexing
                        shaderSampledImageArrayNonUniformIndexing shaderStorageBufferArrayNonUniformIndexing
                        shaderStorageImageArrayNonUniformIndexing shaderInputAttachmentArrayNonUniformIndexing
                        shaderUniformTexelBufferArrayNonUniformIndexing shaderStorageTexelBufferArrayNonUniformIndexing
                        descriptorBindingUniformBufferUpdateAfterBind descriptorBindingSampledImageUpdateAfterBind
                        descriptorBindingStorageImageUpdateAfterBind descriptorBindingStorageBufferUpdateAfterBind
                        descriptorBindingUniformTexelBufferUpdateAfterBind
                        descriptorBindingStorageTexelBufferUpdateAfterBind descriptorBindingUpdateUnusedWhilePending
                        descriptorBindingPartiallyBound descriptorBindingVariableDescriptorCount runtimeDescriptorArray
                        """)
                .properties("DescriptorIndexingProperties")
                .with("maxUpdateAfterBindDescriptorsInAllPools", Integer.MAX_VALUE)
                .with("robustBufferAccessUpdateAfterBind quadDivergentImplicitLod", true)
                .with("""
                        maxPerStageDescriptorUpdateAfterBindSamplers maxPerStageDescriptorUpdateAfterBindUniformBuffers
                        maxPerStageDescriptorUpdateAfterBindStorageBuffers
                        maxPerStageDescriptorUpdateAfterBindSampledImages
                        maxPerStageDescriptorUpdateAfterBindStorageImages
                        maxPerStageDescriptorUpdateAfterBindInputAttachments maxPerStageUpdateAfterBindResources
                        maxDescriptorSetUpdateAfterBindSamplers maxDescriptorSetUpdateAfterBindUniformBuffers
                        maxDescriptorSetUpdateAfterBindStorageBuffers maxDescriptorSetUpdateAfterBindSampledImages
                        maxDescriptorSetUpdateAfterBindStorageImages maxDescriptorSetUpdateAfterBindInputAttachments
                        """, DESCRIPTORS)
                .with("""
                        maxDescriptorSetUpdateAfterBindUniformBuffersDynamic
                        maxDescriptorSetUpdateAfterBindStorageBuffersDynamic
                        """, BindingBlock.MAX_DYNAMIC_OFFSETS / 2);
    }
}
