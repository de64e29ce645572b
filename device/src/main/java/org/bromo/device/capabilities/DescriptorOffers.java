package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.Limits.*;
import static org.bromo.device.capabilities.Offer.core;
import static org.bromo.device.capabilities.Offer.extension;

import java.util.List;
import org.bromo.pipeline.records.Resources;

/** The rows for descriptors, and for what an access outside one does. */
final class DescriptorOffers {
    private static final int INLINE_BLOCKS = 32;

    private DescriptorOffers() {}

    static List<Offer> rows() {
        return List.of(
                core().features("Features", """
                        robustBufferAccess shaderUniformBufferArrayDynamicIndexing
                        shaderSampledImageArrayDynamicIndexing shaderStorageBufferArrayDynamicIndexing
                        shaderStorageImageArrayDynamicIndexing
                        """),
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
                extension("KHR_descriptor_update_template", 1));
    }

    private static Offer descriptorIndexing() {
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
                        """, Resources.MAX_DYNAMIC_OFFSETS / 2);
    }
}
