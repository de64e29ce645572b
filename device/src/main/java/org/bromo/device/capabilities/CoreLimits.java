package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.Limits.*;
import static org.lwjgl.vulkan.VK10.VK_SAMPLE_COUNT_1_BIT;

import java.util.List;

/** The contents of {@code VkPhysicalDeviceLimits}. Those of geometry and tessellation shaders stay zero. */
final class CoreLimits {
    private CoreLimits() {}

    static StructValues values() {
        return StructValues.of("VkPhysicalDeviceLimits")
                .withAll("""
                        maxImageDimension1D maxImageDimension2D maxImageDimensionCube maxFramebufferWidth
                        maxFramebufferHeight
                        """, IMAGE_SIZE)
                .with("maxImageDimension3D", IMAGE_SIZE_3D)
                .withAll("maxImageArrayLayers maxFramebufferLayers", IMAGE_LAYERS)
                .with("maxTexelBufferElements", TEXEL_BUFFER_ELEMENTS)
                .withAll("maxUniformBufferRange maxStorageBufferRange", BUFFER_RANGE)
                .with("maxPushConstantsSize", PUSH_CONSTANT_BYTES)
                .withAll("maxMemoryAllocationCount maxSamplerAllocationCount", 1 << 20)
                .with("bufferImageGranularity", 1)
                .with("maxBoundDescriptorSets", DESCRIPTOR_SETS)
                .withAll("""
                        maxPerStageDescriptorSamplers maxPerStageDescriptorUniformBuffers
                        maxPerStageDescriptorStorageBuffers maxPerStageDescriptorSampledImages
                        maxPerStageDescriptorStorageImages maxPerStageDescriptorInputAttachments maxPerStageResources
                        maxDescriptorSetSamplers maxDescriptorSetUniformBuffers maxDescriptorSetStorageBuffers
                        maxDescriptorSetSampledImages maxDescriptorSetStorageImages maxDescriptorSetInputAttachments
                        maxFragmentCombinedOutputResources
                        """, DESCRIPTORS)
                .withAll("maxDescriptorSetUniformBuffersDynamic maxDescriptorSetStorageBuffersDynamic", DYNAMIC_BUFFERS)
                .with("maxVertexInputAttributes", VERTEX_ATTRIBUTES)
                .with("maxVertexInputBindings", VERTEX_BINDINGS)
                .with("maxVertexInputAttributeOffset", 4095)
                .with("maxVertexInputBindingStride", 4096)
                .withAll("maxVertexOutputComponents maxFragmentInputComponents", 128)
                .withAll("maxFragmentOutputAttachments maxColorAttachments", COLOR_ATTACHMENTS)
                .with("maxComputeSharedMemorySize", SHARED_MEMORY_BYTES)
                .with("maxComputeWorkGroupCount", List.of(65535, 65535, 65535))
                .with("maxComputeWorkGroupInvocations", WORKGROUP_INVOCATIONS)
                .with(
                        "maxComputeWorkGroupSize",
                        List.of(WORKGROUP_INVOCATIONS, WORKGROUP_INVOCATIONS, WORKGROUP_INVOCATIONS))
                .withAll("subPixelPrecisionBits subTexelPrecisionBits mipmapPrecisionBits viewportSubPixelBits", 8)
                .withAll("maxDrawIndexedIndexValue maxDrawIndirectCount", 0xFFFF_FFFFL)
                .with("maxSamplerLodBias", 16f)
                .with("maxSamplerAnisotropy", 1f)
                .with("maxViewports", VIEWPORTS)
                .with("maxViewportDimensions", List.of(IMAGE_SIZE, IMAGE_SIZE))
                .with("viewportBoundsRange", List.of(-2f * IMAGE_SIZE, 2f * IMAGE_SIZE - 1))
                .withAll("minMemoryMapAlignment nonCoherentAtomSize", 64)
                .withAll("""
                        minTexelBufferOffsetAlignment minUniformBufferOffsetAlignment minStorageBufferOffsetAlignment
                        """, BUFFER_ALIGNMENT)
                .with("minTexelOffset", -8)
                .with("maxTexelOffset", 7)
                .withAll("""
                        framebufferColorSampleCounts framebufferDepthSampleCounts framebufferStencilSampleCounts
                        framebufferNoAttachmentsSampleCounts sampledImageColorSampleCounts
                        sampledImageIntegerSampleCounts sampledImageDepthSampleCounts sampledImageStencilSampleCounts
                        """, SAMPLE_COUNTS)
                .with("storageImageSampleCounts", VK_SAMPLE_COUNT_1_BIT)
                .with("maxSampleMaskWords", 1)
                .withAll("timestampComputeAndGraphics standardSampleLocations", true)
                .with("timestampPeriod", 1f)
                .with("discreteQueuePriorities", 2)
                .withAll("pointSizeRange lineWidthRange", List.of(1f, 1f))
                .withAll("optimalBufferCopyOffsetAlignment optimalBufferCopyRowPitchAlignment", 1);
    }
}
