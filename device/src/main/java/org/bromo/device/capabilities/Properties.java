package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.Limits.*;
import static org.lwjgl.vulkan.VK12.*;

import java.util.List;
import org.bromo.pipeline.records.Resources;
import org.lwjgl.vulkan.KHRShaderSubgroupRotate;

/** The contents of every property structure that Bromo knows. */
final class Properties {
    private static final int DRIVER_VERSION = 1 << 12;

    /** The bridge replaces it with {@code BROMO_SUBGROUP_SIZE}. */
    private static final int SUBGROUP_SIZE = 8;

    private static final int SMALLEST_SUBGROUP = 4;
    private static final int STAGES =
            VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;
    private static final int SUBGROUP_OPERATIONS = VK_SUBGROUP_FEATURE_BASIC_BIT
            | VK_SUBGROUP_FEATURE_VOTE_BIT
            | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT
            | VK_SUBGROUP_FEATURE_BALLOT_BIT
            | VK_SUBGROUP_FEATURE_SHUFFLE_BIT
            | VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT
            | VK_SUBGROUP_FEATURE_CLUSTERED_BIT
            | VK_SUBGROUP_FEATURE_QUAD_BIT
            | KHRShaderSubgroupRotate.VK_SUBGROUP_FEATURE_ROTATE_BIT_KHR
            | KHRShaderSubgroupRotate.VK_SUBGROUP_FEATURE_ROTATE_CLUSTERED_BIT_KHR;
    private static final int MEMORY_TYPE = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
            | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
            | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
            | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    private static final int STENCIL_RESOLVES =
            VK_RESOLVE_MODE_SAMPLE_ZERO_BIT | VK_RESOLVE_MODE_MIN_BIT | VK_RESOLVE_MODE_MAX_BIT;

    private Properties() {}

    static List<StructValues> all() {
        return List.of(
                of("").with("apiVersion", Capabilities.API_VERSION)
                        .with("driverVersion", DRIVER_VERSION)
                        .with("deviceType", VK_PHYSICAL_DEVICE_TYPE_CPU)
                        .with("deviceName", "Bromo (CPU)")
                        .with("pipelineCacheUUID", Identity.PIPELINE_CACHE_UUID)
                        .withNested("limits", CoreLimits.values()),
                of("Memory")
                        .withAll("memoryTypeCount memoryHeapCount", 1)
                        .with("memoryTypes.propertyFlags", MEMORY_TYPE)
                        .with("memoryHeaps.size", HEAP_BYTES)
                        .with("memoryHeaps.flags", VK_MEMORY_HEAP_DEVICE_LOCAL_BIT),
                StructValues.of("VkQueueFamilyProperties")
                        .with("queueFlags", VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT)
                        .with("queueCount", 1)
                        .with("timestampValidBits", 64)
                        .with("minImageTransferGranularity.width", 1)
                        .with("minImageTransferGranularity.height", 1)
                        .with("minImageTransferGranularity.depth", 1),
                StructValues.of("VkPhysicalDeviceCustomBorderColorPropertiesEXT")
                        .with("maxCustomBorderColorSamplers", 1 << 20),
                of("DepthStencilResolve")
                        .with("supportedDepthResolveModes", STENCIL_RESOLVES | VK_RESOLVE_MODE_AVERAGE_BIT)
                        .with("supportedStencilResolveModes", STENCIL_RESOLVES)
                        .withAll("independentResolveNone independentResolve", true),
                descriptorIndexing(),
                of("Driver").with("driverName", "Bromo").with("driverInfo", "Bromo 0.1.0"),
                floatControls(),
                of("ID").with("deviceUUID", Identity.DEVICE_UUID).with("driverUUID", Identity.DRIVER_UUID),
                of("InlineUniformBlock")
                        .with("maxInlineUniformBlockSize", INLINE_BLOCK_BYTES)
                        .withAll("""
                        maxPerStageDescriptorInlineUniformBlocks maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks
                        maxDescriptorSetInlineUniformBlocks maxDescriptorSetUpdateAfterBindInlineUniformBlocks
                        """, 32),
                of("Maintenance3")
                        .with("maxPerSetDescriptors", DESCRIPTORS)
                        .with("maxMemoryAllocationSize", ALLOCATION_BYTES),
                of("Maintenance4").with("maxBufferSize", ALLOCATION_BYTES),
                of("Multiview")
                        .with("maxMultiviewViewCount", VIEWS)
                        .with("maxMultiviewInstanceIndex", Integer.MAX_VALUE),
                of("PointClipping").with("pointClippingBehavior", VK_POINT_CLIPPING_BEHAVIOR_ALL_CLIP_PLANES),
                of("ProtectedMemory"),
                of("SamplerFilterMinmax")
                        .withAll("filterMinmaxSingleComponentFormats filterMinmaxImageComponentMapping", true),
                of("ShaderIntegerDotProduct"),
                of("Subgroup")
                        .with("subgroupSize", SUBGROUP_SIZE)
                        .with("supportedStages", STAGES)
                        .with("supportedOperations", SUBGROUP_OPERATIONS)
                        .with("quadOperationsInAllStages", true),
                of("SubgroupSizeControl")
                        .withAll("minSubgroupSize maxSubgroupSize", SUBGROUP_SIZE)
                        .with("maxComputeWorkgroupSubgroups", WORKGROUP_INVOCATIONS / SMALLEST_SUBGROUP)
                        .with("requiredSubgroupSizeStages", STAGES),
                of("TexelBufferAlignment")
                        .withAll(
                                "storageTexelBufferOffsetAlignmentBytes uniformTexelBufferOffsetAlignmentBytes",
                                BUFFER_ALIGNMENT)
                        .with("storageTexelBufferOffsetSingleTexelAlignment", true)
                        .with("uniformTexelBufferOffsetSingleTexelAlignment", true),
                of("TimelineSemaphore").with("maxTimelineSemaphoreValueDifference", -1L));
    }

