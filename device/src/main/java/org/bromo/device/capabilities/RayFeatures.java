package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.FeatureSet.extension;

import java.util.List;
import org.bromo.pipeline.abi.RayPorts;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.rasterizer.rays.RayDispatch;
import org.bromo.rasterizer.rays.RayShaders;

/** The rows of the capability table for acceleration structures and the rays that traverse them. */
final class RayFeatures {
    private RayFeatures() {}

    static List<FeatureSet> rows() {
        return List.of(
                structures(),
                pipelines(),
                extension("EXT_pipeline_library_group_handles", 1)
                        .features("PipelineLibraryGroupHandlesFeaturesEXT", "pipelineLibraryGroupHandles"),
                extension("KHR_deferred_host_operations", 4),
                extension("KHR_ray_query", 1).features("RayQueryFeaturesKHR", "rayQuery"),
                extension("KHR_ray_tracing_maintenance1", 1)
                        .features(
                                "RayTracingMaintenance1FeaturesKHR",
                                "rayTracingMaintenance1 rayTracingPipelineTraceRaysIndirect2"),
                extension("KHR_ray_tracing_position_fetch", 1)
                        .features("RayTracingPositionFetchFeaturesKHR", "rayTracingPositionFetch"));
    }

    private static FeatureSet pipelines() {
        return extension("KHR_ray_tracing_pipeline", 1)
                .features("RayTracingPipelineFeaturesKHR", """
                        rayTracingPipeline rayTracingPipelineTraceRaysIndirect rayTraversalPrimitiveCulling
                        rayTracingPipelineShaderGroupHandleCaptureReplay rayTracingPipelineShaderGroupHandleCaptureReplayMixed
                        """)
                .properties("RayTracingPipelinePropertiesKHR")
                .with("shaderGroupHandleSize shaderGroupHandleCaptureReplaySize", RayPorts.HANDLE_BYTES)
                .with("shaderGroupBaseAlignment shaderGroupHandleAlignment", DeviceLimits.BUFFER_ALIGNMENT)
                .with("maxShaderGroupStride", 1 << 16)
                .with("maxRayRecursionDepth", RayShaders.MAX_RECURSION)
                .with("maxRayDispatchInvocationCount", RayDispatch.MAX_LAUNCHES)
                // A scalar takes four bytes on the call stack, also if it has eight bits.
                .with("maxRayHitAttributeSize", ShaderLimits.ATTRIBUTE_BYTES / Integer.BYTES);
    }

    private static FeatureSet structures() {
        return extension("KHR_acceleration_structure", 13)
                .features("AccelerationStructureFeaturesKHR", """
                        accelerationStructure accelerationStructureIndirectBuild
                        descriptorBindingAccelerationStructureUpdateAfterBind
                        """)
                .properties("AccelerationStructurePropertiesKHR")
                .with("maxGeometryCount maxInstanceCount", (1L << 24) - 1)
                .with("maxPrimitiveCount", (long) DeviceLimits.STRUCTURE_PRIMITIVES)
                .with("""
                        maxPerStageDescriptorAccelerationStructures maxDescriptorSetAccelerationStructures
                        maxPerStageDescriptorUpdateAfterBindAccelerationStructures
                        maxDescriptorSetUpdateAfterBindAccelerationStructures
                        """, DeviceLimits.DESCRIPTORS)
                .with("minAccelerationStructureScratchOffsetAlignment", DeviceLimits.BUFFER_ALIGNMENT);
    }
}
