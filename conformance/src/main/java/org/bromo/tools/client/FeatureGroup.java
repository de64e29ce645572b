package org.bromo.tools.client;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.lwjgl.system.Struct;

/**
 * One of Vulkan's structures of optional features. LWJGL's class is named as text, so that it loads only if used.
 *
 * @param name what stands before the dot in a feature's name; AmberScript's, where it has one
 * @param coreSince the x of the Vulkan 1.x that promoted the extension to the core
 */
record FeatureGroup(String name, String structure, String extension, int coreSince) {
    static final int NEVER = Integer.MAX_VALUE;

    static final List<FeatureGroup> ALL = List.of(
            group("VariablePointerFeatures", "VariablePointersFeatures", "KHR_variable_pointers", 1),
            group("Storage16BitFeatures", "16BitStorageFeatures", "KHR_16bit_storage", 1),
            group("MultiviewFeatures", "MultiviewFeatures", "KHR_multiview", 1),
            group("ShaderDrawParametersFeatures", "ShaderDrawParametersFeatures", "KHR_shader_draw_parameters", 1),
            group("Float16Int8Features", "ShaderFloat16Int8Features", "KHR_shader_float16_int8", 2),
            group("Storage8BitFeatures", "8BitStorageFeatures", "KHR_8bit_storage", 2),
            group("VulkanMemoryModelFeatures", "VulkanMemoryModelFeatures", "KHR_vulkan_memory_model", 2),
            group("BufferDeviceAddressFeatures", "BufferDeviceAddressFeatures", "KHR_buffer_device_address", 2),
            group("DescriptorIndexingFeatures", "DescriptorIndexingFeatures", "EXT_descriptor_indexing", 2),
            group("AtomicInt64Features", "ShaderAtomicInt64Features", "KHR_shader_atomic_int64", 2),
            group("ScalarBlockLayoutFeatures", "ScalarBlockLayoutFeatures", "EXT_scalar_block_layout", 2),
            group(
                    "UniformBufferStandardLayoutFeatures",
                    "UniformBufferStandardLayoutFeatures",
                    "KHR_uniform_buffer_standard_layout",
                    2),
            group(
                    "ShaderSubgroupExtendedTypesFeatures",
                    "ShaderSubgroupExtendedTypesFeatures",
                    "KHR_shader_subgroup_extended_types",
                    2),
            group("SubgroupSizeControl", "SubgroupSizeControlFeatures", "EXT_subgroup_size_control", 3),
            group(
                    "ZeroInitializeWorkgroupMemoryFeatures",
                    "ZeroInitializeWorkgroupMemoryFeatures",
                    "KHR_zero_initialize_workgroup_memory",
                    3),
            group(
                    "TerminateInvocationFeatures",
                    "ShaderTerminateInvocationFeatures",
                    "KHR_shader_terminate_invocation",
                    3),
            group(
                    "DemoteFeatures",
                    "ShaderDemoteToHelperInvocationFeatures",
                    "EXT_shader_demote_to_helper_invocation",
                    3),
            group("IntegerDotProductFeatures", "ShaderIntegerDotProductFeatures", "KHR_shader_integer_dot_product", 3),
            group("Maintenance4Features", "Maintenance4Features", "KHR_maintenance4", 3),
            group("Maintenance8Features", "Maintenance8FeaturesKHR", "KHR_maintenance8", NEVER),
            group("IndexTypeUint8Features", "IndexTypeUint8FeaturesEXT", "EXT_index_type_uint8", NEVER),
            group("DepthClampZeroOneFeatures", "DepthClampZeroOneFeaturesEXT", "EXT_depth_clamp_zero_one", NEVER),
            group(
                    "ListRestartFeatures",
                    "PrimitiveTopologyListRestartFeaturesEXT",
                    "EXT_primitive_topology_list_restart",
                    NEVER),
            group(
                    "ExplicitLayoutFeatures",
                    "WorkgroupMemoryExplicitLayoutFeaturesKHR",
                    "KHR_workgroup_memory_explicit_layout",
                    NEVER),
            group(
                    "UniformControlFlowFeatures",
                    "ShaderSubgroupUniformControlFlowFeaturesKHR",
                    "KHR_shader_subgroup_uniform_control_flow",
                    NEVER),
            group(
                    "MaximalReconvergenceFeatures",
                    "ShaderMaximalReconvergenceFeaturesKHR",
                    "KHR_shader_maximal_reconvergence",
                    NEVER),
            group("SubgroupRotateFeatures", "ShaderSubgroupRotateFeaturesKHR", "KHR_shader_subgroup_rotate", NEVER),
            group("QuadControlFeatures", "ShaderQuadControlFeaturesKHR", "KHR_shader_quad_control", NEVER),
            group("ExpectAssumeFeatures", "ShaderExpectAssumeFeaturesKHR", "KHR_shader_expect_assume", NEVER),
            group("FloatControls2Features", "ShaderFloatControls2FeaturesKHR", "KHR_shader_float_controls2", NEVER),
            group("AtomicFloatFeatures", "ShaderAtomicFloatFeaturesEXT", "EXT_shader_atomic_float", NEVER),
            group("AtomicFloat2Features", "ShaderAtomicFloat2FeaturesEXT", "EXT_shader_atomic_float2", NEVER),
            group(
                    "ImageAtomicInt64Features",
                    "ShaderImageAtomicInt64FeaturesEXT",
                    "EXT_shader_image_atomic_int64",
                    NEVER),
            group("ClockFeatures", "ShaderClockFeaturesKHR", "KHR_shader_clock", NEVER),
            group("InterlockFeatures", "FragmentShaderInterlockFeaturesEXT", "EXT_fragment_shader_interlock", NEVER),
            group(
                    "BarycentricFeatures",
                    "FragmentShaderBarycentricFeaturesKHR",
                    "KHR_fragment_shader_barycentric",
                    NEVER),
            group("CooperativeMatrixFeaturesKHR", "CooperativeMatrixFeaturesKHR", "KHR_cooperative_matrix", NEVER),
            group("ShaderLongVectorFeaturesEXT", "ShaderLongVectorFeaturesEXT", "EXT_shader_long_vector", NEVER),
            group(
                    "AccelerationStructureFeaturesKHR",
                    "AccelerationStructureFeaturesKHR",
                    "KHR_acceleration_structure",
                    NEVER),
            group("RayTracingPipelineFeaturesKHR", "RayTracingPipelineFeaturesKHR", "KHR_ray_tracing_pipeline", NEVER),
            group("RayQueryFeaturesKHR", "RayQueryFeaturesKHR", "KHR_ray_query", NEVER),
            group(
                    "RayTracingMaintenance1FeaturesKHR",
                    "RayTracingMaintenance1FeaturesKHR",
                    "KHR_ray_tracing_maintenance1",
                    NEVER),
            group(
                    "RayTracingPositionFetchFeaturesKHR",
                    "RayTracingPositionFetchFeaturesKHR",
                    "KHR_ray_tracing_position_fetch",
                    NEVER));

    private static FeatureGroup group(String name, String structure, String extension, int coreSince) {
        return new FeatureGroup(name, "org.lwjgl.vulkan.VkPhysicalDevice" + structure, "VK_" + extension, coreSince);
    }

    static Optional<FeatureGroup> named(String name) {
        return ALL.stream().filter(group -> group.name.equals(name)).findFirst();
    }

    /** Returns the group that has a feature. Those of Vulkan 1.0 belong to none. */
    static Optional<FeatureGroup> withMember(String member) {
        return ALL.stream()
                .filter(group -> Stream.of(group.allocate().getClass().getMethods())
                        .anyMatch(method -> method.getName().equals(member)))
                .findFirst();
    }

    static Optional<FeatureGroup> ofExtension(String extension) {
        return ALL.stream().filter(group -> group.extension.equals(extension)).findFirst();
    }

    /** Returns a new structure whose {@code sType} is set. */
    Struct<?> allocate() {
        try {
            Class<?> type = Class.forName(structure);
            return (Struct<?>) type.getMethod("sType$Default")
                    .invoke(type.getMethod("create").invoke(null));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("LWJGL lacks " + structure, e);
        }
    }
}