    private static StructValues descriptorIndexing() {
        return of("DescriptorIndexing")
                .with("maxUpdateAfterBindDescriptorsInAllPools", Integer.MAX_VALUE)
                .withAll("robustBufferAccessUpdateAfterBind quadDivergentImplicitLod", true)
                .withAll("""
                        maxPerStageDescriptorUpdateAfterBindSamplers maxPerStageDescriptorUpdateAfterBindUniformBuffers
                        maxPerStageDescriptorUpdateAfterBindStorageBuffers
                        maxPerStageDescriptorUpdateAfterBindSampledImages
                        maxPerStageDescriptorUpdateAfterBindStorageImages
                        maxPerStageDescriptorUpdateAfterBindInputAttachments maxPerStageUpdateAfterBindResources
                        maxDescriptorSetUpdateAfterBindSamplers maxDescriptorSetUpdateAfterBindUniformBuffers
                        maxDescriptorSetUpdateAfterBindStorageBuffers maxDescriptorSetUpdateAfterBindSampledImages
                        maxDescriptorSetUpdateAfterBindStorageImages maxDescriptorSetUpdateAfterBindInputAttachments
                        """, DESCRIPTORS)
                .withAll("""
                        maxDescriptorSetUpdateAfterBindUniformBuffersDynamic
                        maxDescriptorSetUpdateAfterBindStorageBuffersDynamic
                        """, Resources.MAX_DYNAMIC_OFFSETS / 2);
    }

    /** The JVM's arithmetic is IEEE 754's, at every width, and has no other mode. */
    private static StructValues floatControls() {
        return of("FloatControls")
                .withAll(
                        "denormBehaviorIndependence roundingModeIndependence",
                        VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL)
                .withAll("""
                        shaderSignedZeroInfNanPreserveFloat16 shaderSignedZeroInfNanPreserveFloat32
                        shaderSignedZeroInfNanPreserveFloat64 shaderDenormPreserveFloat16 shaderDenormPreserveFloat32
                        shaderDenormPreserveFloat64 shaderRoundingModeRTEFloat16 shaderRoundingModeRTEFloat32
                        shaderRoundingModeRTEFloat64
                        """, true);
    }

    private static StructValues of(String group) {
        return StructValues.of("VkPhysicalDevice" + group + "Properties");
    }
}
