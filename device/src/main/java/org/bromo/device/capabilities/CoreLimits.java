package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.DeviceLimits.*;

import java.util.Collections;
import java.util.List;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.analysis.TessellationModes;
import org.bromo.pipeline.sampling.SamplerRecord;
import org.bromo.rasterizer.tessellation.Levels;

/** The contents of {@code VkPhysicalDeviceLimits} (Vulkan, "Limits"). */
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
                .with("maxPushConstantsSize", BindingBlock.MAX_PUSH_CONSTANT_BYTES)
                .with("maxMemoryAllocationCount", ALLOCATIONS)
                .with("maxSamplerAllocationCount", 1 << 20)
                .with("bufferImageGranularity", 1)
                .with("sparseAddressSpaceSize", SPARSE_BYTES)
                .with("maxBoundDescriptorSets", BindingBlock.MAX_SETS)
                .withAll("""
                        maxPerStageDescriptorSamplers maxPerStageDescriptorUniformBuffers
                        maxPerStageDescriptorStorageBuffers maxPerStageDescriptorSampledImages
                        maxPerStageDescriptorStorageImages maxPerStageDescriptorInputAttachments maxPerStageResources
                        maxDescriptorSetSamplers maxDescriptorSetUniformBuffers maxDescriptorSetStorageBuffers
                        maxDescriptorSetSampledImages maxDescriptorSetStorageImages maxDescriptorSetInputAttachments
                        maxFragmentCombinedOutputResources
                        """, DESCRIPTORS)
                .withAll(
                        "maxDescriptorSetUniformBuffersDynamic maxDescriptorSetStorageBuffersDynamic",
                        BindingBlock.MAX_DYNAMIC_OFFSETS / 2)
                .with("maxVertexInputAttributes", VERTEX_ATTRIBUTES)
                .with("maxVertexInputBindings", VERTEX_BINDINGS)
                .with("maxVertexInputAttributeOffset", 4095)
                .with("maxVertexInputBindingStride", 4096)
                .withAll("""
                        maxVertexOutputComponents maxGeometryInputComponents maxGeometryOutputComponents
                        maxFragmentInputComponents maxTessellationControlPerVertexInputComponents
                        maxTessellationControlPerVertexOutputComponents maxTessellationControlPerPatchOutputComponents
                        maxTessellationEvaluationInputComponents maxTessellationEvaluationOutputComponents
                        """, 4 * VertexRecord.MAX_LOCATIONS)
                .with("maxTessellationGenerationLevel", Levels.MAX_LEVEL)
                .with("maxTessellationPatchSize", TessellationModes.MAX_PATCH_SIZE)
                .with(
                        "maxTessellationControlTotalOutputComponents",
                        4 * VertexRecord.MAX_LOCATIONS * (TessellationModes.MAX_PATCH_SIZE + 1))
                .with("maxGeometryShaderInvocations", GeometryLayout.MAX_INVOCATIONS)
                .with("maxGeometryOutputVertices", GeometryLayout.MAX_VERTICES)
                .with("maxGeometryTotalOutputComponents", 1024)
                .withAll("maxFragmentOutputAttachments maxColorAttachments", COLOR_ATTACHMENTS)
                .with("maxComputeSharedMemorySize", SHARED_MEMORY_BYTES)
                .with("maxComputeWorkGroupCount", Collections.nCopies(3, DeviceLimits.WORKGROUPS_AN_AXIS))
                .with("maxComputeWorkGroupInvocations", WORKGROUP_INVOCATIONS)
                .with(
                        "maxComputeWorkGroupSize",
                        List.of(WORKGROUP_INVOCATIONS, WORKGROUP_INVOCATIONS, WORKGROUP_INVOCATIONS))
                .withAll("subPixelPrecisionBits subTexelPrecisionBits mipmapPrecisionBits viewportSubPixelBits", 8)
                .withAll("maxDrawIndexedIndexValue maxDrawIndirectCount", 0xFFFF_FFFFL)
                .with("maxSamplerLodBias", SamplerRecord.MAX_LOD_BIAS)
                .with("maxSamplerAnisotropy", SamplerRecord.MAX_ANISOTROPY)
                .with("maxViewports", VIEWPORTS)
                .with("maxViewportDimensions", List.of(IMAGE_SIZE, IMAGE_SIZE))
                .with("viewportBoundsRange", List.of(-2f * IMAGE_SIZE, 2f * IMAGE_SIZE - 1))
                .withAll("minMemoryMapAlignment nonCoherentAtomSize", 64)
                .withAll("""
                        minTexelBufferOffsetAlignment minUniformBufferOffsetAlignment minStorageBufferOffsetAlignment
                        """, BUFFER_ALIGNMENT)
                .with("minTexelOffset", -8)
                .with("maxTexelOffset", 7)
                .with("minTexelGatherOffset", -32)
                .with("maxTexelGatherOffset", 31)
                .with("minInterpolationOffset", -0.5f)
                .with("maxInterpolationOffset", 0.5f)
                .with("subPixelInterpolationOffsetBits", 8)
                .withAll(
                        "maxClipDistances maxCullDistances maxCombinedClipAndCullDistances", VertexRecord.MAX_DISTANCES)
                .with("maxFragmentDualSrcAttachments", 1)
                .withAll("""
                        framebufferColorSampleCounts framebufferDepthSampleCounts framebufferStencilSampleCounts
                        framebufferNoAttachmentsSampleCounts sampledImageColorSampleCounts
                        sampledImageIntegerSampleCounts sampledImageDepthSampleCounts sampledImageStencilSampleCounts
                        storageImageSampleCounts
                        """, SAMPLE_COUNTS)
                .with("maxSampleMaskWords", 1)
                .withAll("timestampComputeAndGraphics standardSampleLocations strictLines", true)
                .with("timestampPeriod", 1f)
                .with("discreteQueuePriorities", 2)
                .with("pointSizeRange", List.of(1f, 1024f))
                .with("lineWidthRange", List.of(1f, 64f))
                .withAll("pointSizeGranularity lineWidthGranularity", 1f / 128)
                .withAll("optimalBufferCopyOffsetAlignment optimalBufferCopyRowPitchAlignment", 1);
    }
}
