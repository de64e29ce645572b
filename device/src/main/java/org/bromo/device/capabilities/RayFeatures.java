package org.bromo.device.capabilities;

import static org.bromo.device.capabilities.FeatureSet.extension;

import java.util.List;

/** The rows of the capability table for acceleration structures and the rays that traverse them. */
final class RayFeatures {
    private RayFeatures() {}

    static List<FeatureSet> rows() {
        return List.of(
                structures(),
                extension("KHR_deferred_host_operations", 4),
                extension("KHR_ray_query", 1).features("RayQueryFeaturesKHR", "rayQuery"),
                extension("KHR_ray_tracing_maintenance1", 1)
                        .features("RayTracingMaintenance1FeaturesKHR", "rayTracingMaintenance1"),
                extension("KHR_ray_tracing_position_fetch", 1)
                        .features("RayTracingPositionFetchFeaturesKHR", "rayTracingPositionFetch"));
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
